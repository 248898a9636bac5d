"""Web map tiles, which a report asks for only if its maker names a server. Nothing here imports numpy."""

import re

from truepath.errors import InputError

_ADDRESS = re.compile(r"(https?://[\w.-]+(?::\d+)?)/\S*", re.ASCII)


def origin_of(tiles: str) -> str:
    """The one server that the page may call."""
    found = _ADDRESS.fullmatch(tiles)
    if not found or not all(part in tiles.lower() for part in ("{x}", "{y}", "{z}")):
        raise InputError(
            f"{tiles!r} is not an address of map tiles. Give one like https://HOST/{{z}}/{{x}}/{{y}}.png."
        )
    return found[1]
