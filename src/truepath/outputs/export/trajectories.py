"""Other programs know of animals but not of gaps, so each segment goes to them as a track of its own."""

import pandas as pd


def trajectory_ids(table: pd.DataFrame) -> "pd.Series[str]":
    """The id and the segment, as in `seal_2`. Blank for a time in a gap or outside the track."""
    segment = table["segment"].fillna(0).astype(int)
    return (table["id"] + "_" + segment.astype("str")).where(segment > 0)
