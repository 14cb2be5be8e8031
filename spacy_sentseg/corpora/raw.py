"""Unlabelled text, one document a line."""

from collections.abc import Iterator
from pathlib import Path

from ..files import (
    JSON_SUFFIXES,
    SHEET_SUFFIXES,
    InputError,
    plain_suffix,
    read_lines,
    read_records,
)
from .jsonl import other_fields
from .passage import Passage, source_name


def read_raw_file(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    if plain_suffix(path) in SHEET_SUFFIXES:
        cause = "a spreadsheet's rows are not raw text; save its text column as .txt or JSON Lines"
        raise InputError.at(path, None, cause)
    if plain_suffix(path) in JSON_SUFFIXES:
        for number, _, record in read_records(path, encoding):
            if not isinstance(record.get("text"), str):
                raise InputError.at(path, number, 'the record needs a "text" that is a string')
            source = source_name(path, number)
            yield Passage(record["text"], partial=True, source=source, extra=other_fields(record))
    else:
        for number, line in read_lines(path, encoding):
            if text := line.strip():
                yield Passage(text, partial=True, source=source_name(path, number))
