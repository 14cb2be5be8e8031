"""Throughput, latency and peak memory of each interface, beside its peer in the same run."""
