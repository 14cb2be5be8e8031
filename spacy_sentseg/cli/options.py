"""The options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Option

from ..corpora import FORMATS


class Newlines(Enum):
    auto = "auto"
    split = "split"
    ignore = "ignore"


ModelOption = Annotated[str, Option("--model", "-m", help="fast, accurate or a model file.")]
ThresholdOption = Annotated[
    float | None,
    Option(help="Cut from this probability up; lower gives clauses. Default: the model's own."),
]
NewlinesOption = Annotated[
    Newlines, Option(help="auto cuts at blank lines and list items, but not at wrapped lines.")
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
