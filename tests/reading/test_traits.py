"""The user's own columns that are constant for an animal."""

import numpy as np
import pandas as pd
import pytest

from truepath.reading import read_rows

# Each animal has more rows than the reader looks at before it chooses its columns.
FIXES = pd.DataFrame(
    {
        "id": np.repeat(["ada", "bo"], 300),
        "time": pd.date_range("2021-03-21", periods=600, freq="h"),
        "lon": 10.5,
        "lat": 60.25,
        "sex": np.repeat(["f", "m"], 300),
        "mass": np.where(np.arange(600) == 250, 61.5, np.nan),
        "depth": np.arange(600.0),
        "moult": np.arange(600) > 590,
    }
)


@pytest.mark.parametrize("kind", ["frame", "shuffled", "csv", "parquet", "two files"])
def test_only_the_constant_columns_are_kept(tmp_path, kind):
    FIXES.to_csv(tmp_path / "a.csv", index=False)
    FIXES.to_parquet(tmp_path / "a.parquet")
    source = {
        "frame": FIXES,
        "shuffled": FIXES.sample(frac=1, random_state=1),
        "csv": tmp_path / "a.csv",
        "parquet": tmp_path / "a.parquet",
        "two files": [FIXES[:300], FIXES[300:]],
    }
    assert read_rows(source[kind]).traits == {"sex": {"ada": "f", "bo": "m"}, "mass": {"ada": "61.5"}}


def test_the_deployment_table_has_the_last_word_unless_it_gives_two_values():
    deployments = pd.DataFrame(
        {
            "tag": ["ada", "bo", "spare"],
            "animal": ["A", "B", "B"],
            "start": "2021-01-01",
            "sex": ["female", None, None],
            "site": ["north", "south", "west"],
        }
    )
    traits = read_rows(FIXES, deployments=deployments).traits
    assert (traits["sex"], traits["site"]) == ({"A": "female", "B": "m"}, {"A": "north"})
