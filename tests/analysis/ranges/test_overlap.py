import numpy as np
import pytest
from residents import fitted, fixes_of, resident


def true_overlap(apart, level):
    """Of two round Gaussians with an SD of 1 km, each cut to its contour, by quadrature."""
    side = np.linspace(-6, 6, 601)
    squares = [np.abs(side[:, None] + 1j * side - centre / 2000) ** 2 for centre in (-apart, apart)]
    first, second = (np.exp(-each / 2) * (each < -2 * np.log(1 - level)) for each in squares)
    return np.sqrt(first * second).sum() / first.sum()


def test_overlap_is_nearly_unbiased_and_its_interval_holds_at_each_level():
    apart = 1500
    hours = np.arange(0, 20 * 24, 6.0)
    sides = [
        (f"{side}{k}", k + 50 * (side == "w"), apart * (side == "w")) for side in "ew" for k in range(16)
    ]
    fit = fitted(*(fixes_of(hours, resident(hours, seed) + shift, name) for name, seed, shift in sides))
    table = fit.home_ranges().overlap().query("id < 'w' and other > 'w'")
    assert len(table) == 16 * 16 * 2
    for level, rows in table.groupby("level"):
        true = true_overlap(apart, level)
        assert rows["overlap"].mean() == pytest.approx(true, abs=0.08 if level > 0.9 else 0.16)
        assert ((rows["overlap_low"] <= true) & (true <= rows["overlap_high"])).mean() > 0.8


def test_separate_ranges_do_not_overlap_and_windows_pair_only_with_their_own():
    hours = np.arange(12, 12 + 20 * 24, 2.0)
    a, b = (resident(hours, seed, tau=4) for seed in (0, 1))
    fit = fitted(
        fixes_of(hours, a),
        fixes_of(hours, b + 1e5 * (hours > 240), "b"),
        fixes_of(hours, a, "c", lon=-170, lat=-50),
    )
    table = fit.home_ranges(0.95, window="4d").overlap()
    assert (table.query("other == 'c'")[["overlap", "overlap_high"]] == 0).all(axis=None)
    first, *_, last = table.query("other == 'b'").sort_values("start")["overlap"]
    assert (first > 0.7, last) == (True, 0)
