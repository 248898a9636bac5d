# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Carrying every doubt through
#
# A maximum-likelihood smoother takes its parameters as known, though they came from the same noisy fixes. A
# Bayesian fit draws parameters and paths together. Anything measured on those paths then has an interval that
# allows for both kinds of doubt.
#
# The animal here is simulated, and moves along one axis. The analysis follows Tidy Ecology's tutorial
# *Bayesian state-space movement*.

# %% tags=["parameters"]
results = "results/tutorials"
true_values = {"gamma": 0.7, "sigma": 4, "tau": 6}

# %%
# %matplotlib inline
import pandas as pd

import truepath as tp
from truepath.studies.tutorials.figures import FIGURES

truth = pd.read_csv(f"{results}/simulate/bayes.csv")
fixes = pd.read_csv(f"{results}/observe/bayes.csv")
chain = pd.read_csv(f"{results}/sample/bayes.chain.csv")
lengths = pd.read_csv(f"{results}/sample/bayes.lengths.csv")
posterior = pd.read_csv(f"{results}/sample/bayes.path.csv")

# %% [markdown]
# ## Two easy problems, in turn
#
# The animal keeps a share γ (`gamma`) of each step and adds a shock of size σ (`sigma`). The tag adds an
# error of size τ (`tau`). A Gibbs sampler alternates between two questions, each simple once the other is
# answered:
#
# 1. Given the parameters, what might the path be? Filter forwards, then draw a whole path backwards.
# 2. Given that path, what might the parameters be? Its steps give γ and σ by regression, and its distances
#    from the fixes give τ.
#
# After many sweeps, the values visited are a sample from the posterior.

# %%
levels = {"median": 0.5, "low": 0.025, "high": 0.975}
chain.quantile(list(levels.values())).set_axis(levels).T.assign(truth=pd.Series(true_values)).round(2)

# %%
FIGURES["path"](truth, fixes, posterior)

# %% [markdown]
# ## Movement and error trade off
#
# A rough track may be a restless animal with a good tag, or a calm one with a poor tag. The fixes cannot
# wholly decide, so the draws of σ and τ lie along a ridge.

# %%
FIGURES["joint"](true_values, chain)

# %% [markdown]
# ## Distance, with an interval
#
# Each drawn path has a length. No new theory is needed: the interval is the middle 95% of those lengths.

# %%
median, low, high = lengths["length"].quantile(list(levels.values()))
print(f"True length:  {truth['x'].diff().abs().sum():,.0f}")
print(f"From fixes:   {fixes['x'].diff().abs().sum():,.0f}")
print(f"Posterior:    {median:,.0f} ({low:,.0f} to {high:,.0f})")

# %% [markdown]
# ## A faster way to the same place
#
# Gibbs sweeps move slowly, as the path and the parameters each hold the other in place. Here is how much of
# one sweep is still there ten sweeps later:

# %%
chain.apply(lambda draws: draws.autocorr(10)).round(2).to_frame("autocorrelation")

# %% [markdown]
# `tp.sample` avoids that. The Kalman filter gives the likelihood with the path integrated out, so only the
# parameters need a chain, and it runs until several chains agree. Its default priors scale with the data, so
# its figures differ a little from those above.

# %%
fit = tp.sample(fixes, model="crw", seed=1)
fit

# %%
fit.diagnostics.round(2)
