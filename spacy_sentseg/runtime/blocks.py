"""Read a text of any length as blocks, in flat memory.

A block ends between paragraphs where it can, so a paragraph is read the same wherever it lies.
A longer paragraph begins a block, and is parted at places that count from its own start.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..layout.verbatim import Verbatim, find_verbatim
from ..text.clean import PARAGRAPH, Newlines, clean

BLOCK_LENGTH = 32_768
CONTEXT = 512
"""Clean characters that are read on each side of a block."""
_UNSETTLED = 4
"""Cleaning may still change this many characters at the end when more text comes."""


class Block(NamedTuple):
    """`text[begin:end]` is the block's own part, and the rest is context."""

    text: str
    begin: int
    end: int
    is_last: bool


def blocks(fragments: Iterable[str], newlines: Newlines = "auto") -> Iterator[Block]:
    """Lengths count clean characters, so neither line endings nor fragmenting move a block."""
    parts: list[str] = []
    size, begin = 0, 0
    wanted = enough = BLOCK_LENGTH + 2 * CONTEXT + _UNSETTLED
    for fragment in chain(_bounded(fragments), [None]):
        if fragment is not None:
            parts.append(fragment)
            size += len(fragment)
        while size >= wanted or (fragment is None and size - begin > BLOCK_LENGTH):
            text = "".join(parts)
            found = _first_block(text, begin, newlines, is_all=fragment is None)
            if found is None:
                parts, wanted = [text], size + size // 2
                break
            block, context = found
            yield block
            parts = [context, text[block.end :]]
            size, begin = len(context) + size - block.end, len(context)
            wanted = enough + enough // 8
    yield Block("".join(parts), begin, size, is_last=True)


def _first_block(
    text: str, begin: int, newlines: Newlines, *, is_all: bool
) -> tuple[Block, str] | None:
    """The block whose own part starts at `begin`, and the next one's context, if there is one."""
    cleaned = clean([text])
    origins = cleaned.origins
    first = max(1, int(origins.searchsorted(begin)))
    limit = first + BLOCK_LENGTH
    if len(origins) <= limit + (1 if is_all else CONTEXT + _UNSETTLED):
        return None

    def origin(position: int) -> int:
        return origins.item(position) if position < len(origins) else len(text)

    spans = []
    breaks = cleaned.line_breaks[: limit + 1] * (newlines != "ignore")
    breaks[: first + 1] = 0
    for span in find_verbatim(text[: origin(limit + CONTEXT)]) if newlines != "ignore" else ():
        # Its closer may lie further on, so the next block is to begin before it.
        is_open = not span.closer and span.start > origin(first)
        spans.append(span)
        breaks[slice(*origins.searchsorted([span.start, len(text) if is_open else span.end]))] = 0
    places = (breaks >= min(max(int(breaks.max()), 1), PARAGRAPH)).nonzero()[0]
    cut = int(places[-1]) + 1 if len(places) else limit
    block = Block(text[: origin(cut + CONTEXT)], begin, origin(cut), is_last=False)
    return block, _context(text, origin(max(cut - CONTEXT, 1)), block.end, spans)


def _context(text: str, start: int, end: int, spans: list[Verbatim]) -> str:
    """The text before a block. If that begins inside code, it is given the opening fence."""
    for span in spans:
        if span.start < start < span.end:
            rest = span.closer + text[span.end : end] if span.end <= end else text[start:end]
            return f"{span.opener[:CONTEXT]}\n{rest}"
    return text[start:end]


def _bounded(fragments: Iterable[str]) -> Iterator[str]:
    step = BLOCK_LENGTH // 8
    for fragment in fragments:
        require_text(fragment)
        for start in range(0, len(fragment), step):
            yield fragment[start : start + step]


def text_blocks(text: str, newlines: Newlines) -> Iterable[Block]:
    require_text(text)
    if len(text) <= BLOCK_LENGTH:
        return [Block(text, 0, len(text), True)]
    return blocks([text], newlines)


def require_text(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
