"""JSON Lines, the one format that holds everything in a `Passage`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..files import InputError, read_records, to_json, write_lines
from .offsets import inner_starts, starts_of
from .passage import Passage, Word, source_name

_KINDS = {str: "a string", list: "a list", bool: "true or false"}
_LABEL_KEYS = ("text", "sentences", "starts", "partial", "words")


def other_fields(record: dict[str, Any], *but: str) -> dict[str, Any]:
    return {key: value for key, value in record.items() if key not in (*_LABEL_KEYS, *but)}


def _field(record: dict[str, Any], key: str, kind: type, default: Any = None) -> Any:
    value = default if record.get(key) is None else record[key]
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" must be {_KINDS[kind]}')
    return value


def _start(item: object, length: int) -> tuple[int, float]:
    offset, p = item if isinstance(item, list) and len(item) == 2 else (item, 1.0)
    if type(offset) is not int or not 0 <= offset <= length:
        raise ValueError(f'"starts" holds {item!r:.40}, but offsets run from 0 to {length}')
    if type(p) not in (int, float) or not 0 <= p <= 1:
        raise ValueError(f'"starts" holds {item!r:.40}, but probabilities run from 0 to 1')
    return offset, float(p)


def _word(item: object, length: int) -> Word:
    if (
        isinstance(item, list)
        and len(item) >= 2
        and list(map(type, item)) == [int, int, str, str][: len(item)]
        and 0 <= item[0] <= item[1] <= length
    ):
        return Word(*item)
    raise ValueError(f'"words" holds {item!r:.40}, not [start, end, pos, label] inside the text')


def _passage(record: dict[str, Any], source: str) -> Passage:
    soft = False
    if record.get("starts") is not None:
        text, items = _field(record, "text", str), _field(record, "starts", list)
        passage = Passage(text, inner_starts(text, [_start(item, len(text)) for item in items]))
        soft = any(isinstance(item, list) for item in items)
    elif "sentences" in record:
        sentences = _field(record, "sentences", list)
        if not all(isinstance(sentence, str) for sentence in sentences):
            raise ValueError('"sentences" must hold only strings')
        if record.get("text") is None:
            passage = Passage.from_sentences(sentences)
        else:
            text = _field(record, "text", str)
            try:
                passage = Passage(text, starts_of(text, sentences))
            except ValueError as error:
                raise ValueError(f'"sentences" do not make up "text": {error}') from None
    else:
        raise ValueError(
            'the record needs "sentences", or "text" and "starts"; unlabelled text is --format raw'
        )
    return replace(
        passage,
        partial=_field(record, "partial", bool, soft),
        words=tuple(_word(item, len(passage.text)) for item in _field(record, "words", list, [])),
        source=_field(record, "source", str, source),
        extra=other_fields(record, "source"),
    )


def read_jsonl(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    for number, _, record in read_records(path, encoding):
        try:
            passage = _passage(record, source_name(path, number))
        except ValueError as error:
            raise InputError.at(path, number, error) from None
        yield passage


def _record(passage: Passage) -> dict[str, Any]:
    record = {
        "source": passage.source,
        "text": passage.text,
        "starts": [[int(offset), float(p)] for offset, p in sorted(passage.starts.items())],
        "partial": passage.partial,
    }
    return {**record, **({"words": passage.words} if passage.words else {}), **passage.extra}


def write_jsonl(passages: Iterable[Passage], path: str | Path) -> None:
    """Write atomically, with gzip if the name ends in `.gz`."""
    write_lines((to_json(_record(passage)) for passage in passages), Path(path))
