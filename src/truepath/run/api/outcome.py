"""What came of fitting one animal, whether or not it could be fitted."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from truepath.analysis.metrics.movement import Movement
from truepath.analysis.notes import notes_on
from truepath.inference.fits.base import TrackFit


class Outcome(NamedTuple):
    id: str
    status: Literal["ok", "skipped", "failed"]
    message: str
    rows: slice  # of the table of fixes
    fit: TrackFit | None = None

    def summary(self, movement: Movement | None = None) -> dict[str, Any]:
        """The animal's row in the table of animals."""
        notes = [*notes_on(self.fit), movement.note if movement else ""] if self.fit else [self.message]
        return {
            "id": self.id,
            "status": self.status,
            "message": " ".join(notes).strip(),
            "fixes": len(self.fit.track.time) if self.fit else self.rows.stop - self.rows.start,
            **({name: value.item() for name, value in movement.whole.items()} if movement else {}),
        }


def without_fixes(lost: Mapping[str, str]) -> list[Outcome]:
    """From `Reading.lost_animals`."""
    return [
        Outcome(name, "skipped", f"It has no usable fix: {why}.", slice(0, 0)) for name, why in lost.items()
    ]
