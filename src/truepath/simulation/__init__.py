"""Made-up animals, in separate steps: `simulate` a true path, `observe` it with error, `thin` the fixes."""

from truepath.simulation.movement import regular_times, simulate
from truepath.simulation.observation import observe, thin
from truepath.simulation.r_stream import RStream, Stream
from truepath.simulation.trajectory import Trajectory

__all__ = ["RStream", "Stream", "Trajectory", "observe", "regular_times", "simulate", "thin"]
