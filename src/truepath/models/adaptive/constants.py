"""Every constant of the adaptive model that is not in priors.py, with its reason.

Lengths are in metres and times in hours. Those that could be measured were set on animals that carried
both Argos and GPS, or by hiding GPS fixes, and are the same for every species.
"""

import math

from truepath.tracks.quality import Sensor

# The posterior

# Enough for a 95% interval, and a whole number of vector registers.
HISTORIES = 32
# They are only a sample, so an ellipse must hold this share of them to hold 95% of fresh ones.
REGION_SHARE = 0.958
# Gibbs sweeps over each. One leaves a trace of the filter's merging in the positions, and three add little.
SWEEPS = 2
# No animal follows the model exactly, and the filter's likelihood is approximate. So in learning the
# parameters a track counts for at most this many fixes (a coarsened posterior; Miller and Dunson 2019).
WORTH = 250.0
# Or this many, where the law of its errors is rough too: Argos, light levels and coarse rounding.
ROUGH_WORTH = 160.0

# Movement

# A long interval is divided into at most this many spans, in each of which the level may differ.
MOST_SPANS = 16
# A long step of n times the one before or after it holds a start or a stop. Its timing needs n spans, or this
# many at most.
MOST_ABRUPT_SPANS = 4
# No animal holds its heading and its speed for longer than this time, or this many usual intervals if that is
# longer. A rigid heading would make the filter's merged Gaussians a poor picture of where it could have gone.
LONGEST_HEADING, LONGEST_HEADING_INTERVALS = 48.0, 100.0
# An animal at rest still shifts by about this much, over about this time. Fixes cannot tell that from error.
REST_SHIFT, REST_SHIFT_TIME = 6.0, 0.2
# But exact fixes would show it, and a tag that never moves has none. So the shift is at most about this
# multiple of the error, and a fast step is at least this multiple of the shift.
REST_OVER_ERROR, FAST_OVER_REST = 1.4, 10.0
# A time this many usual intervals from any fix is half way to counting as silence.
SILENCE_ONSET = 2.0
# A silence of more usual intervals than this may be one that the animal sleeps through, in a den or burrow.
SHORTEST_SLEEP = 6.5
# How good each Argos class is, from 3 to Z. Good fixes need the tag to be out of the water for a while.
CLASS_GOODNESS = (1.0, 1.0, 0.7, 0.4, 0.4, 0.0, 0.0)

# Known places

# The weight of stopping somewhere new, against a place's use in precise fixes. How faithful an animal is
# cannot be told from rough fixes, so the histories take these in turn.
NOVELTY = (1.0, 1.1, 1.6, 2.7, 6.0, 16.0, 56.0, 240.0)
# A stop is drawn where a step's variance is under this share of the position's own, and drawn again once
# the animal has moved by this share.
STOP_STEP, STOP_AGAIN = 0.5, 0.7
# Fixes show places if their variance is within this multiple of a precise one's.
PLACE_FIXES = 9.0
# An animal's variance about its place is that of a precise fix, or for Argos this share of it.
ARGOS_TIGHTNESS = 0.15
# The fixes about a true spot have up to this mean square, in their own variances. Each unit more adds this
# many precise variances to the place's.
SPOT_SCATTER, PLACE_WIDENING = 1.3, 2.0
# A stay counts half after this many usual intervals, but is never quite forgotten.
MEMORY, LEAST_MEMORY = 200.0, 0.05
# How far a place's pull follows the times of day at which it was used.
DAILY_USE = 0.8

# Errors

# Most fixes take their stated error, and the rest three or nine times it.
WIDTHS, STATED_SHARES = (1.0, 3.0, 9.0), (0.9, 0.09, 0.01)
# Likewise for an Argos fix that copies nothing, or copies a fix that the file has lost.
LONE_WIDTHS, LONE_SHARES = (1.0, 4.0, 1.0), (0.9, 0.1, 0.0)
# HDOP is a weak guide, so errors are taken to grow as this power of it.
HDOP_POWER = 0.5
# Argos ellipses can claim a few metres, which no Argos fix achieves.
LEAST_ARGOS_ERROR = 100.0
# The slow part of each sensor's error: its share of the stated error, its largest SD, and its memory. It
# comes from orbits for Argos, from the satellites' geometry for GPS, and from shading. Others are like GPS.
SLOW_ERRORS = {
    Sensor.ARGOS: (1.0, 160.0, 24.0),
    Sensor.GPS: (0.8, 4.0, 2 / 60),
    Sensor.LIGHT: (0.5, math.inf, 240.0),
}
# Part of the error lasts for the whole track, from the tag's oscillator or reflections at a nest. No fix can
# show it, so it moves all of a path alike. It is at most this share of the usual error.
LASTING_SHARE = 0.8
LASTING_ERRORS = {Sensor.ARGOS: 175.0, Sensor.FASTLOC: 10.0, Sensor.GPS: 8.0}
# Light-level latitude errs as 1 / the sun's declination, down to this share of its greatest. Longitude comes
# from the time of noon, which shading barely moves, so it takes only this share of the slow part.
LEAST_DECLINATION, SLOW_LONGITUDE = 0.1, 0.2
# Their scatter is taken over this many fixes on either side, and is usually this share of the stated error.
LIGHT_NEIGHBOURS, LIGHT_SCATTER = 10, 0.6
# Rounding errs alike for as long as the animal stays in one cell, which is about this many usual intervals.
ROUNDING_MEMORY = 5.0
# The chance that the fix after a wild one is wild too.
WILD_RUN = 0.2
# A fix within this many fast steps of its neighbours is an error or a move, but not wild.
LEAST_DETOUR = 0.5
# Wild fixes fall about this many fast steps away or more, and this many usual errors.
WILD_STEPS, WILD_ERRORS = 10.0, 30.0

# Screening

# A fix may be this many SDs out before its speed is doubted, since all sensors have heavy tails.
SLACK = 10.0
# An animal may sprint at this multiple of the fastest speed that it kept up over three steps. Any may reach
# the first of these speeds, and none that carries a tag makes a detour at much over the second.
SPRINT, TOP_SPEEDS = 3.0, (45e3, 90e3)
# Minus the log prior odds of a run of wild fixes, of each fix in it, and of the tag being carried.
RUN_COST, DROP_COST, CARRY_COST = 3.0, 1.5, 14.0
# A lasting move of this many fast steps is a leap, which no level need explain. Argos lags and then jumps.
LEAP_STEPS, ARGOS_LEAP_STEPS = 6.0, 20.0
