"""The limits on questions about pairs, whose cost grows as the square of the animals."""

from truepath.errors import InputError
from truepath.limits import MAX_NEAR_PAIRS, MAX_PAIRED_ANIMALS

_REMEDY = "Run fewer animals at a time, such as those of one season."


def check_pairs(animals: int) -> None:
    if animals > MAX_PAIRED_ANIMALS:
        raise InputError(
            f"That would compare each two of {animals:,} animals, and the limit is {MAX_PAIRED_ANIMALS:,}. "
            f"{_REMEDY}"
        )


def check_near_pairs(pairs: int) -> None:
    if pairs > MAX_NEAR_PAIRS:
        raise InputError(
            f"Over {MAX_NEAR_PAIRS:,} pairs of animals come near each other, which is the limit. {_REMEDY}"
        )
