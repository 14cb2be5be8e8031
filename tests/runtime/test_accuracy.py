"""Floors that a release of weights must hold. Each lies about two points under its model's F1."""
