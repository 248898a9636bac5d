"""Figures in the house style. Nothing that fits a track imports this package, as matplotlib loads slowly."""
