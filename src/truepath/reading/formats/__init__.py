"""Tables from each kind of file, which is told by its first bytes and not by its name."""

import re

from truepath import limits
from truepath.reading.formats import delimited, frames, gis, gpx, reports, sources
from truepath.reading.table import NoFixesError, Search, Table


def file_tables(name: str, data: memoryview, search: Search) -> list[Table]:
    """The tables in a file: one, or one for each sheet or layer."""
    head = bytes(data[:4000])
    if not head.strip():
        raise NoFixesError(f"{name} is empty. Export it again.")
    if head.startswith(b"PAR1"):
        return [frames.read_parquet(name, data, search)]
    if gis.SIGNATURE.match(head):
        return list(gis.read_layers(name, data, search))
    if sources.is_workbook(name, data):
        return list(frames.read_workbook(name, data, search))
    if re.search(rb"<(\w+:)?gpx[\s>]", head.replace(b"\0", b"")):
        sources.check_size(len(data), name, limits.MAX_MARKUP_BYTES)
        return [gpx.read_gpx(name, bytes(data), search.options)]
    text = delimited.as_utf8(name, data)
    report = reports.read_report(name, text, search.options)
    return [delimited.read_delimited(name, text, search) if report is None else report]
