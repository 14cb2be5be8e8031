"""`sentseg split`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from ..files import STANDARD_STREAM, Progress, write_lines
from ..runtime.span import Span
from .options import (
    AbbreviationsOption,
    EncodingOption,
    ModelOption,
    NewlinesOption,
    OutputOption,
    ThresholdOption,
    existing_files,
    make_segmenter,
)
from .progress import reading_progress
from .split_input import Record, check_name, open_records, read_prose
from .split_output import (
    OutputFormat,
    Pieces,
    SplitRecords,
    format_like,
    format_named_by,
    prose_lines,
    record_lines,
)

if TYPE_CHECKING:
    from ..runtime.segmenter import Segmenter

_HELD_SIZE = 1 << 20
"""For each job, the characters of whole records that are held while their texts are split."""
_RECORD_OVERHEAD = 200


def _split_text(
    segmenter: "Segmenter", fragments: Iterable[str], max_length: int | None, pack: bool
) -> Pieces:
    if max_length is None:
        return segmenter.read(fragments)
    return segmenter.read_chunks(fragments, max_length=max_length, pack=pack)


def _batches(records: Iterable[Record], limit: int) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        if (size := size + record.size + _RECORD_OVERHEAD) >= limit:
            yield batch
            batch, size = [], 0
    yield batch


def _split_records(
    segmenter: "Segmenter", records: Iterable[Record], max_length: int | None, pack: bool
) -> SplitRecords:
    for batch in _batches(records, _HELD_SIZE * segmenter.threads):
        texts = [record.text or "" for record in batch]
        found: Iterable[Sequence[Span]] = (
            segmenter.spans_many(texts)
            if max_length is None
            else segmenter.chunk_spans_many(texts, max_length, pack=pack)
        )
        for record, text, spans in zip(batch, texts, found, strict=True):
            yield record, [(span, text[span.start : span.end]) for span in spans]


def split(
    files: Annotated[
        list[Path] | None,
        Argument(
            callback=existing_files,
            help="Text, JSON Lines, CSV or TSV, gzipped if .gz. Default: standard input.",
        ),
    ] = None,
    output: OutputOption = STANDARD_STREAM,
    format: Annotated[
        OutputFormat | None,
        Option(help="Of the output. Default: by its suffix, else lines, or with --field as read."),
    ] = None,
    model: ModelOption = "fast",
    threshold: ThresholdOption = None,
    newlines: NewlinesOption = None,
    abbreviations: AbbreviationsOption = None,
    encoding: EncodingOption = "utf-8",
    field: Annotated[
        str | None,
        Option(help="Split this column of CSV or TSV, or field of JSON Lines, and keep the rest."),
    ] = None,
    output_field: Annotated[
        str, Option(help="With --field, the column or field to add.")
    ] = "sentences",
    max_length: Annotated[
        int | None, Option(min=1, help="Pack sentences into chunks of at most so many characters.")
    ] = None,
    pack: Annotated[
        bool, Option(help="With --max-length, whether a chunk may hold several sentences.")
    ] = True,
    jobs: Annotated[int, Option("--jobs", "-j", min=1, help="How many cores to use.")] = 1,
) -> None:
    """Split text into sentences, and print one a line."""
    if not pack and max_length is None:
        raise BadParameter("it needs --max-length", param_hint="--no-pack")
    paths = files or [STANDARD_STREAM]
    for path in paths:
        check_name(path, field)
    chosen, for_excel = format or format_named_by(output), output != STANDARD_STREAM
    segmenter = make_segmenter(model, threshold, newlines, abbreviations, threads=jobs)

    def from_prose(progress: Progress | None) -> Iterator[str]:
        texts = (
            (path, _split_text(segmenter, read_prose(path, encoding, progress), max_length, pack))
            for path in paths
        )
        return prose_lines(
            texts,
            chosen or OutputFormat.lines,
            named=len(paths) > 1,
            chunked=max_length is not None,
            for_excel=for_excel,
        )

    def from_records(field: str, progress: Progress | None) -> Iterator[str]:
        opened = (open_records(path, field, encoding, progress) for path in paths)
        first = next(opened)
        records = (record for file in chain([first], opened) for record in file.records)
        results = _split_records(segmenter, records, max_length, pack)
        written = chosen or format_like(first.sheet)
        return record_lines(results, written, first.sheet, output_field, for_excel=for_excel)

    with reading_progress(paths, output) as progress:
        lines = from_prose(progress) if field is None else from_records(field, progress)
        write_lines(lines, output)
