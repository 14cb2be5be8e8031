"""The systems that the two papers compare. Each has `fit(passages)` and `predict(passages)`."""
