"""Defaults that the library, the command line and the workflow share. Nothing here imports numpy."""

from typing import Literal

ADAPTIVE = "adaptive"
DEFAULT_MODEL = ADAPTIVE

Intervals = Literal["auto", "wald", "profile"]

LAYERS = ("points", "lines", "ellipses")
