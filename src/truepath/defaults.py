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
