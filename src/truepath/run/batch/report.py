"""The report of a whole run, from what its jobs left behind."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import pandas as pd

from truepath.arrays import Columns
from truepath.outputs.plot_data import Sketch
from truepath.outputs.report.page import Contents, write_report
from truepath.run.batch.outputs import Outputs
from truepath.run.batch.record import provenance


def report_run(outputs: Outputs, path: Path) -> None:
    reading = outputs.plan.reading
    unread = reading.rows.loc[~reading.rows["used"], "reason"].value_counts()
    left_out = Counter({str(reason): count for reason, count in unread.items()}) + Counter(outputs.left_out())
    parameters = pd.concat(outputs.table("parameters"))
    facts = provenance(outputs.plan)
    write_report(
        Contents(outputs.animals, parameters, _drawn(outputs), facts, reading.account(), left_out), path
    )


def _drawn(outputs: Outputs) -> Iterator[tuple[Sketch, Columns]]:
    for result in outputs.fitted:
        fields, checks = result.spools["sketch"]
        yield Sketch(**cast(Any, fields)), checks
