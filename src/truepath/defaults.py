"""Defaults that the library, the command line and the workflow share. Nothing here imports numpy."""

from typing import Literal

ADAPTIVE = "adaptive"
DEFAULT_MODEL = ADAPTIVE

Intervals = Literal["auto", "wald", "profile"]

LAYERS = ("points", "lines", "ellipses")

# The contours of a range: its core, and nearly all of it.
LEVELS = (0.5, 0.95)
# The barriers that are built in.
SURFACES = ("land", "water")

# What `truepath example` can write, with the options that suit each. The last three are worked projects.
EXAMPLES = {
    "example": "--step 6h",
    "coastal-seal": "--avoid land --step 1h --trips --radius 3km",
    "deer": "--ranges --by sex --encounters 100m",
    "seabirds": "--trips --home colony --radius 1km --behaviour",
}
