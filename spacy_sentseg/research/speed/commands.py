"""The commands that are timed, each with the input file that it reads."""

import csv
import io
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ...files import to_json, write_lines
from .plan import ADAPT, COMMAND, CRFCUT_COMMAND, CSV, JSON_LINES, SUBTITLES, Job

COMMANDS = (COMMAND, CRFCUT_COMMAND, CSV, JSON_LINES, SUBTITLES, ADAPT)

_CRFCUT_SCRIPT = (
    "import sys; from pythainlp.tokenize import sent_tokenize; "
    "print(*sent_tokenize(open(sys.argv[1], encoding='utf-8').read()), sep='\\n')"
)
_CUE_LENGTH, _CUE_MILLISECONDS = 60, 4000
_SENTENCE_LENGTH, _MIN_SENTENCES = 150, 70


def _csv_lines(texts: list[str]) -> list[str]:
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows([("id", "text"), *enumerate(texts)])
    return [table.getvalue().removesuffix("\n")]


def _srt_lines(texts: list[str]) -> list[str]:
    from pysubs2 import SSAEvent, SSAFile

    track = SSAFile()
    for n, cue in enumerate(textwrap.wrap(" ".join(texts), _CUE_LENGTH)):
        track.append(SSAEvent(n * _CUE_MILLISECONDS, (n + 1) * _CUE_MILLISECONDS, cue))
    return [track.to_string("srt")]


def _sentence_lines(texts: list[str]) -> Iterator[str]:
    """Wrapped lines stand in for a user's sentences. Any text gives enough of them to adapt."""
    width = min(_SENTENCE_LENGTH, sum(map(len, texts)) // _MIN_SENTENCES)
    for text in texts:
        yield from (*textwrap.wrap(text, width), "")


def prepare(job: Job, texts: list[str], model: str, folder: Path) -> list[object]:
    """Write the command's input in `folder`, and return its arguments to Python."""

    def saved(name: str, lines: list[str]) -> Path:
        write_lines(lines, folder / name)
        return folder / name

    arguments: list[object]
    if job.interface == CRFCUT_COMMAND:
        return ["-c", _CRFCUT_SCRIPT, saved("in.txt", texts)]
    if job.interface == CSV:
        arguments = ["split", saved("in.csv", _csv_lines(texts)), "--field", "text"]
    elif job.interface == JSON_LINES:
        records = [to_json({"id": n, "text": text}) for n, text in enumerate(texts)]
        arguments = ["split", saved("in.jsonl", records), "--field", "text"]
    elif job.interface == SUBTITLES:
        arguments = ["subtitles", saved("in.srt", _srt_lines(texts))]
    elif job.interface == ADAPT:
        sentences = saved("in.txt", list(_sentence_lines(texts)))
        arguments = ["adapt", sentences, "-o", folder / "adapted.sentseg"]
    else:
        arguments = ["split", saved("in.txt", texts), "--jobs", job.cores]
    return ["-m", "spacy_sentseg.cli", *arguments, "--model", model]
