"""Jobs and their results as files.

A job's file is named after a digest of all that its result depends on. When the input changes, the animals
whose fixes did not change keep their names, and so their cached results.
"""

import hashlib
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np

from truepath.batch.job import Job, Result, run_job
from truepath.batch.spool import Spool
from truepath.sensors.argos import read_table


def save_job(job: Job, folder: Path) -> str:
    name = _digest(job)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.pickle").write_bytes(pickle.dumps(job))
    return name


def run_saved_job(job_file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "result").write_bytes(pickle.dumps(run_job(pickle.loads(job_file.read_bytes()), folder)))


def saved_result(folder: Path) -> Result:
    result: Result = pickle.loads((folder / "result").read_bytes())
    # The cache may have been moved since.
    result.spools = {name: Spool(folder / spool.path.name) for name, spool in result.spools.items()}
    return result


def _digest(job: Job) -> str:
    animal = job.animal
    arrays = [animal.stamps, *animal.coordinates.values(), *(animal.quality or ()), job.asked]
    shapes = [None if array is None else (array.dtype.str, len(array)) for array in arrays]
    # These shape the output, but no animal's result.
    settings = replace(job.settings, at=None, export=(), blank_beyond=None, tiles=None)
    state = hashlib.sha256(repr((animal.id, list(animal.coordinates), shapes, settings, job.scales)).encode())
    if settings.calibration:
        arrays.append(read_table(settings.calibration))
    for array in arrays:
        state.update(b"" if array is None else np.asarray(array).tobytes())
    return state.hexdigest()[:20]
