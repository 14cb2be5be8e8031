"""`sentseg render`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora import corpus_files, read
from ..files import STANDARD_STREAM, InputError, read_fragments, write_lines
from .options import (
    AbbreviationsOption,
    CorpusFormatOption,
    EncodingOption,
    ModelOption,
    NewlinesOption,
    OutputOption,
    ThresholdOption,
    make_segmenter,
)


def render(
    paths: Annotated[
        list[Path] | None, Argument(help="Text files. Default: standard input.")
    ] = None,
    gold: Annotated[
        bool, Option("--gold", help="The files hold gold sentences: show misses and false cuts.")
    ] = False,
    format: CorpusFormatOption = None,
    model: ModelOption = "fast",
    threshold: ThresholdOption = None,
    newlines: NewlinesOption = None,
    abbreviations: AbbreviationsOption = None,
    encoding: EncodingOption = "utf-8",
    output: OutputOption = STANDARD_STREAM,
) -> None:
    """Write an HTML page that shows the sentences and each boundary's confidence."""
    from ..render import ShownText, render_documents

    if format and not gold:
        raise ValueError("--format is the format of gold files, so it needs --gold")
    if gold and not paths:
        raise ValueError("--gold needs a file or a folder of gold sentences")
    files = paths or [STANDARD_STREAM]
    if gold:
        files = [file for path in files for file in corpus_files(path, format)[0]]

    def documents() -> Iterator[ShownText]:
        for file in files:
            if not gold:
                title = str(file) if len(files) > 1 else ""
                yield ShownText("".join(read_fragments(file, encoding)), title=title)
                continue
            for passage in read(file, format, encoding):
                if passage.partial:
                    raise InputError.at(file, None, "it is only partly labelled, so it is not gold")
                yield ShownText(passage.text, passage.boundaries, passage.source)

    segmenter = make_segmenter(model, threshold, newlines, abbreviations)
    write_lines([render_documents(documents(), segmenter).html], output)
