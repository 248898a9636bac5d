"""Vendors' text reports, which have no header that fits their rows. A new one is an entry in the table."""

import re

import numpy as np
import pyarrow as pa

from truepath import limits
from truepath.reading.formats.sources import check_size
from truepath.reading.options import ReadOptions
from truepath.reading.table import Table

_PATHTRACK = "day month year hour minute second second_of_day satellites lat lon"


def _cells(headers: str) -> str:
    return "^" + ",".join(rf"(?P<{header}>[^,\n]*)" for header in headers.split())


# What gives each report away in its first lines, and a record, whose groups are named as columns are.
# A match that holds a tag and nothing else is a heading, which names the tag of the records below it.
_REPORTS = {
    "PathTrack Archival Tracking": r"(?=\d)" + _cells(_PATHTRACK),
    # Lotek's Argos-GPS Data Processor
    r"^ *CRC +Date +Time +Latitude +Longitude": r"^ID (?P<tag>\w+):|" + _cells("crc date time lat lon"),
    # Argos PRV/DS: a line for each pass, and below it the messages
    r"^\d{5} +\d{4,7} +\d+ +\d+ +\w+ +[0-3ABZG] +\d{4}-": (
        r"^(?P<program>\d{5}) +(?P<tag>\d{4,7}) +\d+ +\d+ +\w+"
        r"(?: +(?P<lc>\w) +(?P<time>\S+ \S+) +(?P<lat>\S+) +(?P<lon>\S+))?"
    ),
    # Argos DIAG
    r"^ *\d+ +Date : \d\d\.\d\d\.\d\d .* LC : ": (
        r"^ *(?P<tag>\d+) +Date : (?P<date_dd_mm_yyyy>\S+) (?P<time>\S+) +LC : (?P<lc>\w?).*"
        r"(?:\s+Lat1 : +(?P<lat>[^\s?]*)\?* +Lon1 : +(?P<lon>[^\s?]*))?"
    ),
}


def read_report(name: str, data: memoryview, options: ReadOptions) -> Table | None:
    """The records of a report in UTF-8, or None if the text is no known report."""
    head = _lines(data[:2000])
    record = next((record for sign, record in _REPORTS.items() if re.search(sign, head, re.MULTILINE)), None)
    if record is None:
        return None
    check_size(len(data), name, limits.MAX_MARKUP_BYTES)
    text, pattern = _lines(data), re.compile(record, re.MULTILINE)
    rows, lines, heading, line, start = [], [], {}, 1, 0
    for match in pattern.finditer(text):
        line, start = line + text.count("\n", start, match.start()), match.start()
        row = {header: cell for header, cell in match.groupdict().items() if cell is not None}
        if list(row) == ["tag"]:
            heading = row
        else:
            rows.append(heading | row)
            lines.append(line)
    columns = {h: pa.array([row.get(h) for row in rows], pa.string()) for h in pattern.groupindex}
    return Table(name, list(columns), columns, np.array(lines, np.int64), options)


def _lines(data: memoryview) -> str:
    return re.sub(r"\r\n?", "\n", bytes(data).decode("utf-8-sig", errors="replace"))
