"""Every constant of the adaptive model that is not a prior of parameters.py, with its reason.

Lengths are in metres and times in hours. Those that could be measured were set on animals that carried
both Argos and GPS, or by hiding GPS fixes, and are the same for every species.
"""

from truepath.tracks.quality import Sensor

# ---- The posterior

# Enough for a 95% interval, and a whole number of vector registers.
HISTORIES = 32
# The Argos table fits no one tag exactly, and thousands of fixes would bend the movement to its faults. So
# they count for at most this many in learning the parameters (coarsening; Miller and Dunson 2019).
ARGOS_WORTH = 160.0
# The best position has the least expected distance to this power. Below 1, it stays on the rock where a
# seal most likely lies, and is not dragged out to sea by the chance that it left.
LOSS_POWER = 0.5

# ---- Movement

# A long interval is divided into at most this many spans, in each of which the level may differ.
MOST_SPANS = 16
# An animal at rest still shifts by about this much, over about this time, unless its fixes show otherwise.
REST_SHIFT, REST_SHIFT_TIME = 6.0, 0.2
# A time this many usual intervals from any fix is half way to counting as silence.
SILENCE_ONSET = 2.0
# And a silence of this many is half way to counting as one that the animal may sleep through.
SLEEP_ONSET = 6.0
# The log odds by which such an animal prefers its slowest level then. Any animal that stays near home gains a
# little from that story, so it must gain this much log density in each silence.
SLEEP, SLEEP_EVIDENCE = 13.0, 1.9
# A step this many times the one before or after it is a start or a stop, whose time needs finer spans.
ABRUPT = 20.0
# How good each Argos class is, from 3 to Z. Good fixes need the tag to be out of the water for a while.
CLASS_GOODNESS = (1.0, 1.0, 0.7, 0.4, 0.4, 0.0, 0.0)

# ---- Known places

# The weight of stopping somewhere new, against a place's use in precise fixes.
NOVELTY, NOVELTY_GROWTH = 1.0, 0.7
AGAIN = 0.7
SLOW = 2.0
# Fixes show places if their variance is within this multiple of a precise one's.
PLACE_FIXES = 9.0
# An animal's variance about its place is that of a precise fix, or this share of it, since Argos is so rough.
ARGOS_TIGHTNESS = 0.15
# A stay counts half after this many usual intervals, but is never quite forgotten.
MEMORY, LEAST_MEMORY = 200.0, 0.05
# How far a place's pull follows the times of day at which it was used.
DAILY_USE = 0.8

# ---- Errors

# Most fixes take their stated error, and the rest three or nine times it.
WIDTHS, STATED_SHARES = (1.0, 3.0, 9.0), (0.9, 0.09, 0.01)
# Likewise for an Argos fix that copies nothing, or copies a fix that the file has lost.
LONE_WIDTHS, LONE_SHARES = (1.0, 4.0, 1.0), (0.9, 0.1, 0.0)
# HDOP is a weak guide, so errors are taken to grow as this power of it.
HDOP_POWER = 0.5
# Argos ellipses can claim a few metres, which no Argos fix achieves.
LEAST_ARGOS_ERROR = 100.0
# The slow part of each sensor's error: its share of the stated error, its largest SD, and its memory. It
# comes from orbits and the oscillator for Argos, from the satellites' geometry for GPS, and from shading.
SLOW_ERRORS = {
    Sensor.ARGOS: (1.0, 200.0, 24.0),
    Sensor.GPS: (0.8, 4.0, 2 / 60),
    Sensor.LIGHT: (0.5, float("inf"), 240.0),
}
# Part of the error lasts for the whole track, from the tag's oscillator or reflections at a nest. No fix can
# show it, so it moves all of a path alike. Other sensors take the last of these.
LASTING_ERRORS = {Sensor.ARGOS: 100.0, Sensor.FASTLOC: 10.0, Sensor.GPS: 4.0}
PLACE_WIDTH = (1.3, 2.0)
# Light-level latitude errs in proportion to 1 / the sun's declination, down to this share of its greatest.
LEAST_DECLINATION = 0.12
# Rounding errs alike for as long as the animal stays in one cell. This share of its SD is taken to be slow,
# with a memory of so many usual intervals, and the same share to be fresh at each fix.
SLOW_ROUNDING, ROUNDING_MEMORY = 1.0, 5.0
# The chance that the fix after a wild one is wild too.
WILD_RUN = 0.2
# Wild fixes fall about this many fast steps away or more, and this many usual errors.
WILD_STEPS, WILD_ERRORS = 10.0, 30.0

# ---- Screening

# A fix may be this many SDs out before its speed is doubted, since all sensors have heavy tails.
SLACK = 10.0
# An animal may sprint at this multiple of the fastest speed that it kept up over three steps. Any may reach
# the first of these speeds, and none that carries a tag makes a detour at much over the second.
SPRINT, TOP_SPEEDS = 3.0, (45e3, 90e3)
# Minus the log prior odds of a run of wild fixes, of each fix in it, and of the tag being carried.
RUN_COST, DROP_COST, CARRY_COST = 3.0, 1.5, 14.0
# A lasting move of this many fast steps is a leap, which no level need explain. Argos lags and then jumps.
LEAP_STEPS, ARGOS_LEAP_STEPS = 6.0, 20.0
JIT = 0.7
