"""`sentseg convert`."""

from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora import read, write_jsonl
from ..corpora.docbin import write_docbin
from ..corpora.formats import implied_format
from ..corpora.sentence_lines import write_sentence_lines
from ..files import STANDARD_STREAM, plain_suffix
from .options import CorpusFormatOption, EncodingOption, OutputOption

_WRITERS = {"jsonl": write_jsonl, "lines": write_sentence_lines, "docbin": write_docbin}


class Target(StrEnum):
    jsonl = "jsonl"
    lines = "lines"
    docbin = "docbin"


def convert(
    paths: Annotated[list[Path], Argument(help="Corpus files, or folders of them.")],
    output: OutputOption = STANDARD_STREAM,
    format: CorpusFormatOption = None,
    to: Annotated[
        Target | None, Option(help="The output's format. Default: by its suffix, or else jsonl.")
    ] = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Convert corpora to JSON Lines, one sentence a line, or spaCy's DocBin."""
    target = to or implied_format(output) or ("csv" if plain_suffix(output) == ".csv" else "jsonl")
    if target not in _WRITERS:
        raise ValueError(f"{output}: {target} cannot be written; give --to ({', '.join(Target)})")
    corpora = [read(path, format, encoding) for path in paths]
    _WRITERS[target](chain.from_iterable(corpora), output)
