"""What the workflow does before and after it fits the animals. Each stage returns its account."""

import pickle
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from truepath.errors import InputError
from truepath.run.batch.account import account
from truepath.run.batch.folder import publishing
from truepath.run.batch.outputs import Outputs
from truepath.run.batch.plan import Plan
from truepath.run.batch.record import provenance
from truepath.workflow.jobs import save_bundles, saved_results
from truepath.workflow.tracks import Tracks


def read_stage(section: Mapping[str, Any], plan_file: Path, jobs: Path, fits: Path) -> str:
    tracks = Tracks.of(section)
    plan = Plan.of(tracks.files(), tracks.settings, tracks.reading)
    places = save_bundles(plan.jobs(), jobs, fits)
    plan_file.write_bytes(pickle.dumps((plan, provenance(plan), places)))
    return plan.reading.account()


def gather_stage(plan_file: Path, fits: Path, folder: Path) -> str:
    """Publish the tables, and forget the fits that they no longer use."""
    plan, facts, places = pickle.loads(plan_file.read_bytes())
    outputs = Outputs(plan, saved_results([fits / place for place in places]))
    if not outputs.fitted:
        raise InputError(account(outputs))
    with publishing(folder, plan.settings.outputs(), plan.inputs, facts) as draft:
        outputs.write(draft.files)
    used = {fits / each for place in places for each in (place, place.parent)}
    for stale in {*fits.glob("*/"), *fits.glob("*/*/")} - used:
        shutil.rmtree(stale, ignore_errors=True)
    return account(outputs)
