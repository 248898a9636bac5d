"""The tutorials' figures, under the names by which a config's `plot` section asks for them."""

from collections.abc import Callable

from matplotlib.figure import Figure

from truepath.studies.tutorials.figures.estimates import joint, metrics, profile
from truepath.studies.tutorials.figures.paths import gap, path, track

FIGURES: dict[str, Callable[..., Figure]] = {
    "track": track,
    "metrics": metrics,
    "gap": gap,
    "profile": profile,
    "path": path,
    "joint": joint,
}
