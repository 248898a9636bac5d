"""The default model: movement that switches between levels of activity, seen through heavy-tailed errors.

A *history* gives the level of each stretch of time and the error part of each fix. Given one, the model
is linear and Gaussian, and the Kalman core smooths it or draws from it. So the work is to find histories:

    model.py          one animal's knots (bins.py), levels (activity.py), error parts (errors.py) and priors
    estimation.py     its parameters.py, on the likelihood of mixture_filter.py; readable.py names them
    sampler.py        histories given the parameters, with the path integrated out
    histories.py      chains of those, and the Kalman core given each
    hedging.py        allowances for what the model leaves out
    ensemble.py       all of them together, as the posterior
    places.py         the best position, drawn towards places that the animal used at other times
    regions.py        the 95% ellipse of a mixture of Gaussians
    exact.py          the Bayesian fit, by the moves of langevin.py on the likelihoods of conditionals.py
    calibration.py    the Argos coefficients, from double-tagged animals
    simulation.py     new fixes from a fitted model

The kernels share course.py, and work on all the levels at once through the core's lanes.py.
"""
