"""Run the jobs of the plan, each in a fresh process."""

import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ...files import write_lines
from .plan import COMMAND, CRFCUT_COMMAND, DEFAULT_SIZE, ROWS, Job
from .texts import draw

_COMMAND_RUNS = 3
_CRFCUT_SCRIPT = (
    "import sys; from pythainlp.tokenize import sent_tokenize; "
    "print(*sent_tokenize(open(sys.argv[1], encoding='utf-8').read()), sep='\\n')"
)
_MODULES = {"XLM-R float32": ["torch", "onnx"]}


@dataclass(frozen=True)
class Timing:
    """`ratio` is this throughput over that of `against`. The latencies are those of one call."""

    row: str
    interface: str
    text: str
    characters: int
    characters_per_second: float
    median_ms: float | None
    p99_ms: float | None
    peak_mb: float
    against: str | None = None
    ratio: float | None = None


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    libraries = ", ".join(f"{n} {version(n)}" for n in ("onnxruntime", "spacy", "pythainlp"))
    processor = name[1] if name else platform.machine()
    return f"{processor}, {platform.system()}, Python {platform.python_version()}, {libraries}"


def _launch(job: Job, arguments: Sequence[object], *, keep_output: bool) -> dict[str, Any]:
    launcher = [sys.executable, "-I", "-S", Path(__file__).with_name("launcher.py")]
    command = [*launcher, job.cores, "keep" if keep_output else "drop", sys.executable, *arguments]
    environment = os.environ | {"OMP_NUM_THREADS": str(job.cores)}
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise ChildProcessError(f"{job.label} failed on {job.text}: {cause}")
    return json.loads(done.stdout)


def _measure(row: str, job: Job, texts: list[str], model: str, size: int, file: Path) -> Timing:
    if job.interface in (COMMAND, CRFCUT_COMMAND):
        write_lines(texts, file)
        ours = ["-m", "spacy_sentseg.cli", "split", "--model", model, "--jobs", job.cores]
        arguments = [*(ours if job.interface == COMMAND else ["-c", _CRFCUT_SCRIPT]), file]
        runs = [_launch(job, arguments, keep_output=False) for _ in range(_COMMAND_RUNS)]
        passes = calls = [usage["seconds"] for usage in runs]
    else:
        settings = {"interface": job.interface, "model": model, "cores": job.cores}
        min_seconds = size / DEFAULT_SIZE
        file.write_text(json.dumps({**settings, "texts": texts, "min_seconds": min_seconds}))
        runs = [_launch(job, ["-m", f"{__package__}.worker", file], keep_output=True)]
        times = json.loads(runs[0]["output"].splitlines()[-1])
        passes, calls = times["passes"], times["calls"]
    characters = sum(map(len, texts))
    return Timing(
        row,
        job.label,
        job.text,
        characters,
        characters_per_second=characters / median(passes),
        median_ms=1000 * median(calls) if calls else None,
        p99_ms=1000 * float(np.percentile(calls, 99)) if len(calls) >= 100 else None,
        peak_mb=max(usage["peak_mb"] for usage in runs),
    )


def run(
    files: Sequence[Path],
    rows: Sequence[str],
    *,
    size: int = DEFAULT_SIZE,
    model: str = "fast",
    accurate_model: str = "accurate",
    encoding: str = "utf-8",
    announce: Callable[[Job], None] = lambda job: None,
) -> list[Timing]:
    """The results of the rows' jobs. A peer is listed before the first job compared with it."""
    if unknown := [row for row in rows if row not in ROWS]:
        raise ValueError(f"--row must be one of {', '.join(ROWS)}, not {unknown[0]!r}")
    plan = [(row, job, peer) for row in dict.fromkeys(rows) for job, peer in ROWS[row]]
    jobs = [job for _, *pair in plan for job in pair]
    for module in (name for job in jobs for name in _MODULES.get(job.interface, ())):
        if find_spec(module) is None:
            raise ModuleNotFoundError(f"No module named {module!r}", name=module)
    texts = {name: draw(files, encoding, name, size) for name in {job.text for job in jobs}}

    measured: dict[Job, Timing] = {}
    results = []
    with TemporaryDirectory() as folder:
        for row, job, peer in plan:
            for new in (j for j in (peer, job) if j not in measured):
                announce(new)
                name = accurate_model if new.interface == "accurate" else model
                measured[new] = _measure(row, new, texts[new.text], name, size, Path(folder, "in"))
                if new == peer:
                    results.append(measured[peer])
            ratio = measured[job].characters_per_second / measured[peer].characters_per_second
            against = peer.text if peer.label == job.label else peer.label
            results.append(replace(measured[job], row=row, against=against, ratio=ratio))
    return results
