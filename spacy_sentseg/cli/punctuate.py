"""`sentseg punctuate`."""

from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..files import STANDARD_STREAM, Progress, read_lines, write_lines
from .options import EncodingOption, OutputOption, existing_files
from .progress import reading_progress

_LINES_AT_ONCE = 64


def punctuate(
    files: Annotated[
        list[Path] | None,
        Argument(callback=existing_files, help="One transcript a line. Default: standard input."),
    ] = None,
    output: OutputOption = STANDARD_STREAM,
    model: Annotated[
        Path | None, Option("--model", "-m", help="A trained punct_restorer: its folder or file.")
    ] = None,
    pos_model: Annotated[
        str, Option(help="The spaCy pipeline that tags words, for a model that reads POS tags.")
    ] = "en_core_web_sm",
    encoding: EncodingOption = "utf-8",
) -> None:
    """Restore commas, full stops, question marks and capitals in English, line for line."""
    import spacy

    paths = files or [STANDARD_STREAM]
    config = {"pretrained": model and str(model), "pos_model": pos_model}
    restorer: Any = spacy.blank("en").add_pipe("punct_restorer", config=config)
    _ = restorer.engine  # missing weights fail now, before any input is awaited

    def punctuated(progress: Progress | None) -> Iterator[str]:
        lines = (line for path in paths for _, line in read_lines(path, encoding, progress))
        for texts in batched(lines, _LINES_AT_ONCE, strict=False):
            yield from (restored.text for restored in restorer.punctuate(texts))

    with reading_progress(paths, output) as progress:
        write_lines(punctuated(progress), output)
