"""What a user may say about their files. Nothing needs saying unless a message asks for it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

Item = str | os.PathLike[str] | pd.DataFrame
Source = Item | Sequence[Item]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Columns by name, then how to understand them."""

    id: str | None = None
    time: str | None = None
    date: str | None = None
    lon: str | None = None
    lat: str | None = None
    x: str | None = None
    y: str | None = None
    sensor: str | None = None
    argos_class: str | None = None
    semi_major: str | None = None
    semi_minor: str | None = None
    orientation: str | None = None
    hdop: str | None = None
    satellites: str | None = None
    accuracy: str | None = None
    sd_east: str | None = None
    sd_north: str | None = None
    date_order: str | None = None
    time_zone: str | None = None
    crs: Any = None
    deployments: Item | None = None
