import numpy as np
import pytest
from travellers import EARTH, degrees, forager, gps, hours_of, migrant

import truepath as tp
from truepath.errors import InputError


@pytest.fixture(scope="module")
def migration():
    rng = np.random.default_rng(0)
    walk, leaves = migrant(rng)
    return tp.fit(gps(walk, rng, 4.0)), leaves


@pytest.mark.parametrize("rule", [(), ("20km", "2d")])
def test_a_migrant_has_its_stopovers_departures_and_revisit(migration, rule):
    fit, leaves = migration
    stays = fit.stays(*rule)
    assert stays[["site", "visit", "visits"]].to_numpy().tolist() == [
        [1, 1, 1],
        [2, 1, 2],
        [3, 1, 1],
        [2, 2, 2],
    ]
    assert list(stays["arrival_seen"]) == list(stays["departure_seen"])[::-1] == [False, True, True, True]
    true = leaves + stays["radius"][0] / 40_000
    low, high = (hours_of(stays[f"departure_{end}"][:3]) for end in ("low", "high"))
    assert np.all((low < true) & (true < high) & (high - low < 8))
    assert EARTH.inv(stays["lon"], stays["lat"], *degrees([0, 4e5j, 3e5 + 9e5j, 4e5j]))[2].max() < 1500


def test_only_absences_that_are_brief_beside_the_least_stay_are_passed_over():
    rng = np.random.default_rng(1)
    fit = tp.fit(gps(forager(rng, [0, 90, 180], 8000, rest=20, feed=1), rng))
    assert list(fit.stays("1km", "6h")["visit"]) == [1, 2, 3, 4]
    assert len(fit.stays("1km", "2d")) == 1


def test_no_stay_gives_no_rows_and_a_bare_number_is_no_duration(migration):
    assert migration[0].stays("20km", "30d").empty
    with pytest.raises(InputError, match="not a length of time"):
        migration[0].stays(least=2)
