"""One animal's fixes as arrays: their clock, gaps and stated quality, and their places on a plane."""

from truepath.track.layout import FEWEST_TIMES, UNNAMED, Animal, Track, animals_of, lay_out

__all__ = ["FEWEST_TIMES", "UNNAMED", "Animal", "Track", "animals_of", "lay_out"]
