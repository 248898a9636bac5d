import numpy as np

from truepath.earth.graticule import graticule
from truepath.earth.sheets import Sheet


def test_only_the_middle_meridian_runs_through_the_middle_of_a_wide_sheet():
    def crosses(points):
        heights = points.imag[np.abs(points.real) < 1]
        return (heights[:-1] * heights[1:] < 0).any()

    assert [line.label for line in graticule(Sheet(10, 32, 32)) if crosses(line.points)] == ["10°E"]
