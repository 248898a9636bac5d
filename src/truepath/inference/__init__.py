"""Inference for the Gaussian models, on arrays. Nothing here knows of tables, files or the Earth."""
