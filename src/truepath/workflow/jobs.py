"""Jobs and their results as files.

A job is named after a digest of all that its result depends on. A process takes longer to start than most
animals take to fit, so Snakemake is given *bundles* of jobs. A job that has been done stays in its bundle,
whatever else changes, and so keeps its result. Only new jobs go into new bundles.
"""

import hashlib
import math
import pickle
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from truepath.errors import InputError
from truepath.run.batch.job import Job, Result, run_job
from truepath.run.batch.plan import WORTH_A_PROCESS, effort
from truepath.run.batch.spool import Spool
from truepath.tracks.sensors.argos import read_table
from truepath.workflow.tracks import FINISHED

_RESULT = "result"


def save_bundles(jobs: Sequence[Job], folder: Path, fits: Path) -> list[Path]:
    """Write a file for each bundle, and give the place that each job's result has within `fits`."""
    named = {_digest(job): job for job in jobs}
    finished = sorted(path.parent for path in fits.glob(f"*/{FINISHED}"))
    done = {result.name: bundle.name for bundle in finished for result in bundle.glob("*/")}
    homes = done | _bundled({name: job for name, job in named.items() if name not in done})
    bundles: dict[str, dict[str, Job]] = defaultdict(dict)
    for name, job in named.items():
        bundles[homes[name]][name] = job
    folder.mkdir(parents=True, exist_ok=True)
    for bundle, members in bundles.items():
        (folder / f"{bundle}.pickle").write_bytes(pickle.dumps(members))
    return [Path(homes[name], name) for name in named]


def run_bundle(file: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for name, job in pickle.loads(file.read_bytes()).items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / _RESULT).write_bytes(pickle.dumps(run_job(job, folder / name)))
    (folder / FINISHED).touch()


def saved_results(folders: Sequence[Path]) -> list[Result]:
    results = list(map(_saved_result, folders))
    damaged = [folder.parent for folder, result in zip(folders, results, strict=True) if result is None]
    for bundle in damaged:
        (bundle / FINISHED).unlink(missing_ok=True)
    if damaged:
        raise InputError(f"Files are missing from the cache, in {damaged[0]}. Run again to make them anew.")
    return [result for result in results if result]


def _saved_result(folder: Path) -> Result | None:
    if not (folder / _RESULT).is_file():
        return None
    result: Result = pickle.loads((folder / _RESULT).read_bytes())
    # The cache may have been moved since.
    result.spools = {name: Spool(folder / spool.path.name) for name, spool in result.spools.items()}
    return result if all(spool.path.is_file() for spool in result.spools.values()) else None


def _bundled(jobs: Mapping[str, Job]) -> dict[str, str]:
    """The name of each job's bundle. With more work, bundles grow in size as fast as in number."""
    efforts = {name: effort(job) for name, job in jobs.items()}
    count = max(round(math.sqrt(sum(efforts.values()) / WORTH_A_PROCESS)), 1)
    bundles: list[list[str]] = [[] for _ in range(count)]
    loads = np.zeros(count)
    for name in sorted(efforts, key=lambda name: -efforts[name]):
        bundles[loads.argmin()].append(name)
        loads[loads.argmin()] += efforts[name]
    names = [_name_of(member.encode() for member in members) for members in bundles]
    return {member: name for name, members in zip(names, bundles, strict=True) for member in members}


def _digest(job: Job) -> str:
    animal = job.animal
    arrays = [animal.stamps, *animal.coordinates.values(), *(animal.quality or ()), job.asked]
    shapes = [None if array is None else (array.dtype.str, len(array)) for array in arrays]
    # These shape the output, but no animal's result.
    settings = replace(job.settings, at=None, export=(), blank_beyond=None, tiles=None)
    facts = repr((animal.id, list(animal.coordinates), shapes, settings, job.scales)).encode()
    if settings.calibration:
        arrays.append(read_table(settings.calibration))
    return _name_of([facts, *(np.asarray(array).tobytes() for array in arrays if array is not None)])


def _name_of(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:20]
