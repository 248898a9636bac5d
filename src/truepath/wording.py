"""Users' names within a sentence."""

from collections.abc import Sequence


def some_of(names: Sequence[str], most: int = 6) -> str:
    more = len(names) - most
    return ", ".join(map(printable, names[:most])) + (f" and {more:,} more" if more > 0 else "")


def printable(name: str) -> str:
    return name if name.isprintable() else repr(name)
