"""What a file's name says."""

from pathlib import Path

STANDARD_STREAM = Path("-")
"""Stands for standard input where a file is read, and standard output where one is written."""

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
SHEET_SUFFIXES = (".csv", ".tsv")


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def plain_name(path: Path) -> Path:
    """The file's name without its folder or `.gz`."""
    return Path(path.stem if is_gzip(path) else path.name)


def plain_suffix(path: Path) -> str:
    """In lower case, and before any `.gz`."""
    return plain_name(path).suffix.lower()
