"""One small adapter for each outside tool. Each needs its own extra."""
