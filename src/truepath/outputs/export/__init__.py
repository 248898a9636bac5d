"""The tables as other programs want them: GIS layers, Parquet, and steps for hidden Markov models."""

LAYERS = ("points", "lines", "ellipses")
