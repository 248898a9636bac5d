"""The house style: each colour has one meaning in every figure, and line style repeats it.

Red against green alone fails colour-blind readers, so truth, estimate and baseline also differ in their
dashes. Pass a role to matplotlib as keywords, as in `axes.plot(x, y, **TRUTH)`, inside a function under
`@house_style`.
"""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, cast

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from truepath.outputs.figures.colours import FOREST, GOLD, GRID, INK, PAPER, RED, SAGE
from truepath.outputs.files import atomic_write

type Role = dict[str, Any]
TRUTH: Role = {"color": INK, "linestyle": (0, (1, 1.2)), "linewidth": 1.5, "zorder": 4}
ESTIMATE: Role = {"color": FOREST, "linestyle": "solid", "linewidth": 1.7, "zorder": 3}
BAND: Role = {"color": SAGE, "alpha": 0.45, "linewidth": 0, "zorder": 1}
FIXES: Role = {"color": GOLD, "linestyle": "none", "marker": "o", "markersize": 4.5, "mew": 0, "zorder": 2.7}
FIXES_LINE: Role = {"color": GOLD, "linestyle": "dashdot", "linewidth": 1.7}
BASELINE: Role = {"color": RED, "linestyle": "dashed", "linewidth": 1.4, "zorder": 2.5}

SETTINGS: dict[Any, Any] = {
    "figure.figsize": (7.0, 4.4),
    "figure.facecolor": PAPER,
    "figure.constrained_layout.use": True,
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,  # a $ in an animal's name is not a formula
    "axes.facecolor": PAPER,
    "axes.edgecolor": GRID,
    "axes.labelcolor": INK,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "xtick.color": GRID,
    "ytick.color": GRID,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.columnspacing": 1.3,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}


def house_style[**Arguments, Result](draw: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run a drawing function in the house style, leaving the user's own matplotlib settings alone."""

    @wraps(draw)
    def styled(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with mpl.rc_context(SETTINGS):
            return draw(*args, **kwargs)

    return styled


def legend_below(axes: Axes, columns: int = 5) -> Figure:
    """Put these axes' legend under the whole figure, where it hides no data, and return the figure."""
    figure = cast(Figure, axes.figure)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)
    return figure


@house_style
def save_figure(figure: Figure, *paths: str | Path) -> None:
    """Write the figure to each path, in the format of its suffix. The same figure gives the same bytes."""
    for path in map(Path, paths):
        undated = {"CreationDate": None} if path.suffix == ".pdf" else None
        with atomic_write(path) as scratch:
            figure.savefig(scratch, metadata=undated)
