"""What the Snakefile needs from Python: its own whereabouts, a checked config, and each script's sources.

Snakemake reads the Snakefile again for every cluster job, so nothing here imports numpy.
"""

from pathlib import Path


def workflow_folder() -> Path:
    """The folder that holds the Snakefile: the repository for a checkout, or the copy that a wheel ships."""
    package = Path(__file__).resolve().parent
    shipped = package / "files"
    return shipped if shipped.is_dir() else package.parents[2]
