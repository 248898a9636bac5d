"""The default model: an animal with a home that switches between levels of behaviour, seen by a real tag.

A *history* gives the level of each stretch of time, the error part of each fix, and the known places at
which the animal stops. Given one, the model is linear and Gaussian. So the posterior is a set of histories.

    the model
        movement.py, levels.py, cues.py   how the animal moves on each level, and when it switches
        places.py                         where it has stopped before
        knots.py                          the spans of time on which the level is constant
        errors.py, sensors.py             how fixes err; screening.py finds those that are out of all reach
        parameters.py, priors.py          what is estimated; readable.py names it for users
        constants.py                      what is not estimated, and why
        model.py                          all of that for one track, as the tables of state.py
    inference
        mixture_filter.py                 the likelihood
        estimation.py, sampler.py         parameters, from a normal approximation or from Markov chains
        starts.py                         where the search for them begins
        histories.py                      a history given the parameters
        smoother.py                       the path given a history
        posterior.py, regions.py          positions, regions and draws
    other uses
        simulation.py, calibration.py     new fixes from a fit; the Argos table from double-tagged animals
"""
