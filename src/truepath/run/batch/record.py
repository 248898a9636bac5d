"""run.json: what went into a run and what came out, so that it can be repeated, and its files recognised."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from truepath.run.batch.plan import Plan
from truepath.versions import versions

RECORD = "run.json"
FORMAT = 1


def provenance(plan: Plan) -> dict[str, Any]:
    return {
        "versions": versions(),
        "settings": asdict(plan.settings),
        "reading": dict(plan.reading_options),
        "inputs": {path.as_posix(): checksum(path) for path in plan.inputs if path.is_file()},
    }


def write_record(folder: Path, facts: dict[str, Any]) -> None:
    """Record these facts, and every file in the folder."""
    outputs = {path.name: checksum(path) for path in sorted(folder.iterdir())}
    record = {"program": "truepath", "format": FORMAT, **facts, "outputs": outputs}
    (folder / RECORD).write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="utf-8")


def recorded_outputs(folder: Path) -> dict[str, str] | None:
    """The checksum of each file that an earlier run wrote here, or None if there is no record of ours."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        ours = (record["program"], record["format"]) == ("truepath", FORMAT)
        return dict(record["outputs"]) if ours else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
