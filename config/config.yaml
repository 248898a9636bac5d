# Every setting of the workflow, with its default. schema.yaml, beside this file, checks them.
#
# To change some, put only those in a file of your own and run `snakemake --configfile mine.yaml`. Your file is
# merged into this one key by key, and `null` takes a default away: `tutorials: {bayes: null}` skips that analysis.

# ---------------------------------------------------------------------------------------------------------------
# `snakemake --cores all` writes results/tutorials/. See docs/tutorials.md.
#
# An analysis needs `simulate` and `observe`. Each other stage runs if it has a section; `{}` means its defaults.
# Seeds are R's: they give the numbers that follow set.seed().
tutorials:
  # A correlated random walk in even steps, fitted by maximum likelihood.
  crw:
    simulate:
      seed: 6041
      model: crw # or irw, ctcrw, brownian
      parameters: {gamma: 0.7, sigma: 4} # all take sigma; crw also gamma, and ctcrw beta
      times: {first: 1, last: 400, step: 1}
      draw_order: by_step # x then y at each step; by_axis draws all of x first
      step_first: true # the first position is one step from the origin
    observe: # with no seed of its own, it continues the stream of `simulate`
      tau: 6 # the SD of a fix's error on each axis
    fit:
      model: crw # need not be the true one
    smooth: {} # at the true path's times
    plot: # each entry is a figure: track, metrics, gap, profile, path or joint
      track: {first: 120, last: 220}
      metrics: {}
    printed: # what the tutorial shows, set beside our values in summary.csv
      gamma: 0.707
      sigma: 4.269
      tau: 6.069
      length_true: 2918
      length_fixes: 5301
      length_smoothed: 2578
      turning_true: 0.612
      turning_fixes: 0.07
      turning_smoothed: 0.798
      rmse_fixes: 8.59
      rmse_smoothed: 4.96

  # An integrated random walk in continuous time, seen at uneven times and with a long gap.
  irregular:
    simulate:
      seed: 8143
      model: irw
      parameters: {sigma: 1}
      times: {first: 0, last: 100, step: 0.25}
      velocity_variance: 1 # of the first velocity; by default the model's stationary one, or else 0
    observe:
      seed: 8144
      tau: 4
      schedule: # which times get a fix: interval, duty_cycle, silent, and share or fixes
        fixes: 58 # picked at random, but always with both ends
        silent: [{first: 44, last: 58}]
    thin: # a second, sparser set of fixes, which is fitted and profiled too
      seed: 8145
      schedule: {fixes: 22}
    fit:
      model: irw
      # The tutorial's vague start. Left out, the start is exactly diffuse and needs no numbers.
      start: {position_variance: 1000000, velocity_variance: 100, first_fix_counts: false}
    smooth:
      times: {first: 0, last: 100, step: 1}
    profile:
      parameter: tau
      grid: {first: 2, last: 6.5, step: 0.25}
      drop: 2 # the interval spans the grid points within this much log-likelihood of the best
    plot:
      track: {}
      gap: {first: 30, last: 72}
      profile: {}
    printed:
      fixes: 58
      median_gap: 1.25
      max_gap: 14.75
      sigma: 1.020
      tau: 3.926
      rmse_linear: 4.75
      rmse_smoothed: 3.54
      sd_min: 1.56
      sd_max: 6.70
      tau_low: 3.50
      tau_high: 4.50
      thinned_fixes: 22
      thinned_tau_low: 2.75
      thinned_tau_high: 4.75

  # The correlated random walk on one axis, by Gibbs sampling.
  bayes:
    simulate:
      seed: 6142
      model: crw
      parameters: {gamma: 0.7, sigma: 4}
      times: {first: 1, last: 200, step: 1}
      axes: 1
    observe:
      tau: 6
    printed: # from a chain a tenth as long, so with more Monte Carlo error
      length_true: 1016
      length_fixes: 1582
      gamma: 0.757
      gamma_low: 0.56
      gamma_high: 0.88
      sigma: 4.1
      sigma_low: 2.92
      sigma_high: 6.05
      tau: 5.5
      tau_low: 4.57
      tau_high: 6.5
      length: 1062
      length_low: 977
      length_high: 1195
      sigma_tau_correlation: -0.63
