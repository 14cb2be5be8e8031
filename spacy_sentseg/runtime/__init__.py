"""Serving: model files, ONNX Runtime, decoding. Needs neither torch nor spaCy."""
