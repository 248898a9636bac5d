"""One animal's fixes as arrays: their clock, gaps and stated quality, and their places on a plane."""

from truepath.tracks.layout import UNNAMED, Animal, Track, animals_of, lay_out

__all__ = ["UNNAMED", "Animal", "Track", "animals_of", "lay_out"]
