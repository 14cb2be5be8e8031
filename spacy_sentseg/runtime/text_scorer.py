"""Score any number of texts of any length: in blocks, in batches, and in threads."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..layout.page import Layout
from ..layout.stage import lay_out
from ..text.clean import Newlines
from .blocks import BLOCK_LENGTH, Block, blocks, text_blocks
from .engine import Engine, Scores
from .threads import map_in_threads

_MAX_GROUP = 1024
_GROUP_LENGTH = 3 * BLOCK_LENGTH
"""The more text is scored together, the more windows of like length there are to batch."""


class Part(NamedTuple):
    """A scored part of one text."""

    block: Block
    layout: Layout
    """Of the whole block: subtract `block.begin` from its offsets to count as the scores do."""
    scores: Scores
    """By offsets from the part's own start."""

    @property
    def text(self) -> str:
        return self.block.text[self.block.begin : self.block.end]


class TextScorer(NamedTuple):
    """Each method leaves out the places whose probability is under `at_least`."""

    engine: Engine
    newlines: Newlines
    abbreviations: tuple[str, ...]
    threads: int

    def one(self, text: str, at_least: float) -> Scores:
        if not isinstance(text, str) or len(text) > BLOCK_LENGTH:
            return next(self.many([text], at_least))[1]
        layouts = [lay_out(text, self.newlines)]
        return self.engine.score_layouts(layouts, at_least, self.abbreviations, self.threads)[0]

    def many(self, texts: Iterable[str], at_least: float) -> Iterator[tuple[str, Scores]]:
        waiting: deque[str] = deque()

        def remembered() -> Iterator[str]:
            for text in texts:
                waiting.append(text)
                yield text

        for scores in map(_joined, self.read_many(remembered(), at_least)):
            yield waiting.popleft(), scores

    def read(self, fragments: Iterable[str], at_least: float) -> Iterator[Part]:
        """One text, part by part, without holding it in memory."""
        return self._parts(blocks(fragments, self.newlines), at_least)

    def read_many(self, texts: Iterable[str], at_least: float) -> Iterator[Iterator[Part]]:
        """The parts of each text. Read all of them before asking for the next text's."""
        found = (block for text in texts for block in text_blocks(text, self.newlines))
        parts = self._parts(found, at_least)
        return (_to_end_of_text(first, parts) for first in parts)

    def _parts(self, found: Iterable[Block], at_least: float) -> Iterator[Part]:
        def score(group: list[Block]) -> list[Part]:
            return self._score(group, at_least)

        threads = 1 if self.engine.runs_windows_alone else self.threads
        groups = _groups(found, _GROUP_LENGTH if threads == 1 else BLOCK_LENGTH // 2)
        for parts in map_in_threads(score, groups, threads):
            yield from parts

    def _score(self, group: list[Block], at_least: float) -> list[Part]:
        layouts = [lay_out(block.text, self.newlines) for block in group]
        scored = self.engine.score_layouts(layouts, at_least, self.abbreviations, self.threads)
        return list(map(Part, group, layouts, map(_own_part, group, scored)))


def _to_end_of_text(part: Part, rest: Iterator[Part]) -> Iterator[Part]:
    yield part
    while not part.block.is_last:
        yield (part := next(rest))


def _joined(parts: Iterable[Part]) -> Scores:
    """The scores of one text, by offsets from its start."""
    found, base = [], 0
    for block, _, scores in parts:
        found.append(Scores(scores.offsets + base, scores.probabilities) if base else scores)
        base += block.end - block.begin
    return found[0] if len(found) == 1 else Scores(*map(np.concatenate, zip(*found, strict=True)))


def _own_part(block: Block, scores: Scores) -> Scores:
    if block.is_last and not block.begin:
        return scores
    first, last = scores.offsets.searchsorted([block.begin, block.end])
    return Scores(scores.offsets[first:last] - block.begin, scores.probabilities[first:last])


def _groups(found: Iterable[Block], length: int) -> Iterator[list[Block]]:
    group, size = [], 0
    for block in found:
        group.append(block)
        size += len(block.text)
        if size >= length or len(group) == _MAX_GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group
