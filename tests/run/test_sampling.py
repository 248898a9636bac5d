import arviz_stats.base
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import truepath as tp
from truepath.models import MODELS
from truepath.run.cli import main
from truepath.simulation import observe, simulate

VAGUE = {"distribution": "inverse_gamma", "shape": 0.001, "scale": 0.001}
TUTORIAL = {"priors": {"gamma": tp.Normal(0, 10), "sigma": VAGUE, "tau": VAGUE}, "start": tp.Start(100, 100)}


def track(seed=0):
    rng = np.random.default_rng(seed)
    return observe(simulate("crw", {"gamma": 0.7, "sigma": 4}, np.arange(80.0), rng), rng, 6.0).table()


@pytest.mark.parametrize("method", ["marginal", "gibbs"])
def test_the_tutorials_exact_posterior(shared, method):
    folder = shared / "tutorials"
    fit = tp.sample(folder / "bayes_fixes.csv", "crw", method=method, seed=1, **TUTORIAL)
    paths = fit.draw(4000)["x"].to_numpy().reshape(4000, -1)
    found = {"sigma_tau_correlation": np.corrcoef(fit.chains["sigma"].flat, fit.chains["tau"].flat)[0, 1]}
    for name, draws in {**fit.chains, "length": np.abs(np.diff(paths)).sum(axis=1)}.items():
        found[name], found[f"{name}_low"], found[f"{name}_high"] = np.quantile(draws, [0.5, 0.025, 0.975])
    expected = pd.read_csv(folder / "expected.csv").query("analysis == 'bayes'").set_index("quantity")
    for name, value in found.items():
        assert value == pytest.approx(expected.value[name], abs=expected.tolerance[name]), name


@pytest.mark.parametrize("model", MODELS)
def test_default_priors_make_the_units_irrelevant(model):
    fixes = track()
    other = fixes.assign(time=fixes.time * 60, x=fixes.x / 1000, y=fixes.y / 1000)
    first, second = (tp.sample(each, model).predict() for each in (fixes, other))
    assert (np.abs(second.x * 1000 - first.x) < 0.05 * first.sd_east).all()
    np.testing.assert_allclose(second.major_95 * 1000, first.major_95, rtol=0.03)


def test_the_seed_and_the_animal_alone_set_the_chains():
    both = pd.concat([track(0), track(1)]).assign(id=np.repeat(["a", "b"], 80))
    fit = tp.sample(both, "irw", seed=4)
    alone, reseeded = (tp.sample(both[both.id == "b"], "irw", seed=seed).chains["tau"] for seed in (4, 5))
    np.testing.assert_array_equal(fit.chains_of("b")["tau"], alone)
    assert not np.array_equal(alone, reseeded)
    assert list(fit.diagnostics.id) == list(fit.parameters.id) == ["a", "a", "b", "b"]
    with pytest.raises(tp.InputError, match=r"chains_of\('a'\)"):
        fit.chains["tau"]


def test_chains_convert_to_arviz():
    fit = tp.sample(track(), "crw", chains=3, draws=200)
    sigma = fit.to_arviz()["posterior"]["sigma"]
    assert dict(sigma.sizes) == {"chain": 3, "draw": 200}
    assert arviz_stats.base.array_stats.ess(sigma.to_numpy()) == fit.diagnostics.ess_bulk[1]
    assert "before the chains were good enough" in fit.animals.message[0]


@pytest.mark.parametrize("method", ["marginal", "gibbs"])
def test_a_tag_that_never_moves(method):
    fit = tp.sample(track().assign(x=3.0, y=4.0), "crw", method=method, draws=500)
    np.testing.assert_allclose(fit.predict()[["x", "y"]], [[3, 4]] * 80)


def test_a_real_argos_track_on_a_plateau(shared):
    fit = tp.sample(shared / "tracks/benchmark/argos/harbour_seal_2016_3014.fixes.csv", "ctcrw")
    assert (fit.diagnostics.r_hat <= 1.01).all()
    assert (fit.diagnostics.ess_tail >= 1000).all()
    assert "say little about beta" in fit.animals.message[0]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "levy"}, "no model 'levy'"),
        ({"method": "nuts"}, "no sampler 'nuts'"),
        ({"model": "irw", "method": "gibbs"}, "for crw alone"),
        ({"priors": {"beta": tp.Normal(0, 1)}}, "crw has no parameter 'beta'"),
        ({"priors": {"tau": 3}}, "not a prior"),
        ({"priors": {"tau": {"distribution": "normal", "mean": 0}}}, "takes mean and sd"),
        ({"priors": {"tau": {"distribution": "half_cauchy", "scale": -1}}}, "above zero"),
        ({"priors": {"gamma": tp.Uniform(2, 3)}}, "rules out"),
    ],
)
def test_bad_settings_name_their_cause(settings, message):
    with pytest.raises(tp.InputError, match=message):
        tp.sample(track(), **{"model": "crw", **settings})


def test_the_command_line_gives_the_librarys_answer(tmp_path):
    track().to_csv(file := tmp_path / "fox.csv", index=False)
    options = ["--bayes", "--model", "crw", "--seed", "3", "--cores", "1", "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(main, ["fit", str(file), *options])
    assert result.exit_code == 0, result.output
    written = pd.read_csv(tmp_path / "out" / "parameters.csv")
    np.testing.assert_allclose(written.high, tp.sample(file, "crw", seed=3).parameters.high, rtol=1e-4)
