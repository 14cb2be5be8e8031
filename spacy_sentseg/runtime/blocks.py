"""Read a text of any length as overlapping blocks, in flat memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..text.clean import clean

BLOCK_LENGTH = 32_768
MARGIN = 256
_UNSETTLED = 4
"""Cleaning may still change this many characters at the end when more text comes."""


class Block(NamedTuple):
    """`text[begin:end]` is the block's own part, and the rest is context."""

    text: str
    begin: int
    end: int
    is_last: bool


def blocks(fragments: Iterable[str]) -> Iterator[Block]:
    """Lengths count clean characters, so neither line endings nor fragmenting move a block."""
    parts: list[str] = []
    size, begin, context = 0, 0, 0
    wanted = enough = BLOCK_LENGTH + 2 * MARGIN + _UNSETTLED
    for fragment in chain(_bounded(fragments), [None]):
        if fragment is not None:
            parts.append(fragment)
            size += len(fragment)
        while size >= (enough if fragment is None else wanted):
            text = "".join(parts)
            origins = clean([text]).origins
            if len(origins) < enough:
                parts, wanted = [text], size + size // 2
                break
            cut = context + BLOCK_LENGTH
            start, end, stop = origins[[cut - MARGIN, cut, cut + MARGIN]].tolist()
            yield Block(text[:stop], begin, end, is_last=False)
            parts, size, begin, context = [text[start:]], size - start, end - start, MARGIN
            wanted = enough + enough // 8
    yield Block("".join(parts), begin, size, is_last=True)


def _bounded(fragments: Iterable[str]) -> Iterator[str]:
    step = BLOCK_LENGTH // 8
    for fragment in fragments:
        require_text(fragment)
        for start in range(0, len(fragment), step):
            yield fragment[start : start + step]


def text_blocks(text: str) -> Iterable[Block]:
    require_text(text)
    return [Block(text, 0, len(text), True)] if len(text) <= BLOCK_LENGTH else blocks([text])


def require_text(text: object) -> None:
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
