"""A run in three stages, with files between them: read, fit the animals, and gather their results.

A job is named after a digest of all that its result depends on. A process takes longer to start than most
animals take to fit, so Snakemake is given *bundles* of jobs. A job that has been done stays in its bundle,
whatever else changes, and so keeps its result. Only new jobs go into new bundles. Posteriors are kept apart,
under a digest of what the fit alone depends on, so a new question refits no animal.
"""

import hashlib
import math
import pickle
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from truepath.catalogue import OPTIONS, Stage
from truepath.errors import InputError
from truepath.run.jobs import WORTH_A_PROCESS, Job, OnDisk, Result, run_job
from truepath.run.plan import Plan
from truepath.run.results import Results
from truepath.sources import checksum, files_of
from truepath.workflow.tracks import FINISHED, POSTERIORS, RETRY, Tracks
lazy from truepath.run.summary import account

_RESULT = "result"


def read_stage(section: Mapping[str, Any], plan_file: Path, jobs: Path, fits: Path) -> str:
    tracks = Tracks.of(section)
    plan = Plan.of(tracks.files(), tracks.settings, tracks.reading)
    places = save_bundles(plan.jobs(), jobs, fits)
    del vars(plan)["animals"]  # the bundles hold them
    plan_file.write_bytes(pickle.dumps((plan, places)))
    return plan.reading.account()


def fit_stage(bundle: Path, folder: Path, code: Path) -> None:
    """`code` is the manifest of the library's files, since a posterior holds only while they do."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, job in pickle.loads(bundle.read_bytes()).items():
        posterior = folder.parent.with_name(POSTERIORS) / _name_of(
            [_digest(job, "fit").encode(), code.read_bytes()]
        )
        OnDisk.of([run_job(job, folder / name, posterior)], folder / name / _RESULT)
    (folder / FINISHED).touch()


def gather_stage(plan_file: Path, fits: Path, folder: Path, cores: int = 1) -> str:
    """Publish the outputs, and forget what they no longer use."""
    plan, places = pickle.loads(plan_file.read_bytes())
    saved = saved_results([fits / place for place in places])
    for place in (place for place, result in zip(places, saved, strict=True) if result.lacked_memory):
        (fits / place.parent / FINISHED).unlink(missing_ok=True)
        fits.with_name(RETRY).write_text(secrets.token_hex())
    results = Results(plan, saved, cores)
    if not results.ids:
        raise InputError(account(results))
    with plan.publishing(folder) as draft:
        results.write(draft.files)
        # If one output were missing, Snakemake would delete all the others.
        for name in plan.settings.outputs():
            (draft.files / name).touch()
    used = {fits / each for place in places for each in (place, place.parent)}
    for stale in {*fits.glob("*/"), *fits.glob("*/*/")} - used:
        shutil.rmtree(stale, ignore_errors=True)
    for stale in set(fits.with_name(POSTERIORS).glob("*")).difference(*map(_files_of, saved)):
        stale.unlink()
    return account(results)


def save_bundles(jobs: Sequence[Job], folder: Path, fits: Path) -> list[Path]:
    """Write a file for each bundle, and give the place that each job's result has within `fits`."""
    named = {_digest(job, "animal"): job for job in jobs}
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


def saved_results(folders: Sequence[Path]) -> list[Result]:
    results, damaged = [], []
    for folder in folders:
        results += (found := list(OnDisk(folder / _RESULT)) if (folder / _RESULT).is_file() else [])
        if not found or not all(path.is_file() for path in _files_of(found[0])):
            (folder.parent / FINISHED).unlink(missing_ok=True)
            damaged.append(folder.parent)
    if damaged:
        raise InputError(f"Files are missing from the cache, in {damaged[0]}. Run again to make them anew.")
    return results


def _files_of(result: Result) -> list[Path]:
    return [each.path for each in (result.posterior, *result.tables.values()) if isinstance(each, OnDisk)]


def _bundled(jobs: Mapping[str, Job]) -> dict[str, str]:
    """The name of each job's bundle. With more work, bundles grow in size as fast as in number."""
    efforts = {name: job.effort for name, job in jobs.items()}
    count = max(round(math.sqrt(sum(efforts.values()) / WORTH_A_PROCESS)), 1)
    bundles: list[list[str]] = [[] for _ in range(count)]
    loads = np.zeros(count)
    for name in sorted(efforts, key=lambda name: -efforts[name]):
        bundles[loads.argmin()].append(name)
        loads[loads.argmin()] += efforts[name]
    names = [_name_of(member.encode() for member in members) for members in bundles]
    return {member: name for name, members in zip(names, bundles, strict=True) for member in members}


def _digest(job: Job, stage: Stage) -> str:
    """Of all that bears on the job, as far as the end of this stage."""
    animal, files = job.animal, job.settings.files()
    facts: list[Any] = [animal.id, list(animal.coordinates)]
    arrays: list[Any] = [animal.stamps, *animal.coordinates.values(), *(animal.quality or ())]
    for name in (name for name, option in OPTIONS.items() if option.stage in ("fit", stage)):
        own = files_of(files[name]) if name in files else []
        facts += map(checksum, own) if own else [getattr(job.settings, name)]
        # A saved fit names its barrier's file.
        facts += [str(path.absolute()) for path in own if name in ("avoid", "within")]
    if stage == "animal":
        facts += [job.scales, [table.name for table in job.settings.animal_tables()]]
        arrays.append(job.asked)
    facts += [None if array is None else (array.dtype.str, len(array)) for array in arrays]
    return _name_of([repr(facts).encode(), *(array.tobytes() for array in arrays if array is not None)])


def _name_of(contents: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:20]
