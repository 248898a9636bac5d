import hashlib
import html
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import gps_track, herd, read_table

import truepath as tp
from truepath.analysis.along import COLUMNS
from truepath.earth import Flat
from truepath.outputs.plot_data import DRAWS, PlotData
from truepath.outputs.report import drawings
from truepath.outputs.report.methods import MODELS, WORKS
from truepath.run.jobs import MODEL_NAMES


def words_of(path):
    page = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", Path(path).read_text(encoding="utf-8"))
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def test_a_run_reports_its_animals_troubles_and_record(run_fit):
    fixes = pd.concat([herd("a", "b"), gps_track("brief", hours=[0, 1])], ignore_index=True)
    fixes.loc[5, "lat"] = np.nan
    run_fit(fixes, "--model", "irw", "--seed", "7", status=3)
    words = words_of("out/report.html")
    assert "Fitted 2 of 3 animals with the irw model, from 95 fixes" in words
    assert "brief (not fitted) A fit needs fixes at 3 or more times" in words
    assert "Rows left out 1 (" in words
    assert "an integrated random walk" in words
    assert "seed 7" in words
    assert hashlib.sha256(Path("in.csv").read_bytes()).hexdigest() in words
    shown, unit = re.search(r"Distance travelled \((k?m)\) ([\d.,]+)", words).groups()[::-1]
    distance = read_table("out/animals.csv")["distance"][0]
    assert float(shown) * {"km": 1000, "m": 1}[unit] == pytest.approx(distance, rel=0.005)


def test_a_run_without_a_report_leaves_no_old_one(run_fit):
    run_fit(gps_track(), "--model", "irw")
    assert Path("out/report.html").exists()
    run_fit(gps_track(), "--model", "irw", "--no-report")
    assert not Path("out/report.html").exists()


def test_the_default_model_shows_a_wild_fix_and_explains_its_parameters(tmp_path):
    fixes = gps_track(hours=np.arange(100))
    fixes.loc[50, "lat"] += 0.5
    fit = tp.fit(fixes)
    fit.report(tmp_path / "report.html")
    words = words_of(tmp_path / "report.html")
    assert re.search(r" [\d.]+ k?m 100 [1-3] ", words)
    assert "heavy-tailed" in words
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<small></small>" not in page


def test_a_report_never_replaces_a_table(tmp_path):
    with pytest.raises(tp.InputError, match=r"ends in \.html"):
        tp.fit(gps_track(), model="irw").report(tmp_path / "seals.csv")


@pytest.mark.parametrize("tiles", ["osm", "https://tiles.example/", "https://a;b/{z}/{x}/{y}"])
def test_a_bad_address_of_tiles_is_refused_before_fitting(run_fit, tiles):
    assert "not an address of map tiles" in run_fit(gps_track(), "--tiles", tiles, status=2)


def test_many_long_tracks_fit_in_a_mail():
    """Pure noise is the worst case, as it compresses least."""
    fit = tp.fit(gps_track(), model="ctcrw").tracks["a"]
    data, rng, size = PlotData.of(fit), np.random.default_rng(0), 15_000
    time = np.datetime64("2024", "us") + rng.integers(1e9, size=size).cumsum()
    place = {"time": time, "lon": rng.normal(0, 3, size), "lat": rng.normal(0, 3, size)}
    sizes = {name: rng.lognormal(0, 1, size) for name in (*COLUMNS, "major_95", "minor_95")}
    path = place | sizes | {"orientation": rng.uniform(0, 180, size), "segment": np.ones(size, int)}
    lon, lat = (rng.normal(place[name], 0.1, (DRAWS, size)) for name in ("lon", "lat"))
    fixes = place | {"weight": rng.uniform(size=size)}
    data = replace(data, path=path, draws=lon + 1j * lat, fixes=fixes, resolution=1.0)
    data = replace(data, frame=Flat(("lon", "lat")), elapsed=np.arange(size))
    drawing = drawings.animal(
        data.thinned(drawings.share_of_points(50)), {"check": np.array([])}, drawings.Atlas(tiles=False)
    )
    # The rest of the 20 MB is for the shores and the overview.
    assert 50 * len(drawing.text) < 17e6


def methods_of(path="out/report.html"):
    return re.search("To adapt for a paper.(.*)Record of the run", words_of(path))[1]


def argos_track(name="a", **settings):
    return gps_track(name, **settings).assign(sensor="argos", **{"class": "1"})


@pytest.mark.parametrize(
    ("track", "options", "corrected"),
    [(gps_track, [], False), (argos_track, ["--copying", "0"], False), (argos_track, [], True)],
)
def test_methods_claims_an_argos_correction_only_where_one_was_made(run_fit, track, options, corrected):
    run_fit(track(), *options)
    methods = methods_of()
    assert ("Argos errors were corrected" in methods) == corrected
    assert ("Vincent, McConnell" in methods) == (track is argos_track)


def test_methods_gives_the_gaps_and_counts_that_agree_with_the_record(run_fit):
    fixes = pd.concat(
        [argos_track(hours=np.r_[0:30, 102:132]), argos_track("b", hours=[0, 1])], ignore_index=True
    )
    fixes.loc[5, "lat"], fixes.loc[[7, 8, 9], "class"] = np.nan, "Z"
    run_fit(fixes, "--model", "irw", "--gap", "2d", status=3)
    assert "Usable fixes: 61 of 62 rows" in words_of("out/report.html")
    for words in (
        "Of 62 rows of data, 61 held usable fixes.",
        "we left out 3 (Argos class Z) and 2 (from 1 animal that could not be fitted)",
        "1 animal from 56 fixes",
        "longer than 2 days",
        "1 such gap, of 3.04 days",
    ):
        assert words in methods_of()


def test_methods_claims_no_distance_where_all_are_blank(run_fit):
    run_fit(gps_track(), "--model", "irw", "--resolution", "1min")
    assert read_table("out/animals.csv")["distance"].isna().all()
    assert "we give no distance or speed" in methods_of()
    assert "were measured" not in methods_of()


def test_every_model_has_its_words_and_every_citation_its_work():
    assert set(MODELS) == set(MODEL_NAMES)
    cited = re.findall(r"[A-Z][\w-]+(?: et al\.| and [A-Z][\w-]+)? \d{4}", str(MODELS))
    assert set() < set(cited) <= set(WORKS)


def test_a_row_has_one_unit_of_length_and_the_page_names_its_licence(run_fit):
    run_fit(gps_track(), "--model", "ctcrw")
    words = words_of("out/report.html")
    row = re.search("Down-weighted a (.*?)Usually within:", words)[1]
    assert re.findall(r"\bk?m\b\S*", row) == ["km", "km/h", "km"]
    assert not re.search(r"\bm/h", words)
    assert "In steps of 1 h Fix to fix" in words
    assert "GNU Lesser General Public License, version 3" in words
    assert "https://www.gnu.org/licenses/lgpl-3.0.html" in Path("out/report.html").read_text("utf-8")


def test_an_animal_whose_figures_failed_still_counts_as_fitted(tmp_path, monkeypatch):
    fit, data = tp.fit(herd("a", "b"), model="irw"), PlotData.of
    monkeypatch.setattr(PlotData, "of", lambda own, *more: data(own if own.track.id == "a" else None, *more))
    fit.report(tmp_path / "report.html")
    words = words_of(tmp_path / "report.html")
    assert all(part in words for part in ("Fitted 2 of 2", "b (not drawn)", "2 animals from 96 fixes"))


def test_methods_follows_the_options_of_a_fit_in_python(tmp_path):
    fit = tp.fit(gps_track(), model="ctcrw", fixed={"tau": 12}, gap=pd.Timedelta("36h"))
    fit.report(tmp_path / "report.html")
    methods = methods_of(tmp_path / "report.html")
    assert all(part in methods for part in ("We held tau at 12.", "longer than 36 h", "Johnson, London"))
    assert "scale for the errors was estimated" not in methods
