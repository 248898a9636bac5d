"""Defaults that the library, the command line and the workflow share. Nothing here imports numpy."""

DEFAULT_MODEL = "ctcrw"
