"""CSV and TSV, as Excel saves and opens them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from .input_error import InputError
from .reading import NumberedLines

Rows = Iterator[tuple[int, list[str]]]
"""Each with the number of the line that it starts on."""

_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"
"""For a sheet of one column, in which a comma is text."""
_HEAD_LINES = 50
_LONGEST_CELL = 2**31 - 1
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*[\r\n]*', re.I)
_GAPS = re.compile(r"[\s\u200b-\u200f\ufeff]+")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"\s*(?:-+|[+-][0-9][0-9.,]*(?:[eE][+-]?[0-9]+|%)?)\s*")


class Sheet(NamedTuple):
    header: list[str]
    column: int
    """Of the field that was asked for."""
    delimiter: str
    rows: Rows
    """Those that are not empty, each as wide as the header."""


def _rows(path: Path, lines: NumberedLines, delimiter: str, *, padded: bool = False) -> Rows:
    """`lines` are all of the file's from some line on."""
    first, line = next(lines, (1, ""))
    texts = chain([line], (text for _, text in lines))
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=padded, strict=True)
    number = first
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield number, cells
            number = first + reader.line_num
    except csv.Error:
        cause = 'a cell that opens with " must end with ", and a " inside it must be doubled'
        raise InputError.at(path, number, cause) from None


def _loosely(name: str) -> str:
    return _GAPS.sub("", name).casefold()


def _columns(header: list[str], field: str) -> list[int]:
    """Padding never matters. Case and inner gaps do only where they tell two columns apart."""
    names, field = [name.strip() for name in header], field.strip()
    exact = [n for n, name in enumerate(names) if name == field]
    return exact or [n for n, name in enumerate(names) if _loosely(name) == _loosely(field)]


def _header(rows: Rows, field: str) -> tuple[int, list[str]]:
    """The first row with several cells, since a lone cell above it is a title.

    If that row does not name `field` and the first row does, the sheet has one named column.
    """
    found = []
    with suppress(InputError):  # the wrong delimiter, or a cell that goes on past these lines
        for row in rows:
            found.append(row)
            if sum(bool(cell.strip()) for cell in row[1]) > 1:
                return row if _columns(row[1], field) else found[0]
    return found[0] if found else (1, [])


def read_sheet(path: Path, lines: NumberedLines, field: str) -> Sheet:
    """`lines` have their ends. The delimiter is the one under which the header names `field`."""
    csv.field_size_limit(_LONGEST_CELL)
    head, delimiters = list(islice(lines, _HEAD_LINES)), _DELIMITERS
    if head and (declared := _SEP_LINE.fullmatch(head[0][1])) and declared[1] != '"':
        head, delimiters = head[1:], declared[1]
    readings = [
        (*_header(_rows(path, iter(head), delimiter, padded=True), field), delimiter)
        for delimiter in delimiters
    ]
    # The widest header that names the field; failing that the widest, for the message.
    number, names, delimiter = max(readings, key=lambda r: (bool(_columns(r[1], field)), len(r[1])))
    columns = _columns(names, field)
    if not columns:
        found = ", ".join(name.strip() for name in names) or "nothing"
        cause = f'the header has no "{field}", only {found:.200}'
        raise InputError.at(path, number, f"{cause}; the first row must name the columns")
    if len(columns) > 1:
        cause = f'{len(columns)} columns are named "{field}"; rename all but one'
        raise InputError.at(path, number, cause)
    head = [line for line in head if line[0] >= number]
    padded = head[0][1].count(f"{delimiter} ") >= max(1, len(names) - 1)  # typed as: id, text
    between = delimiter if len(names) > 1 else _NO_DELIMITER
    rows = _rows(path, chain(head, lines), between, padded=padded)
    _, header = next(rows)
    if len(header) != len(names):
        raise InputError.at(path, number, "remove the spaces before the header's quoted names")
    return Sheet(header, columns[0], between, _as_wide(path, rows, len(header)))


def _as_wide(path: Path, rows: Rows, width: int) -> Rows:
    for number, cells in rows:
        if any(map(str.strip, cells[width:])):
            cause = f"the row has {len(cells)} cells, but the header has {width}"
            raise InputError.at(path, number, f'{cause}; put " around a cell with a delimiter')
        yield number, cells[:width] + [""] * (width - len(cells))


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) and not _HARMLESS.fullmatch(cell) else cell


class _Echo:
    """A file for `csv.writer`, which returns what `write` does."""

    def write(self, line: str) -> str:
        return line


def sheet_lines(rows: Iterable[Sequence[str]], delimiter: str) -> Iterator[str]:
    """For `write_lines`. A cell that a spreadsheet would run as a formula gets a ' before it."""
    writer = csv.writer(_Echo(), delimiter=delimiter)
    return (writer.writerow(map(_as_text, row)).removesuffix("\n") for row in rows)
