"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .input_error import InputError
from .reading import NumberedLines, Progress, read_lines

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def parse_records(path: Path, lines: NumberedLines) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """The number, text and object of each line that is not blank."""
    for number, line in lines:
        if not (line := line.strip()):
            continue
        hint = ". Turn a JSON array into lines with: jq -c '.[]'" if line[0] == "[" else ""
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            detail = error.msg if isinstance(error, json.JSONDecodeError) else error
            cause = f"not JSON ({detail}); each line must hold one whole object{hint}"
            raise InputError.at(path, number, cause) from None
        if not isinstance(record, dict):
            raise InputError.at(path, number, f"each line must hold one JSON object{hint}")
        yield number, line, record


def read_records(
    path: Path, encoding: str = "utf-8", progress: Progress | None = None
) -> Iterator[tuple[int, str, dict[str, Any]]]:
    return parse_records(path, read_lines(path, encoding, progress))


def to_json(value: object) -> str:
    """One line of readable JSON, even to a reader that ends lines at U+2028 and the like."""
    text = _ENCODER.encode(value)
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
