"""The stages of the tutorials. Each takes tables and its section of the config, and gives tables."""
