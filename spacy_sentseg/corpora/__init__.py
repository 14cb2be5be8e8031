"""One strict reader for each corpus format, all giving `Passage`."""
