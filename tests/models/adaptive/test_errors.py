from dataclasses import replace

import numpy as np
import pytest
from oracles import tiny


@pytest.mark.parametrize("fix", [0, 1, 2])
def test_an_argos_fixs_density_integrates_to_one(fix):
    """Undoing the copying stretches the plane, so each part needs its Jacobian."""
    model, truth = tiny.model_of("argos", [0, 1, 1.7], [0, 60 + 20j, 200 - 95j]), 150 + 40j
    _, law, _ = tiny.tables(model)
    # Fine near the middle, where a copy lands, and wide enough for the heaviest tail.
    ticks, spacing = np.linspace(-9, 9, 181, retstep=True)
    offsets, widths = 60 * np.sinh(ticks), 60 * np.cosh(ticks) * spacing
    grid = (offsets[:, None] + 1j * offsets).ravel() * model.errors.stated.direction[fix]
    errors = model.errors.take(np.full(len(grid), fix))
    table = replace(errors, stated=replace(errors.stated, position=grid)).parts(model.table, 0j).table

    factor, chance = law.mixing[model.errors.group[fix], :, :, 0].T
    along, across, major, minor, share = np.moveaxis(table, -1, 0)
    seen, used = truth / model.errors.stated.direction[fix], chance > 0
    squares = (along - seen.real) ** 2 / major + (across - seen.imag) ** 2 / minor
    densities = (
        np.exp(-squares[:, used] / 2 / factor[used]) / (2 * np.pi * factor * np.sqrt(major * minor))[:, used]
    )
    total = np.outer(widths, widths).ravel() @ (densities * (chance * share)[:, used]).sum(axis=1)
    assert total == pytest.approx(1, abs=1e-3)
