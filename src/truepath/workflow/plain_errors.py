"""Each script imports this first, so that Ctrl-C or a fault of the input ends it with no traceback."""

import sys
from types import TracebackType

from truepath.errors import InputError


def _explain(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    if isinstance(error, InputError):
        print(f"Error: {error}", file=sys.stderr)
    elif not isinstance(error, KeyboardInterrupt):
        sys.__excepthook__(kind, error, traceback)


sys.excepthook = _explain
