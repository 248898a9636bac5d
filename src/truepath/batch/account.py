"""What a run did, in a few lines for the terminal."""

from collections.abc import Iterator

from truepath.batch.outputs import Outputs
from truepath.report.numbers import counted
from truepath.report.summary import MOST_SHOWN, aligned, movement_table, printable

_MOST_LISTED = 10


def account(outputs: Outputs) -> str:
    return "\n".join(_lines(outputs))


def _lines(outputs: Outputs) -> Iterator[str]:
    animals, plan = outputs.animals, outputs.plan
    everyone = counted(len(animals), "animal")
    yield f"Fitted {len(outputs.fitted):,} of {everyone} with the {plan.settings.model} model."
    yield from _movement(outputs)
    noted = animals[animals["message"] != ""].sort_values("status", key=lambda s: s == "ok", kind="stable")
    # A message that many animals share is said once.
    groups = list(noted.groupby(["status", "message"], sort=False)["id"])
    for (status, message), alike in groups[:_MOST_LISTED]:
        yield f"  {_names(list(alike))}{'' if status == 'ok' else f' ({status})'}: {message}"
    if len(groups) > _MOST_LISTED:
        yield f"  animals.csv has {len(groups) - _MOST_LISTED:,} more messages."
    for reason, count in outputs.left_out().items():
        yield f"Left out of the fit: {counted(count, 'fix', 'fixes')} ({reason})."
    if plan.asked:
        if zone := plan.reading_options.get("time_zone"):
            yield f"Times asked for that state no zone were taken as {zone}, like those of the fixes."
        for reason, ids in plan.asked.unanswered(animals).items():
            whose = _names(list(ids.unique()))
            yield f"No position for {len(ids):,} of the times asked for: {reason} ({whose})."


def _movement(outputs: Outputs) -> list[str]:
    if not (shown := outputs.fitted[:MOST_SHOWN]):
        return []
    lines = aligned(movement_table((each.summary for each in shown), *shown[0].units))
    more = len(outputs.fitted) - len(shown)
    return [*lines, f"  Ranges are 95% intervals.{f' animals.csv has {more:,} more animals.' * bool(more)}"]


def _names(ids: list[str]) -> str:
    shown = map(printable, ids[:3])
    return ", ".join(shown) + (f" and {len(ids) - 3:,} more" if len(ids) > 3 else "")
