"""The lines that `sentseg split` prints."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..files import one_line, to_json

if TYPE_CHECKING:
    from ..runtime.segmenter import Span

Pieces = Iterable[tuple["Span", str]]


def plain_lines(pieces: Pieces) -> Iterator[str]:
    return filter(None, (one_line(text) for _, text in pieces))


def _place(span: "Span") -> dict[str, Any]:
    return {"start": span.start, "end": span.end, "probability": round(span.probability, 4)}


def json_lines(pieces: Pieces, extra: dict[str, str]) -> Iterator[str]:
    return (to_json({"text": text, **_place(span), **extra}) for span, text in pieces)


def added_fields(name: str) -> tuple[str, str]:
    return name, f"{name}_spans"


def record_line(line: str, pieces: list[tuple["Span", str]] | None, name: str) -> str:
    """A JSON object with two more fields. Its own are not parsed and rewritten, so none changes."""
    added = dict.fromkeys(added_fields(name))
    if pieces is not None:
        values = [text for _, text in pieces], [_place(span) for span, _ in pieces]
        added = dict(zip(added, values, strict=True))
    return f"{line[:-1]}, {to_json(added)[1:]}"
