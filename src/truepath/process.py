"""Settings for a process that truepath started for itself. The libraries read them as they load."""

import atexit
import gc
import os


def prepare_process() -> None:
    # The cores go to animals. Threads within a sum would also make its last digits depend on their number.
    for library in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ.setdefault(f"{library}_THREADS", "1")
    # Arrow's own allocator would keep the memory that reading took, where the fit cannot use it.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Looking for garbage as the libraries load, and again at exit, would take a quarter of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
