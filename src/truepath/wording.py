"""Users' names within a sentence, and among our columns."""

from collections.abc import Iterable, Sequence


def some_of(names: Sequence[str], most: int = 6) -> str:
    more = len(names) - most
    return ", ".join(map(printable, names[:most])) + (f" and {more:,} more" if more > 0 else "")


def unused_name(name: str, taken: Iterable[str]) -> str:
    """A user's column name, with `_given` after it if it is taken. Many programs ignore letter case."""
    folded = {other.lower() for other in taken}
    while name.lower() in folded:
        name = f"{name}_given"
    return name


def shortened(name: str, most: int = 28) -> str:
    """On one line, for a key or an axis."""
    name = " ".join(name.split())
    return name if len(name) <= most else name[: most - 1] + "…"


def printable(name: str) -> str:
    return name if name.isprintable() else repr(name)
