"""Each script imports this first, to start quickly, and to end with no traceback on Ctrl-C or bad input."""

import sys
from types import TracebackType

from truepath.errors import InputError
from truepath.process import prepare_process


def _explain(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    if isinstance(error, InputError):
        print(f"Error: {error}", file=sys.stderr)
    elif not isinstance(error, KeyboardInterrupt):
        sys.__excepthook__(kind, error, traceback)


sys.excepthook = _explain
prepare_process()
