import pandas as pd
import pytest
from click.testing import CliRunner
from made_up import gps_track

import truepath as tp
from benchmarks.metrics import switching_animal
from truepath.run import comparing
from truepath.run.cli import main


def test_the_command_line_gives_the_librarys_metrics_checks_and_profile_intervals(tmp_path):
    file, out = tmp_path / "fixes.csv", tmp_path / "out"
    pd.concat(switching_animal(seed, 200.0, 120).iloc[:, :4] for seed in (1, 2)).to_csv(file, index=False)
    options = "--model ctcrw --step 3h --resolution 2h --window 1d --intervals profile --checks --compare"
    result = CliRunner().invoke(main, ["fit", str(file), "--out", str(out), "--no-report", *options.split()])
    assert result.exit_code == 0, result.output

    fit = tp.fit(file, "ctcrw")
    expected = {
        "animals": fit.metrics(resolution="2h"),
        "windows": fit.metrics("1d", resolution="2h"),
        "positions": fit.predict("3h", speed=True, states=True, resolution="2h"),
        "parameters": fit.intervals("profile"),
        "residuals": fit.residuals(),
        "checks": fit.checks(),
        "comparison": tp.compare(file),
    }
    for name, table in expected.items():
        numbers = table.select_dtypes("number")
        written = pd.read_csv(out / f"{name}.csv")[numbers.columns]
        pd.testing.assert_frame_equal(written, numbers, check_dtype=False, obj=name)
    assert (out / "checks.pdf").read_bytes().startswith(b"%PDF")


def test_profile_intervals_are_refused_for_a_model_that_has_none(tmp_path):
    file = tmp_path / "fixes.csv"
    switching_animal(1, 200.0, 50).iloc[:, :4].to_csv(file, index=False)
    result = CliRunner().invoke(main, ["fit", str(file), "--out", str(tmp_path), "--intervals", "profile"])
    assert (result.exit_code, "Profiles need" in result.output) == (2, True)
    with pytest.raises(tp.InputError, match="Profiles need"):
        tp.fit(file).intervals("profile")


def test_a_comparison_does_not_fit_the_runs_own_model_again(monkeypatch):
    fit, fitted, real = tp.fit(gps_track(), "ctcrw"), [], comparing.fit_animal
    monkeypatch.setattr(comparing, "MODEL_NAMES", ("ctcrw", "irw"))
    monkeypatch.setattr(comparing, "fit_animal", lambda *given: fitted.append(given[1].model) or real(*given))
    assert sorted(fit.table("comparison")["model"]) == ["ctcrw", "irw"]
    assert fitted == ["irw"]
