"""The house colours, apart from matplotlib so that the report can share them."""

PAPER = "#f5f4ee"
GRID = "#dad9ca"
INK = "#16241d"
FOREST = "#275139"
SAGE = "#93a87f"
GOLD = "#cda23f"
RED = "#b5534e"
SEA = "#d6e6ee"
LAND = "#f3eedd"
SHORE = "#4d5f6b"
RIVER = "#5c9bc4"
RANGE = "#1f4e9c"
BORDER = "#8d7b96"
MOSS = "#6f9a5c"
REGION = "#b0cba4"
TRIP = "#b0357f"
STAY = "#5a3d99"

# Rest, search and travel. They differ in lightness, and suit colour-blind readers.
STATES = ("#2b2d5c", "#e8890c", "#3fa7d6")
AREAS = ("#7a5195", "#2a9d95", RED, "#7d6a1e", "#33689e", "#d06c9f")

# For telling animals apart, in turn. Neighbours differ in lightness as well as hue.
ANIMALS = (FOREST, "#c8791c", "#33689e", RED, "#7a5195", "#2a9d95", "#7d6a1e", "#d06c9f", INK, "#74a23c")

BY_NAME = {name.lower(): value for name, value in list(globals().items()) if str(value).startswith("#")}
BARRED = "#d9c5bd"
