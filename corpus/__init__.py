"""What people wrote, and what it means.

The thread model, the store, the GitHub mirror, import and export, traces, and the reading of
outcomes and answers. Imports no other part of Wengu.
"""

import os

# ONNX Runtime reports to its makers as it loads, before any call could turn that off. Every other
# part of Wengu imports this package first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
