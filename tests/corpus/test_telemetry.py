"""The libraries that run the models report to nobody."""

import os
import subprocess
import sys

import pytest


@pytest.mark.parametrize("library", ["onnxruntime", "rapidocr.inference_engine.onnxruntime"])
def test_onnx_runtime_makes_no_device_id_and_queues_no_event(library, tmp_path):
    home = tmp_path / "user"
    home.mkdir()
    plain = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    script = f"import corpus, os; assert os.environ['ORT_DISABLE_TELEMETRY']; import {library}"
    folders = {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    subprocess.run([sys.executable, "-c", script], env=plain | folders, check=True)
    assert list(home.iterdir()) == []
