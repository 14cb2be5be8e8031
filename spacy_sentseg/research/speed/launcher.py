"""Run a command on a number of cores, and print its time, peak memory and output as JSON.

This runs as a script in a bare interpreter, since a child's peak memory starts from its parent's.
"""

import json
import os
import resource
import subprocess
import sys
import time


def main(cores: int, output: str, command: list[str]) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])
    stdout = subprocess.PIPE if output == "keep" else subprocess.DEVNULL
    started = time.perf_counter()
    done = subprocess.run(command, stdout=stdout, text=True)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    peak_mb = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(json.dumps({"seconds": seconds, "peak_mb": peak_mb, "output": done.stdout}))
    sys.exit(done.returncode)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3:])
