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
    smooth: {} # at the times of the fixes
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
    thin: # a second, sparser set of fixes, which is profiled too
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
    sample:
      seed: 1 # numpy's, as no R chain is being matched
      model: crw
      method: gibbs
      chains: 1
      burn_in: 1000
      draws: 39000 # sweeps kept
      paths: 10000 # drawn along the chain, for the band and the path's length
      start: {position_variance: 100, velocity_variance: 100}
      priors: # left out, each scales with the data; inverse_gamma is the law of the parameter's square
        gamma: {distribution: normal, mean: 0, sd: 10}
        sigma: {distribution: inverse_gamma, shape: 0.001, scale: 0.001}
        tau: {distribution: inverse_gamma, shape: 0.001, scale: 0.001}
    plot:
      path: {}
      joint: {}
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

# ---------------------------------------------------------------------------------------------------------------
# `snakemake --cores all studies` writes results/studies/NAME/. See docs/studies.md.
#
# The name of one study to run alone, as in `--config study=schedule`. With null, all of them run.
study: null

# Under simulate, thin, observe, fit, smooth and metrics any setting can be a list, and the study crosses the
# lists. Settings that must change together go under `cases`. Seeds are numpy's.
studies:
  # The three tutorials' designs, with the library's own start and priors. Do the intervals hold up?
  recovery:
    seeds: 1000 # or {first: 1001, last: 2000}
    batch: 500 # seeds in a job
    cases:
      crw:
        simulate: {model: crw, parameters: {gamma: 0.7, sigma: 4}, times: {first: 1, last: 400, step: 1}}
        observe: {tau: 6}
        fit: {model: crw}
      irregular:
        simulate: {model: irw, parameters: {sigma: 1}, times: {first: 0, last: 100, step: 0.25}, velocity_variance: 1}
        thin: {fixes: 58, silent: [{first: 44, last: 58}]} # as a tutorial's `schedule`
        observe: {tau: 4}
        fit: {model: irw}
        smooth: {interval: 1} # how often paths are compared; by default at every true time
      bayes:
        simulate: {model: crw, parameters: {gamma: 0.7, sigma: 4}, times: {first: 1, last: 200, step: 1}, axes: 1}
        observe: {tau: 6}
        fit: {model: crw}
    fit:
      method: [wald, profile, sample] # auto, the default, takes Wald's intervals where they are safe, or else profiles
    plot: # each entry is a figure; with none, a study gets an overview
      intervals:
        panels:
          - {statistic: relative_bias, of: [gamma, sigma, tau]}
          - {statistic: coverage, of: [gamma, sigma, tau], title: Coverage of 95% intervals}
        titles: {wald: Wald, sample: credible}

  # Where do movement and error stop being separable? Sigma is 1, so tau is the ratio of error to movement.
  identifiability:
    seeds: 200
    simulate: {model: irw, parameters: {sigma: 1}, times: {first: 0, last: 100, step: 0.25}, velocity_variance: 1}
    thin: {fixes: [8, 16, 32, 64, 128]}
    observe: {tau: [0.03, 0.1, 0.3, 1, 3, 10, 30, 100]}
    fit: {model: irw}
    plot:
      separable:
        x: observe.tau # a setting for the axis; with y too, the panels are heat maps
        y: thin.fixes
        panels:
          - {statistic: separated, of: [fit], title: Both known within a factor of 4}
          - {statistic: boundary, of: [fit], title: σ or τ estimated as zero}
        titles: {observe.tau: Error to movement (τ / σ), thin.fixes: Fixes kept}

  # Path length and turning from the raw fixes, the smoothed mean and posterior draws, as error grows.
  metrics:
    seeds: 250
    simulate: {model: crw, parameters: {gamma: 0.7, sigma: 4}, times: {first: 1, last: 400, step: 1}}
    observe: {tau: [1, 2, 4, 6, 9, 12]}
    fit: {model: crw}
    metrics: {draws: 100}
    plot:
      bias:
        x: observe.tau
        panels:
          - {statistic: relative_bias, of: [length_fixes, length_smoothed, length_draws], title: Bias of path length}
          - {statistic: relative_bias, of: [turning_fixes, turning_smoothed, turning_draws], title: Bias of turning concentration}
        titles: {observe.tau: Location error τ, length_fixes: fixes, length_smoothed: smoothed, length_draws: draws,
                 turning_fixes: fixes, turning_smoothed: smoothed, turning_draws: draws}

  # Six ways to spend 120 fixes on ten days, in hours and metres.
  schedule:
    seeds: 200
    simulate:
      model: ctcrw
      parameters: {beta: 0.25, sigma: 350} # about 600 m an hour, in a direction that lasts some 4 hours
      # For your own animal, fit the model to a pilot track. Its estimates then replace `parameters`:
      # pilot: {file: seals.csv, animal: "3019"}
      times: {first: 0, last: 240, step: 0.25}
    thin: {fixes: 120, spacing: even}
    # In place of tau, a mix gives the share of each Argos class or GPS HDOP:
    # observe: {tau: null, argos: {1: 0.1, A: 0.3, B: 0.5}, gps: {1.5: 0.1}}
    observe: {tau: [20, 500]}
    fit: {model: ctcrw}
    smooth: {interval: 1}
    metrics: {draws: 100}
    cases:
      even: {}
      random: {thin: {spacing: random}}
      pairs: {thin: {duty_cycle: {awake: 0.5, asleep: 3.5}}}
      bursts: {thin: {duty_cycle: {awake: 1, asleep: 7}}}
      daytime: {thin: {duty_cycle: {awake: 12, asleep: 12}}}
      one_day_in_three: {thin: {duty_cycle: {awake: 24, asleep: 48}}}
    plot:
      errors:
        x: case
        panels:
          - {statistic: rmse, of: [position, position_linear], title: Position error (RMSE in m)}
          - {statistic: relative_rmse, of: [length_fixes, length_smoothed, length_draws], title: Distance error (relative RMSE)}
        titles: {observe.tau: "Location error (m):", one_day_in_three: one day in three, position: smoothed,
                 length_fixes: fixes, length_smoothed: smoothed, length_draws: draws}

  # How long must an animal be tracked, and how often, for its home range? In hours and metres.
  duration:
    seeds: 150
    simulate:
      model: ouf
      parameters: {sigma: 1000, tau_position: 48, tau_velocity: 2} # it crosses its range in two days
      times: {first: 0, last: [120, 240, 480, 1440, 4320], step: 2}
    thin: {interval: [2, 8, 24]}
    observe: {gps: {1.5: 1}}
    fit: {model: ou}
    smooth: {interval: 24}
    metrics: {home_range: 0.95}
    plot:
      area:
        x: simulate.times.last
        y: thin.interval
        panels:
          - {statistic: relative_bias, of: [area], title: Bias of the 95% area}
          - {statistic: relative_rmse, of: [area], title: Its relative error (RMSE)}
          - {statistic: coverage, of: [area], title: Its interval holds the truth}
        titles: {simulate.times.last: Hours tracked, thin.interval: Hours between fixes}

# ---------------------------------------------------------------------------------------------------------------
# `snakemake --cores all tracks` writes results/tracks/, as `truepath fit` would. See docs/fitting.md.
#
# Fits are cached by animal, so new fixes refit only the animals that got them. Each option of `truepath fit`
# is a key here, and null takes its default. `truepath workflow --show-config` lists them.
tracks:
  files: [] # files, folders, zips or patterns, such as [seals.csv, "tags/*.csv"]
  read: {} # the reading options, such as {id: ptt, date_order: dmy, deployments: deployments.csv}

# ---------------------------------------------------------------------------------------------------------------
# `snakemake --cores all notebooks` writes results/notebooks/. See docs/report.md.
#
# Three notebooks teach the tutorials. These settings are for the fourth, which goes from a file to distance.
notebooks:
  file: null # by default, simulated seals
  model: null
