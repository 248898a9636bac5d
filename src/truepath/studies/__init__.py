"""Simulation studies: a `design` is crossed into cells, each seed of a cell is a `replicate`, and a `summary`
says how the estimates stood to the truth.
"""
