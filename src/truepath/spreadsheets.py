"""Text that stays text in a spreadsheet.

A spreadsheet runs a CSV cell that starts with = + - or @ as a formula, unless an apostrophe leads.
Text that already starts with apostrophes before such a sign gets one more, so the rule can be undone.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc

_SIGN = r"[=+\-@\t\r]"
_NUMBER = r"^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def protect(text: pa.Array) -> pa.Array:
    """Lead with an apostrophe whatever a spreadsheet would run. A signed number is harmless."""
    starts = f"^'*{_SIGN}"
    # A long column holds few distinct texts.
    if not pc.any(pc.match_substring_regex(text.unique(), starts)).as_py():
        return text
    runnable = pc.and_not(pc.match_substring_regex(text, starts), pc.match_substring_regex(text, _NUMBER))
    return pc.if_else(runnable, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def unprotect(texts: list[str]) -> list[str]:
    """Undo `protect`."""
    return [text[1:] if text.startswith("'") and re.match(f"'+{_SIGN}", text) else text for text in texts]
