"""Score a streaming splitter, and measure how long it holds each sentence back."""

import time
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
    seconds: float
    """Of processor time, inside the system."""


def score_stream(system: StreamingSystem, passages: Sequence[Passage]) -> StreamResult:
    """Feed each passage one character at a time."""
    delays: list[int] = []
    seconds: list[float] = []

    def split(text: str) -> list[str]:
        n_unread = n_left = len(text)

        def characters() -> Iterator[str]:
            nonlocal n_unread
            for character in text:
                n_unread -= 1
                yield character

        sentences, began = [], time.process_time()
        for sentence in system(characters()):
            sentences.append(sentence)
            n_left -= len(sentence)
            if n_left:
                delays.append(n_left - n_unread)
        seconds.append(time.process_time() - began)
        return sentences

    counts = score(lambda texts: map(split, texts), passages)
    return StreamResult(counts, delays, sum(seconds))
