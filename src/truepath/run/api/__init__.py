"""What a user calls from Python. Each function takes the fixes of all the animals.

fitting.py      tp.fit, which gives the Fit of fitted.py
sampling.py     tp.sample, which gives the Sampled of sampled.py
comparing.py    tp.compare
calibrating.py  the Argos coefficients, for `truepath calibrate`
"""
