# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From a tag's file to distance travelled
#
# This notebook reads a file as it came from the tag, estimates where each animal went, checks the fit, and
# measures how far they travelled. By default the file holds the simulated seals of `truepath example`.

# %% tags=["parameters"]
file = "results/notebooks/example.csv"
model = "adaptive"

# %% [markdown]
# ## Read
#
# Columns are recognised by their names. The table that comes back has the same layout whoever made the tag.

# %%
# %matplotlib inline
import pandas as pd

import truepath as tp

fixes = tp.read(file)
fixes.head()

# %% [markdown]
# ## Fit
#
# Do not filter the fixes first. The default model weighs each by its stated quality, and by how well it
# agrees with its neighbours. Read any message under the table before going on.

# %%
fit = tp.fit(fixes, model=model)
fit

# %%
fit.plot()

# %% [markdown]
# ## Look at one animal
#
# The shaded region should hold the animal 95 times in 100. It is narrow where fixes are good and frequent,
# and swells between them. Spells of low speed and low persistence suggest searching or resting.

# %%
animal = next(iter(fit.tracks))
fit.plot(animal)

# %% [markdown]
# ## Check
#
# If the model suits the animal, about 19 dots in 20 lie in the bands. A run of dots outside one means that
# the intervals below deserve less trust.

# %%
fit.plot_checks(animal)

# %% [markdown]
# ## Measure
#
# Distance is measured on many plausible paths, and given as their mean with a 95% interval, in metres.
# `distance_raw` is what joining the fixes would say, errors and all.

# %%
metrics = fit.metrics()
metrics.set_index("id")[
    ["distance", "distance_low", "distance_high", "distance_raw"]
].round().convert_dtypes()

# %% [markdown]
# Like a coastline, a path is longer the more finely it is measured. So a distance means little without its
# *resolution*, the length of a step in time. Compare animals and studies only at the same one.

# %%
usual = metrics["resolution"].iloc[0]
step = pd.Timedelta(hours=usual) if fixes["time"].dtype.kind == "M" else usual
coarser = pd.concat(fit.metrics(resolution=times * step) for times in (1, 3, 12))
coarser.pivot_table("distance", index="id", columns="resolution").round().convert_dtypes()

# %% [markdown]
# ## Take it further
#
# | to get | call |
# | --- | --- |
# | distance for each day | `fit.metrics("1d")` |
# | positions every six hours | `fit.predict(step="6h")` |
# | plausible paths, for a measure of your own | `fit.draw(100, step="1h")` |
# | a map for a paper | `fit.plot().savefig("map.pdf")` |
# | a page to send to a co-author | `fit.report("report.html")` |
