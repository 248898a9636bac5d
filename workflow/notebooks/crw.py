# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Noisy fixes make a path too long
#
# A tag never reports quite where the animal is. Join its fixes with straight lines and every error becomes a
# little detour, so the animal seems to go further and to turn more than it did. A state-space model separates
# the two things that a track mixes up: how the animal moved, and how the tag erred.
#
# The animal here is simulated, so we can check each answer against the truth. The analysis follows Tidy
# Ecology's tutorial *State-space models for animal movement*.

# %% tags=["parameters"]
results = "results/tutorials"
true_values = {"gamma": 0.7, "sigma": 4, "tau": 6}

# %%
# %matplotlib inline
import pandas as pd

import truepath as tp
from truepath.studies.tutorials.figures import FIGURES

truth = pd.read_csv(f"{results}/simulate/crw.csv")
fixes = pd.read_csv(f"{results}/observe/crw.csv")
estimates = pd.read_csv(f"{results}/fit/crw.csv", index_col="parameter")
smoothed = pd.read_csv(f"{results}/smooth/crw.csv")
summary = pd.read_csv(f"{results}/summary.csv", index_col=["analysis", "quantity"])["value"]["crw"]

# %% [markdown]
# ## The model
#
# On each axis, the animal keeps a share γ (`gamma`) of its last step and adds a random shock of size σ
# (`sigma`). The tag then adds an error of size τ (`tau`).
#
#     step = γ × last step + shock        shock ~ Normal(0, σ²)
#     fix  = position + error             error ~ Normal(0, τ²)
#
# The two kinds of noise leave different marks. A shock moves every later position, while an error is gone by
# the next fix. That is how one track can tell them apart.
#
# The Kalman filter forecasts each fix from those before it. The estimates are the values that make those
# forecasts best.

# %%
estimates[["estimate", "low", "high"]].assign(truth=pd.Series(true_values)).round(2)

# %% [markdown]
# ## The path
#
# The smoother then estimates each position from the fixes on both sides of it.

# %%
FIGURES["track"](truth.head(100), fixes.head(100), smoothed.head(100))

# %%
print(f"The fixes miss the animal by {summary['rmse_fixes']:.1f} (root mean square).")
print(f"The smoothed path misses it by {summary['rmse_smoothed']:.1f}.")

# %% [markdown]
# ## A good path can still give a bad length
#
# Compare the steps and turns of the three paths. The fixes take long steps in all directions. The smoothed
# path errs the other way: it is an average over all the paths that the animal might have taken, and their
# wiggles cancel.

# %%
FIGURES["metrics"](truth, fixes, smoothed)

# %% [markdown]
# The cure is to measure first and average afterwards. `fit.metrics()` draws many plausible paths, each as
# rough as a real one, and measures every one. Their spread gives an interval too.

# %%
drawn = tp.fit(fixes, model="crw").metrics().iloc[0]

pd.DataFrame(
    {
        "truth": [summary["length_true"], summary["turning_true"]],
        "fixes": [summary["length_fixes"], summary["turning_fixes"]],
        "smoothed path": [summary["length_smoothed"], summary["turning_smoothed"]],
        "drawn paths": [drawn["distance"], drawn["turning_concentration"]],
        "low": [drawn["distance_low"], drawn["turning_concentration_low"]],
        "high": [drawn["distance_high"], drawn["turning_concentration_high"]],
    },
    index=["length", "concentration of turns"],
).round(2)

# %% [markdown]
# Use the smoothed path to say where the animal was, and drawn paths to say how it moved.
#
# **To try:** set `tutorials: {crw: {observe: {tau: 12}}}` in a config file and run the `notebooks` target
# again. Which columns of the last table change most?
