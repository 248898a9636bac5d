"""Settings for a process that truepath started for itself. The libraries read them as they load."""

import atexit
import gc
import os

# The cores go to animals and kernels. Threads within a sum would make its last digits depend on their number.
ONE_THREAD = {f"{name}_THREADS": "1" for name in ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM")}


def prepare_process() -> None:
    os.environ.update(ONE_THREAD)
    # Arrow's own allocator would keep the memory that reading took, where the fit cannot use it.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Looking for garbage as the libraries load, and again at exit, would take a quarter of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
