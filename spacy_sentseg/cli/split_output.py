"""The lines that `sentseg split` prints."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, pairwise, starmap
from pathlib import Path
from typing import Any

from ..files import JSON_SUFFIXES, InputError, one_line, plain_suffix, to_json
from ..files.spreadsheets import Sheet, sheet_lines
from ..runtime.span import ChunkSpan, Span
from .split_input import WORKBOOK_SUFFIXES, Record, field_names

Pieces = Iterable[tuple[Span, str]]
SplitRecords = Iterator[tuple[Record, Pieces]]


class OutputFormat(StrEnum):
    lines = "lines"
    jsonl = "jsonl"
    csv = "csv"
    tsv = "tsv"


_BY_SUFFIX = dict.fromkeys(JSON_SUFFIXES, OutputFormat.jsonl) | {
    ".csv": OutputFormat.csv,
    ".tsv": OutputFormat.tsv,
}


def format_named_by(output: Path) -> OutputFormat | None:
    if plain_suffix(output) in WORKBOOK_SUFFIXES:
        raise InputError.at(output, None, "workbooks cannot be written; Excel opens a .csv")
    return _BY_SUFFIX.get(plain_suffix(output))


def format_like(sheet: Sheet | None) -> OutputFormat:
    """Records are written as they came."""
    if sheet is None:
        return OutputFormat.jsonl
    return OutputFormat.tsv if sheet.delimiter == "\t" else OutputFormat.csv


def _sheet(
    rows: Iterable[list[str]], format: OutputFormat, sheet: Sheet | None, *, for_excel: bool
) -> Iterator[str]:
    """Excel reads UTF-8 only after a byte-order mark, which would be in the way in a pipe."""
    comma = ";" if sheet and sheet.delimiter == ";" else ","
    lines = sheet_lines(rows, "\t" if format == OutputFormat.tsv else comma)
    for index, line in enumerate(lines):
        yield f"\ufeff{line}" if for_excel and not index else line


def _plain_line(span: Span, text: str) -> str:
    """A line break between two sentences of a chunk is no wrap, so it leaves a space."""
    if isinstance(span, ChunkSpan):
        cuts = [at - span.start for at in span.boundaries]
        sentences = (text[a:b] for a, b in pairwise([0, *cuts, len(text)]))
        text = "".join(f"{s.rstrip()} " if s[-1].isspace() else s for s in sentences)
    return one_line(text)


def _plain_lines(pieces: Pieces) -> Iterator[str]:
    return filter(None, starmap(_plain_line, pieces))


def _place(span: Span, *, flat: bool = False) -> dict[str, Any]:
    place = {"start": span.start, "end": span.end, "probability": round(span.probability, 4)}
    if isinstance(span, ChunkSpan):
        return {**place, "headings": span.heading_path if flat else list(span.headings)}
    return place


def prose_lines(
    files: Iterable[tuple[Path, Pieces]],
    format: OutputFormat,
    *,
    named: bool,
    chunked: bool,
    for_excel: bool,
) -> Iterator[str]:
    """A line for each sentence. With `named`, it says which file the sentence is from."""
    if format == OutputFormat.lines:
        return (line for _, pieces in files for line in _plain_lines(pieces))
    flat = format != OutputFormat.jsonl
    objects = (
        {"text": text, **_place(span, flat=flat), **({"file": str(path)} if named else {})}
        for path, pieces in files
        for span, text in pieces
    )
    if format == OutputFormat.jsonl:
        return map(to_json, objects)
    header = ["text", "start", "end", "probability", *["headings"] * chunked, *["file"] * named]
    rows = ([_cell(value) for value in fields.values()] for fields in objects)
    return _sheet(chain([header], rows), format, None, for_excel=for_excel)


def _cell(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else to_json(value)


def _refuse_taken(record: Record, *names: str) -> None:
    for name in names:
        if name in record.fields:
            cause = f'the record already has "{name}"; give another --output-field'
            raise InputError.at(record.path, record.line, cause)


def _json_line(record: Record, pieces: Pieces, name: str) -> str:
    """The object with two more fields. Its own are not parsed and rewritten, so none changes."""
    added = dict.fromkeys((name, f"{name}_spans"))
    _refuse_taken(record, *added)
    if record.text is not None:
        pieces = list(pieces)
        values = [text for _, text in pieces], [_place(span) for span, _ in pieces]
        added = dict(zip(added, values, strict=True))
    return f"{(record.written or to_json(record.fields))[:-1]}, {to_json(added)[1:]}"


def _record_rows(results: SplitRecords, sheet: Sheet | None, name: str) -> Iterator[list[str]]:
    """The columns are those of the first sheet, or else the fields of the first record."""
    columns = None
    if sheet:
        columns = dict.fromkeys(field_names(sheet.header))
        yield [*sheet.header, name]
    for record, pieces in results:
        _refuse_taken(record, name)
        if columns is None:
            columns = dict.fromkeys(record.fields)
            yield [*columns, name]
        if extra := [field for field in record.fields if field not in columns]:
            cause = f'the output has no column for "{extra[0]}"; give --format jsonl'
            raise InputError.at(record.path, record.line, cause)
        yield [*(_cell(record.fields.get(c)) for c in columns), "\n".join(_plain_lines(pieces))]


def record_lines(
    results: SplitRecords, format: OutputFormat, sheet: Sheet | None, name: str, *, for_excel: bool
) -> Iterator[str]:
    """Each record with its sentences added under `name`, or the sentences alone."""
    if format == OutputFormat.lines:
        return (line for _, pieces in results for line in _plain_lines(pieces))
    if format == OutputFormat.jsonl:
        return (_json_line(record, pieces, name) for record, pieces in results)
    return _sheet(_record_rows(results, sheet, name), format, sheet, for_excel=for_excel)
