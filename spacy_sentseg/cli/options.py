"""The options that several commands share."""

import errno
import os
import stat
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..corpora import FORMATS
from ..files import JSON_SUFFIXES, STANDARD_STREAM, plain_suffix

if TYPE_CHECKING:
    from ..runtime.segmenter import Segmenter


class Newlines(Enum):
    auto = "auto"
    split = "split"
    ignore = "ignore"


ModelOption = Annotated[
    str, Option("--model", "-m", help="fast, accurate, a model file or a saved pipeline.")
]
ThresholdOption = Annotated[
    float | None,
    Option(help="Cut from this probability up; lower gives clauses. Default: the model's own."),
]
NewlinesOption = Annotated[
    Newlines | None,
    Option(
        help="auto cuts at blank lines and between items, but not at wrapped lines."
        " Default: a saved pipeline's own, or else auto."
    ),
]
AbbreviationsOption = Annotated[
    list[str] | None,
    Option(
        "--abbreviation",
        "--abbreviations",
        help="A word whose full stop ends no sentence. Repeat it, or put commas between several.",
    ),
]
EncodingOption = Annotated[str, Option(help="Of the input, such as tis-620, cp874 or utf-16.")]
CorpusFormatOption = Annotated[
    str | None, Option(help=f"Of the input: {', '.join(FORMATS)}. Default: by the suffix.")
]
OutputOption = Annotated[
    Path,
    Option("--output", "-o", readable=False, help="A file, gzipped if .gz; - is standard output."),
]
JsonOption = Annotated[bool, Option("--json", help="Write JSON, not a table.")]


def existing_files(paths: list[Path] | None) -> list[Path] | None:
    """An argument's callback, so that a mistyped name fails before any file is read."""
    for path in paths or ():
        if path != STANDARD_STREAM and stat.S_ISDIR(path.stat().st_mode):
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    return paths


def wants_json(json: bool, output: Path) -> bool:
    return json or plain_suffix(output) in JSON_SUFFIXES


def make_segmenter(
    model: str,
    threshold: float | None,
    newlines: Newlines | None,
    abbreviations: list[str] | None,
    *,
    threads: int = 1,
) -> "Segmenter":
    """An option that was not given leaves the setting of a saved pipeline as it is."""
    from ..runtime.segmenter import Segmenter

    words = [word.strip() for given in abbreviations or () for word in given.split(",")]
    return Segmenter(
        model,
        threshold=threshold,
        newlines=newlines.value if newlines else None,
        threads=threads,
        abbreviations=list(filter(None, words)) or None,
    )
