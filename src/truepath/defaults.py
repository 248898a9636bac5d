"""Defaults that the library, the command line and the workflow share. Nothing here imports numpy."""

ADAPTIVE = "adaptive"
DEFAULT_MODEL = ADAPTIVE
