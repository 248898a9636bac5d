"""The tutorials' data, regenerated from their seeds with R's random stream."""

from collections.abc import Mapping
from typing import Any

from truepath import simulation
from truepath.simulation import RStream, Trajectory


def simulate(seed: int, times: Mapping[str, float], **movement: Any) -> tuple[Trajectory, RStream]:
    """The true path, and the stream as the path left it."""
    stream = RStream(seed)
    return simulation.simulate(times=simulation.regular_times(**times), stream=stream, **movement), stream


def observe(
    truth: Trajectory,
    stream: RStream,
    tau: float,
    seed: int | None = None,
    schedule: Mapping[str, Any] | None = None,
) -> Trajectory:
    """Noisy fixes at the scheduled times, from a fresh seed or else from where `stream` stands."""
    if seed is not None:
        stream = RStream(seed)
    return simulation.observe(simulation.thin(truth, stream, **schedule or {}), stream, tau)


def thin(fixes: Trajectory, seed: int, schedule: Mapping[str, Any]) -> Trajectory:
    return simulation.thin(fixes, RStream(seed), **schedule)
