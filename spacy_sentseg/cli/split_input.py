"""What `sentseg split` reads: prose, or the records of JSON Lines and spreadsheets."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..files import (
    JSON_SUFFIXES,
    SHEET_SUFFIXES,
    InputError,
    NumberedLines,
    Progress,
    parse_records,
    plain_suffix,
    read_fragments,
    read_lines,
)
from ..files.spreadsheets import Sheet, read_sheet

WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods")
_NEEDS_FIELD = "name the field to split, as in --field text"
_OPENS_OBJECT = re.compile(r'\s*\{\s*"[^"\n]*"\s*:')


class Record(NamedTuple):
    path: Path
    line: int
    text: str | None
    fields: dict[str, Any]
    size: int
    """Of the whole record, in characters."""
    written: str = ""
    """A JSON object as the file has it."""


class RecordFile(NamedTuple):
    records: Iterator[Record]
    sheet: Sheet | None = None


def check_name(path: Path, field: str | None) -> None:
    if plain_suffix(path) in WORKBOOK_SUFFIXES:
        raise InputError.at(path, None, "workbooks cannot be read; save the sheet as CSV UTF-8")
    if field is None and plain_suffix(path) in (*JSON_SUFFIXES, *SHEET_SUFFIXES):
        raise InputError.at(path, None, _NEEDS_FIELD)


def _is_json_lines(start: str) -> bool:
    line, ended, _ = start.lstrip().partition("\n")
    if not _OPENS_OBJECT.match(line):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return not ended  # a long record, of which this is only the start
    return True


def read_prose(path: Path, encoding: str, progress: Progress | None) -> Iterator[str]:
    """Standard input and pipes have no suffix to tell JSON Lines by, so their first line does."""
    fragments = read_fragments(path, encoding, progress)
    first = next(fragments, "")
    if not plain_suffix(path) and _is_json_lines(first):
        raise InputError.at(path, None, _NEEDS_FIELD)
    return chain([first], fragments)


def _text_in(record: dict[str, Any], field: str) -> str | None:
    """A key that has dots in it comes before a path of keys and list indices."""
    value: Any = record
    for key in [field] if field in record else field.split("."):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        elif value is not None:
            others = f", only {', '.join(value) or '{}':.200}" if isinstance(value, dict) else ""
            raise ValueError(f'the record has no "{field}"{others}')
    if not isinstance(value, str | None):
        raise ValueError(f'"{field}" must be a string or null')
    return value


def _objects(path: Path, lines: NumberedLines, field: str) -> Iterator[Record]:
    for number, line, fields in parse_records(path, lines):
        try:
            text = _text_in(fields, field)
        except ValueError as error:
            raise InputError.at(path, number, error) from None
        yield Record(path, number, text, fields, len(line), line)


def field_names(header: Sequence[str]) -> list[str]:
    """A name of its own for each column: `note`, `note_2`, and `column_3` where it has none."""
    names: dict[str, None] = {}
    given = {title.strip() for title in header}
    for number, title in enumerate(map(str.strip, header), 1):
        name = title
        while not name or name in names or (name != title and name in given):
            name = f"{name or 'column'}_{number}"
        names[name] = None
    return list(names)


def _rows(path: Path, sheet: Sheet) -> Iterator[Record]:
    names = field_names(sheet.header)
    for number, cells in sheet.rows:
        columns = zip(names, sheet.header, cells, strict=True)
        fields = {name: cell for name, title, cell in columns if title.strip() or cell}
        yield Record(path, number, cells[sheet.column], fields, sum(map(len, cells)) + len(cells))


def open_records(path: Path, field: str, encoding: str, progress: Progress | None) -> RecordFile:
    """Where the suffix does not say which it is, JSON starts with a bracket and a sheet not."""
    lines = read_lines(path, encoding, progress, ends=True)
    first = next((line for line in lines if line[1].strip()), None)
    if first is None:
        return RecordFile(iter(()))
    lines, suffix = chain([first], lines), plain_suffix(path)
    if suffix in JSON_SUFFIXES or (suffix not in SHEET_SUFFIXES and first[1].lstrip()[0] in "{["):
        return RecordFile(_objects(path, lines, field))
    sheet = read_sheet(path, lines, field)
    return RecordFile(_rows(path, sheet), sheet)
