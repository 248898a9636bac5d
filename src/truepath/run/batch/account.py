"""What a run did, in a few lines for the terminal."""

from collections.abc import Iterator

from truepath.outputs.report.numbers import counted
from truepath.outputs.report.summary import MOST_SHOWN, aligned, by_message, movement_table
from truepath.run.batch.outputs import Outputs
from truepath.wording import some_of

_MOST_LISTED, _MOST_NAMED = 10, 3


def account(outputs: Outputs) -> str:
    return "\n".join(_lines(outputs))


def _lines(outputs: Outputs) -> Iterator[str]:
    animals, plan = outputs.animals, outputs.plan
    everyone = counted(len(animals), "animal")
    yield f"Fitted {len(outputs.fitted):,} of {everyone} with the {plan.settings.model} model."
    yield from _movement(outputs)
    groups = by_message(animals.to_dict("records"))
    for alike in groups[:_MOST_LISTED]:
        whose, status = some_of([row["id"] for row in alike], _MOST_NAMED), alike[0]["status"]
        yield f"  {whose}{'' if status == 'ok' else f' ({status})'}: {alike[0]['message']}"
    if len(groups) > _MOST_LISTED:
        yield f"  animals.csv has {len(groups) - _MOST_LISTED:,} more messages."
    for reason, count in outputs.left_out().items():
        yield f"Left out of the fit: {counted(count, 'fix', 'fixes')} ({reason})."
    if plan.asked:
        if zone := plan.reading_options.get("time_zone"):
            yield f"Times asked for that state no zone were taken as {zone}, like those of the fixes."
        for reason, ids in plan.asked.unanswered(animals).items():
            whose = some_of(list(ids.unique()), _MOST_NAMED)
            yield f"No position for {len(ids):,} of the times asked for: {reason} ({whose})."


def _movement(outputs: Outputs) -> list[str]:
    if not (shown := outputs.fitted[:MOST_SHOWN]):
        return []
    lines = aligned(movement_table((each.summary for each in shown), *shown[0].units))
    more = len(outputs.fitted) - len(shown)
    return [*lines, f"  Ranges are 95% intervals.{f' animals.csv has {more:,} more animals.' * bool(more)}"]
