"""Unlabelled text, one document a line."""

from collections.abc import Iterator
from pathlib import Path

from ..files import InputError, plain_name, read_lines, read_records
from .blocks import source_name
from .passage import Passage

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def is_json(path: Path) -> bool:
    return plain_name(path).suffix.lower() in JSON_SUFFIXES


def _texts(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    if is_json(path):
        for number, _, record in read_records(path, encoding):
            if not isinstance(record.get("text"), str):
                raise InputError.at(path, number, 'the record needs a "text" that is a string')
            yield number, record["text"]
    else:
        yield from ((n, line.strip()) for n, line in read_lines(path, encoding) if line.strip())


def read_raw_file(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    for number, text in _texts(path, encoding):
        yield Passage(text, partial=True, source=source_name(path, number))
