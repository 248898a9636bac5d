# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Uneven fixes, and what happens in a gap
#
# Tags report when they can, but most analyses want positions at even times. Straight lines between fixes will
# supply those, with two faults: they pass through every error, and they look as sure in the middle of a long
# silence as beside a fix. A model in continuous time mends both.
#
# The animal here is simulated. The analysis follows Tidy Ecology's tutorial *Regularising irregular animal
# tracks*.

# %% tags=["parameters"]
results = "results/tutorials"
true_values = {"sigma": 1, "tau": 4}

# %%
# %matplotlib inline
import pandas as pd

import truepath as tp
from truepath.studies.tutorials.figures import FIGURES

truth = pd.read_csv(f"{results}/simulate/irregular.csv")
fixes = pd.read_csv(f"{results}/observe/irregular.csv")
estimates = pd.read_csv(f"{results}/fit/irregular.csv", index_col="parameter")
smoothed = pd.read_csv(f"{results}/smooth/irregular.csv")
profile = pd.read_csv(f"{results}/profile/irregular.observe.csv")
thinned_profile = pd.read_csv(f"{results}/profile/irregular.thin.csv")
summary = pd.read_csv(f"{results}/summary.csv", index_col=["analysis", "quantity"])["value"]["irregular"]

print(f"{len(fixes)} fixes, usually {summary['median_gap']:g} apart, and once {summary['max_gap']:g} apart.")

# %% [markdown]
# ## The model
#
# In an integrated random walk, velocity drifts at random and position follows it. Over a wait of length d:
#
#     the doubt in velocity grows by   σ² × d
#     the doubt in position grows by   σ² × d³ / 3
#
# Both are variances. They hold for any d, so the fixes need no grid, and a time with no fix is simply one at
# which nothing is learnt. Each fix has an error of size τ (`tau`).

# %%
estimates[["estimate", "low", "high"]].assign(truth=pd.Series(true_values)).round(2)

# %%
FIGURES["track"](truth, fixes, smoothed)

# %% [markdown]
# ## Across the longest gap
#
# The model knows how fast the animal was going when the tag fell silent, and when it spoke again, so its path
# curves. More important, its band widens to show how little is known.

# %%
wait = fixes["time"].diff()
middle = (fixes["time"] - wait / 2)[wait.idxmax()]
FIGURES["gap"](truth, fixes, smoothed, first=middle - 1.5 * wait.max(), last=middle + 1.5 * wait.max())

# %%
print(f"Straight lines miss the animal by {summary['rmse_linear']:.2f} (root mean square).")
print(f"The smoother misses it by {summary['rmse_smoothed']:.2f}.")
print(f"Its own SD runs from {summary['sd_min']:.2f} to {summary['sd_max']:.2f}.")

# %% [markdown]
# ## How well is the error known?
#
# A profile holds τ at one value after another, and refits the rest. The values that do nearly as well as the
# best form its interval. Error shows most clearly in fixes that are close in time, when the animal cannot
# have gone far. So thinning a track flattens the profile.

# %%
FIGURES["profile"](true_values, profile, thinned_profile)

# %% [markdown]
# ## With your own track
#
# Two lines give positions at even times. Keep `hours_to_fix` and the SDs beside them, so that a later
# analysis can tell a well-seen position from a guess.

# %%
fit = tp.fit(fixes, model="irw")
fit.predict(step=10)[["time", "x", "y", "sd_east", "hours_to_fix"]].round(2)
