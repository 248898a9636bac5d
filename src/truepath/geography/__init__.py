"""Between the Earth and the plane. Only this package knows longitude and latitude."""

from truepath.geography.frames import Flat, Frame, Unrolled

__all__ = ["Flat", "Frame", "Unrolled"]
