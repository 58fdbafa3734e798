"""Open an ONNX model. The runtime is imported late, since most commands never need it."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any


def open_session(path: Path) -> Any:
    """Return a session that uses one thread, which suits short texts and survives a fork."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # An arena would keep the memory of its largest run for good, for each model.
    options.enable_cpu_mem_arena = False
    # On a CPU a fused addition and layer norm is several times slower than its two parts.
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


@cache
def pool() -> ThreadPoolExecutor:
    """Return a thread for each core. Models release the GIL, so they run side by side."""
    # Unlike the standard library, joblib also counts a container's CPU quota.
    from joblib import cpu_count

    # These threads need the GIL between runs, and by default would wait longer than a run takes.
    sys.setswitchinterval(0.0002)
    return ThreadPoolExecutor(cpu_count(), thread_name_prefix="model")
