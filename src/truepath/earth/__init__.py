"""Between the Earth and the plane. Only this package knows longitude and latitude."""

from truepath.earth.frames import Flat, Frame, Unrolled

__all__ = ["Flat", "Frame", "Unrolled"]
