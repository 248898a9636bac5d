"""Posterior sampling, on arrays. Nothing here knows of tables, files or the Earth."""
