"""`sentseg split`."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..corpora.raw import is_json
from ..files import (
    STANDARD_STREAM,
    InputError,
    Progress,
    read_fragments,
    read_records,
    refuse_overwrite,
    write_lines,
)
from .options import (
    EncodingOption,
    ModelOption,
    Newlines,
    NewlinesOption,
    OutputOption,
    ThresholdOption,
)
from .progress import reading_progress
from .split_output import Pieces, added_fields, json_lines, plain_lines, record_line

if TYPE_CHECKING:
    from ..runtime.segmenter import Segmenter


class Format(StrEnum):
    lines = "lines"
    jsonl = "jsonl"


def _split_one(segmenter: "Segmenter", fragments: Iterable[str], max_length: int | None) -> Pieces:
    if max_length is None:
        return segmenter.read(fragments)
    return segmenter.read_chunks(fragments, max_length=max_length)


def _split_many(
    segmenter: "Segmenter", texts: Iterable[str], max_length: int | None
) -> Iterator[Pieces]:
    if max_length is not None:
        return (_split_one(segmenter, [text], max_length) for text in texts)
    ahead, behind = tee(texts)
    return (
        [(span, text[span.start : span.end]) for span in spans]
        for spans, text in zip(segmenter.spans_many(ahead), behind, strict=True)
    )


def _records(
    files: list[Path], encoding: str, progress: Progress | None, field: str, added: Iterable[str]
) -> Iterator[tuple[str, str | None]]:
    """Each record as it was written, and the text in its `field`."""
    for path in files:
        for number, line, record in read_records(path, encoding, progress):
            if field not in record:
                cause = f'the record has no "{field}", only {", ".join(record) or "{}"}'
                raise InputError.at(path, number, cause)
            if not isinstance(record[field], str | None):
                raise InputError.at(path, number, f'"{field}" must be a string or null')
            for name in added:
                if name in record:
                    cause = f'the record already has "{name}"; give another --output-field'
                    raise InputError.at(path, number, cause)
            yield line, record[field]


def split(
    files: Annotated[
        list[Path] | None, Argument(help="Text files, gzipped if .gz. Default: standard input.")
    ] = None,
    output: OutputOption = STANDARD_STREAM,
    format: Annotated[
        Format | None,
        Option(help="jsonl has offsets and probabilities. Default: lines, or jsonl with --field."),
    ] = None,
    model: ModelOption = "fast",
    threshold: ThresholdOption = None,
    newlines: NewlinesOption = Newlines.auto,
    encoding: EncodingOption = "utf-8",
    field: Annotated[
        str | None, Option(help="Read JSON Lines, split this field, and keep the others.")
    ] = None,
    output_field: Annotated[
        str, Option(help="With --field, the field to add to each record.")
    ] = "sentences",
    max_length: Annotated[
        int | None, Option(min=1, help="Pack sentences into chunks of at most so many characters.")
    ] = None,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, help="How many cores to use.")] = 1,
) -> None:
    """Split text into sentences, and print one a line."""
    from ..runtime.segmenter import Segmenter

    paths = files or [STANDARD_STREAM]
    refuse_overwrite(output, paths)
    for path in set(paths) - {STANDARD_STREAM}:
        path.stat()  # a mistyped name fails now, not after the files before it
        if field is None and is_json(path):
            raise InputError.at(path, None, "name the field to split, as in --field text")
    segmenter = Segmenter(model, threshold=threshold, newlines=newlines.value, threads=jobs)

    def text_lines(progress: Progress | None) -> Iterator[str]:
        for path in paths:
            pieces = _split_one(segmenter, read_fragments(path, encoding, progress), max_length)
            if format == Format.jsonl:
                yield from json_lines(pieces, {"file": str(path)} if len(paths) > 1 else {})
            else:
                yield from plain_lines(pieces)

    def record_lines(field: str, progress: Progress | None) -> Iterator[str]:
        added = () if format == Format.lines else added_fields(output_field)
        ahead, behind = tee(_records(paths, encoding, progress, field, added))
        results = _split_many(segmenter, (text or "" for _, text in ahead), max_length)
        for pieces, (line, text) in zip(results, behind, strict=True):
            if format == Format.lines:
                yield from plain_lines(pieces)
            else:
                yield record_line(line, None if text is None else list(pieces), output_field)

    with reading_progress(paths, output) as progress:
        lines = text_lines(progress) if field is None else record_lines(field, progress)
        write_lines(lines, output)
