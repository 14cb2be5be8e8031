"""Serving: model files, ONNX Runtime, decoding. Needs neither torch nor spaCy."""

import os

# ONNX Runtime otherwise stores a device id and reports to Microsoft. It reads this as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
