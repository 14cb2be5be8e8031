"""Score a streaming splitter, and measure how long it holds each sentence back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ..corpora.passage import Passage
from .metrics import Counts
from .scoring import score

StreamingSystem = Callable[[Iterable[str]], Iterable[str]]


class StreamResult(NamedTuple):
    counts: Counts
    delays: list[int]
    """For each sentence but a text's last, the characters read past its end before it came."""


def score_stream(system: StreamingSystem, passages: Sequence[Passage]) -> StreamResult:
    """Feed each passage one character at a time."""
    delays: list[int] = []

    def split(text: str) -> list[str]:
        n_unread = n_left = len(text)

        def characters() -> Iterator[str]:
            nonlocal n_unread
            for character in text:
                n_unread -= 1
                yield character

        sentences = []
        for sentence in system(characters()):
            sentences.append(sentence)
            n_left -= len(sentence)
            if n_left:
                delays.append(n_left - n_unread)
        return sentences

    return StreamResult(score(lambda texts: map(split, texts), passages), delays)
