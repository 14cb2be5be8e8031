"""Cut a text at every offset of its scores."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from .engine import Scores
from .span import Span


def sentences_of(text: str, scores: Scores) -> list[str]:
    cuts = [0, *scores.offsets.tolist(), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)] if text else []


def spans_of(text: str, scores: Scores) -> list[Span]:
    cuts, chances = scores.offsets.tolist(), scores.probabilities.tolist()
    return list(map(Span, [0, *cuts], [*cuts, len(text)], [1.0, *chances])) if text else []


def join_sentences(parts: Iterable[tuple[str, Scores]]) -> Iterator[tuple[Span, str]]:
    """The sentences of one text that comes in parts."""
    start, probability = 0, 1.0
    held: list[str] = []
    for part, scores in parts:
        done = 0
        for cut, chance in zip(*(column.tolist() for column in scores), strict=True):
            sentence = "".join((*held, part[done:cut]))
            yield Span(start, start + len(sentence), probability), sentence
            start, probability, held, done = start + len(sentence), chance, [], cut
        held.append(part[done:])
    if sentence := "".join(held):
        yield Span(start, start + len(sentence), probability), sentence
