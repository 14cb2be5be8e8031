"""A progress bar that appears only at a terminal, and only once the work proves long."""

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from ..files import STANDARD_STREAM, Progress

QUIET_SECONDS = 1.0


def _show(stack: ExitStack, total: int | None, done: int) -> Progress:
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    return partial(stack.enter_context(bar).advance, bar.add_task("", total=total, completed=done))


@contextmanager
def reading_progress(files: Sequence[Path], output: Path) -> Iterator[Progress | None]:
    """None where a bar would not be seen, or would be drawn over the input or the output."""
    if (
        not sys.stderr.isatty()
        or (output == STANDARD_STREAM and sys.stdout.isatty())
        or (STANDARD_STREAM in files and sys.stdin.isatty())
    ):
        yield None
        return
    total = sum(f.stat().st_size for f in files) if all(f.is_file() for f in files) else None
    started, done = time.monotonic(), 0
    shown: Progress | None = None

    def advance(n_bytes: int) -> None:
        nonlocal done, shown
        done += n_bytes
        if shown:
            shown(n_bytes)
        elif time.monotonic() - started >= QUIET_SECONDS:
            shown = _show(stack, total, done)

    with ExitStack() as stack:
        yield advance


def log_progress() -> None:
    """Show the log of a long training step on standard error."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("spacy_sentseg").setLevel(logging.INFO)
