"""Metrics and reports. The systems under test are passed in."""
