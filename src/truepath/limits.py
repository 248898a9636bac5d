"""The stated limits of size. Each lies above what users bring, and is checked before the work starts."""

# Rows of input, over all files together.
MAX_INPUT_ROWS = 20_000_000
# Bytes of one file after decompression, and of all the members of one archive.
MAX_INPUT_BYTES = 4_000_000_000
# Bytes after decompression of a workbook or GPX file, whose parsers need many times their size in memory.
MAX_MARKUP_BYTES = 1_000_000_000
# Times in one simulated path, or points in one grid of a workflow's config.
MAX_SIMULATED_TIMES = 10_000_000
# Rows of one output table, over all animals and draws together.
MAX_OUTPUT_ROWS = 50_000_000
# Paths drawn for one animal.
MAX_DRAWS = 100_000
# Combinations of settings in one simulation study, and its jobs, each of which Snakemake holds in memory.
MAX_STUDY_CELLS = 5_000
MAX_STUDY_BATCHES = 50_000
# Steps in one animal's path as the metrics measure it. A longer track may have four for each fix.
MAX_METRIC_STEPS = 5_000_000
# Posterior draws behind each metric.
MAX_METRIC_DRAWS = 100_000
# Positions in a GeoPackage or GeoJSON export, where each has an ellipse of about a kilobyte.
MAX_GIS_POSITIONS = 2_000_000
# Draws in one animal's chains, over all the chains together.
MAX_CHAIN_DRAWS = 20_000_000
# Windows with a range of their own, for one animal.
MAX_RANGE_WINDOWS = 5_000
# Ranges in one GeoTIFF, which may not pass 4 GB. Each takes up to half a megabyte.
MAX_RASTERS = 5_000
# Corners of the polygons in one file of barriers or areas.
MAX_CORNERS = 20_000_000
# Metres by which a barrier may give way.
MAX_BARRIER_TOLERANCE = 20_000
# Groups of animals, each two of which are contrasted.
MAX_GROUPS = 100
# Groups times areas.
MAX_GROUP_AREAS = 10_000
# Animals in a table of encounters or overlaps, which has rows for each two of them.
MAX_PAIRED_ANIMALS = 5_000
# Pairs in such a table that come near each other, and so are worked out: all those of 1,000 animals.
MAX_NEAR_PAIRS = 500_000
