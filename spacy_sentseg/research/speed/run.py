"""Run the jobs of the plan, each in a fresh process."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from .commands import COMMANDS, prepare
from .plan import DEFAULT_SIZE, MODULES, OUTSIDE_SYSTEMS, ROWS, Job
from .texts import draw

_COMMAND_RUNS = 3
_COMMAND_SECONDS, _INTERFACE_SECONDS = 2.0, 0.5
"""At the default size, a job is not repeated once its passes have taken this long."""


@dataclass(frozen=True)
class Timing:
    """`ratio` is this throughput over that of `against`. The latencies are those of one call.

    `checkout_ratio` is this throughput over that of the same job in the other checkout.
    """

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
    checkout_ratio: float | None = None
    checkout_peak_mb: float | None = None


def _launch(job: Job, arguments: Sequence[object], checkout: Path | None) -> dict[str, Any]:
    launcher = [sys.executable, "-I", "-S", Path(__file__).with_name("launcher.py")]
    output = "drop" if job.interface in COMMANDS else "keep"
    command = [*launcher, job.cores, output, sys.executable, "-P", *arguments]
    package_parent = checkout or Path(__file__).parents[3]
    paths = filter(None, (str(package_parent), os.environ.get("PYTHONPATH")))
    settings = {"OMP_NUM_THREADS": str(job.cores), "PYTHONPATH": os.pathsep.join(paths)}
    done = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, env=os.environ | settings
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise ChildProcessError(f"{job.label} failed on {job.text}: {cause}")
    return json.loads(done.stdout)


def _measure(
    job: Job, texts: list[str], model: str, size: int, checkout: Path | None = None
) -> Timing:
    scale = size / DEFAULT_SIZE
    with TemporaryDirectory() as folder:
        if job.interface in COMMANDS:
            arguments = prepare(job, texts, model, Path(folder))
            runs, passes = [], list[float]()
            while len(passes) < _COMMAND_RUNS and sum(passes) < _COMMAND_SECONDS * scale:
                runs.append(_launch(job, arguments, checkout))
                passes.append(runs[-1]["seconds"])
            calls = passes
        else:
            settings = {"interface": job.interface, "model": model, "cores": job.cores}
            file = Path(folder, "job.json")
            min_seconds = _INTERFACE_SECONDS * scale
            file.write_text(json.dumps({**settings, "texts": texts, "min_seconds": min_seconds}))
            runs = [_launch(job, [Path(__file__).with_name("worker.py"), file], checkout)]
            times = json.loads(runs[0]["output"].splitlines()[-1])
            passes, calls = times["passes"], times["calls"]
    characters = sum(map(len, texts))
    return Timing(
        "",
        job.label,
        job.text,
        characters,
        characters_per_second=characters / median(passes),
        median_ms=1000 * median(calls) if calls else None,
        p99_ms=1000 * float(np.percentile(calls, 99)) if len(calls) >= 100 else None,
        peak_mb=max(usage["peak_mb"] for usage in runs),
    )


def _check_row(row: str, texts: Callable[[str], list[str]]) -> None:
    """Raise if a module or a kind of text that the row needs is missing."""
    if row not in ROWS:
        raise ValueError(f"--row must be one of {', '.join(ROWS)}, not {row!r}")
    for job in (job for pair in ROWS[row] for job in pair):
        for module in MODULES.get(job.interface, ()):
            if find_spec(module) is None:
                raise ModuleNotFoundError(f"No module named {module!r}", name=module)
        texts(job.text)


def _possible_rows(texts: Callable[[str], list[str]], say: Callable[[str], None]) -> list[str]:
    texts("book")  # files that cannot be read, or are too short for any kind of text, are an error
    rows = []
    for row in ROWS:
        try:
            _check_row(row, texts)
            rows.append(row)
        except (ModuleNotFoundError, ValueError) as error:
            say(f"Leaving out the row {row}: {error}")
    return rows


def run(
    files: Sequence[Path],
    rows: Sequence[str] | None = None,
    *,
    size: int = DEFAULT_SIZE,
    model: str = "fast",
    accurate_model: str = "accurate",
    encoding: str = "utf-8",
    checkout: Path | None = None,
    n_rounds: int = 1,
    say: Callable[[str], None] = lambda message: None,
) -> list[Timing]:
    """The results of the rows' jobs. A peer is listed before the first job compared with it.

    With no `rows`, those are timed that the files and the installed modules allow. Each of our
    jobs is timed in `checkout` too, straight after it, if the package there can do the job.
    A shared machine is slow for minutes at a time, so each job keeps its best of `n_rounds`.
    """
    if checkout and not (checkout / "spacy_sentseg" / "__init__.py").is_file():
        raise ValueError(f"{checkout} is not a checkout: it has no package spacy_sentseg")
    texts = cache(partial(draw, files, encoding, size=size))
    for row in rows or ():
        _check_row(row, texts)

    chosen = list(dict.fromkeys(rows or _possible_rows(texts, say)))
    jobs = dict.fromkeys(job for row in chosen for pair in ROWS[row] for job in reversed(pair))
    ours: dict[Job, list[Timing]] = defaultdict(list)
    theirs: dict[Job, list[Timing]] = defaultdict(list)
    for job in [*jobs] * n_rounds:
        say(f"Timing {job.label} on {job.text}")
        name = accurate_model if job.interface == "accurate" else model
        ours[job].append(_measure(job, texts(job.text), name, size))
        if checkout and job.interface not in OUTSIDE_SYSTEMS:
            try:
                theirs[job].append(_measure(job, texts(job.text), name, size, checkout))
            except ChildProcessError as error:
                say(f"Not compared with {checkout}, where {error}")
    return _compared(chosen, {job: _best(ours[job], theirs[job]) for job in jobs})


def _best(ours: Sequence[Timing], theirs: Sequence[Timing]) -> Timing:
    speed = attrgetter("characters_per_second")
    best = max(ours, key=speed)
    if not theirs:
        return best
    other = max(theirs, key=speed)
    return replace(best, checkout_ratio=speed(best) / speed(other), checkout_peak_mb=other.peak_mb)


def _compared(rows: Sequence[str], measured: Mapping[Job, Timing]) -> list[Timing]:
    results, listed = [], set()
    for row in rows:
        for job, peer in ROWS[row]:
            if peer not in listed:
                results.append(replace(measured[peer], row=row))
            listed |= {job, peer}
            ratio = measured[job].characters_per_second / measured[peer].characters_per_second
            against = peer.text if peer.label == job.label else peer.label
            results.append(replace(measured[job], row=row, against=against, ratio=ratio))
    return results
