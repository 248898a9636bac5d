"""The table of animals in a few lines, for a terminal or the top of a page."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from truepath.outputs.report.numbers import metrics_of
from truepath.wording import printable

MOST_SHOWN = 10


def movement_table(animals: Iterable[Mapping[Any, Any]], length: str, time: str) -> pd.DataFrame:
    """From fitted animals' rows of the table of animals."""
    table, rows = pd.DataFrame(list(animals)), []
    names = ["distance", "speed", *["curved_speed"] * bool(table["curved_speed"].notna().any())]
    for animal, metrics in zip(table.to_dict("records"), metrics_of(table, length, time), strict=True):
        shown = {name.replace("_", " "): str(metrics[name]) for name in names}
        rows.append({"animal": printable(animal["id"]), "fixes": f"{animal['fixes']:,}", **shown})
    return pd.DataFrame(rows)


def was_fitted(animals: pd.DataFrame) -> pd.Series[bool]:
    """A report also lists, as "not drawn", any animal whose fit is good but whose figures failed."""
    return ~animals["status"].isin(["skipped", "failed"])


def by_message(animals: list[dict[Any, Any]]) -> list[list[dict[Any, Any]]]:
    """The animals that share a message, those that were not fitted first."""
    alike: dict[tuple[bool, str], list[dict[Any, Any]]] = {}
    for animal in animals:
        if animal["message"]:
            alike.setdefault((animal["status"] == "ok", animal["message"]), []).append(animal)
    return [alike[key] for key in sorted(alike, key=lambda key: key[0])]


def aligned(table: pd.DataFrame) -> list[str]:
    """Lines of text, with each column set to the left."""
    lines = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  " + "  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines]
