import numpy as np
import pandas as pd
import pytest
from made_up import gps_track, herd
from pyproj import Geod

import truepath as tp
from truepath.earth import Flat
from truepath.outputs.figures.scene import Scene, sheet_for
from truepath.outputs.plot_data import PlotData


def test_the_map_of_all_animals_names_each_and_saves_as_journals_ask(tmp_path):
    names = ["$\\frac$", "<b>", "_hidden"]
    figure = tp.fit(herd(*names, lon=179.99), model="ctcrw").plot()
    assert [text.get_text() for text in figure.legends[0].get_texts()] == names
    assert figure.axes[0].get_aspect() == 1
    assert np.ptp(figure.axes[0].get_xlim()) < 100_000
    figure.savefig(tmp_path / "map.pdf")
    assert b"/Type3" not in (tmp_path / "map.pdf").read_bytes()
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_no_line_crosses_a_gap():
    figure = tp.fit(gps_track(hours=np.r_[0:40, 900:940]), model="ctcrw").plot("a")
    for axes in figure.axes:
        (path,) = (line for line in axes.lines if line.get_label() == "Estimated path")
        assert np.isnan(path.get_ydata()).sum() == 1


def test_a_track_on_a_line_is_drawn_against_time():
    fixes = pd.DataFrame({"time": np.arange(50), "x": np.random.default_rng(0).normal(size=50).cumsum()})
    fit = tp.fit(fixes, model="brownian")
    for figure in (fit.plot(), fit.plot(next(iter(fit.tracks)))):
        assert (figure.axes[0].get_ylabel(), figure.axes[-1].get_xlabel()) == ("x", "Time")
    with pytest.raises(tp.InputError, match="No fitted animal"):
        fit.plot("nobody")


@pytest.mark.parametrize("mercator", [False, True])
def test_an_ellipse_on_the_sheet_ends_where_it_does_on_the_ground(mercator):
    lon, lat, bearing, reach = np.array([[170, -150, 100.0], [60, 80, 70], [30, 100, 170], [900, 2000, 50]])
    path = {"lon": lon, "lat": lat, "orientation": bearing, "major_95": reach, "minor_95": reach / 2}
    data = PlotData(
        "a",
        path,
        path,
        Flat(("lon", "lat")),
        np.zeros(0),
        np.zeros((0, 0)),
        0,
        0.0,
        np.zeros(0),
        [],
        "m",
        "h",
    )
    scene = Scene.of(data, sheet := sheet_for([data], mercator))
    tip_lon, tip_lat, _ = Geod(ellps="WGS84").fwd(lon, lat, bearing, reach)
    tips = sheet.project(sheet.nearby(tip_lon), tip_lat)
    np.testing.assert_allclose(scene.major, tips - scene.path, rtol=0.01)


@pytest.mark.filterwarnings("error")
def test_ids_in_any_script_are_drawn_without_warnings(tmp_path, caplog):
    names = ["海豹", "물범", "सील", "فقمة", "🦭", "\U00030edd"]
    fit = tp.fit(herd(*names), model="irw")
    for figure in (together := fit.plot(), fit.plot("海豹"), fit.plot_checks("海豹")):
        figure.savefig(tmp_path / "figure.pdf")
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
    assert len({text.get_text() for text in together.legends[0].get_texts()}) == len(names)


def test_an_animals_map_has_draws_and_a_key_to_what_is_in_view():
    inland, coastal = (
        {
            text.get_text().split(" (")[0]
            for text in tp.fit(fixes, model="irw").plot("a").legends[0].get_texts()
        }
        for fixes in (gps_track(lon=10, lat=25), gps_track(lon=5, lat=60.3, hours=np.arange(300)))
    )
    assert {"Possible paths", "Land"} <= inland & coastal
    assert coastal - inland == {"Shore"}
