"""Score a system on a set of gold passages."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

from ..corpora.offsets import starts_of
from ..corpora.passage import Passage
from .metrics import Counts, count

System = Callable[[list[str]], Iterable[Sequence[str]]]
"""Gives the sentences of each text, as `Segmenter.split_many` does. It may drop whitespace."""

BLOCK_SENTENCES = 10


def doubtful(passage: Passage) -> set[int]:
    """The starts that are graded possible but not probable. A cut there is not counted."""
    return {at for at, p in passage.starts.items() if p > 0} - set(passage.boundaries)


def score_blocks(
    system: System,
    passages: Sequence[Passage],
    *,
    skip_every: int | None = None,
    only_unspaced: bool = False,
) -> list[Counts]:
    """Counts for each passage, a long one being cut into blocks of sentences after it is split.

    The blocks are what a bootstrap resamples. With `skip_every`, each such gold boundary of a
    passage is left out of the count, and so is a cut there. With `only_unspaced`, so is every
    boundary and cut that follows whitespace.
    """
    for passage in passages:
        if passage.partial:
            raise ValueError(f"{passage.source} is only partly labelled, so it cannot be scored")
    blocks = []
    for passage, sentences in zip(passages, system([p.text for p in passages]), strict=True):
        try:
            predicted = starts_of(passage.text, sentences)
        except ValueError as error:
            raise ValueError(f"the system changed the text of {passage.source}: {error}") from None
        gold = passage.boundaries
        skipped = set(gold[skip_every - 1 :: skip_every]) if skip_every else set()
        skipped |= doubtful(passage)
        if only_unspaced:
            skipped |= {at for at in (*predicted, *gold) if passage.text[at - 1].isspace()}
        edges = gold[BLOCK_SENTENCES::BLOCK_SENTENCES]
        parts: list[tuple[list[int], list[int]]] = [([], []) for _ in range(len(edges) + 1)]
        for side, offsets in enumerate((predicted, gold)):
            for offset in set(offsets) - skipped:
                parts[bisect_right(edges, offset)][side].append(offset)
        blocks += [count(*part) for part in parts]
    return blocks


def score(system: System, passages: Sequence[Passage]) -> Counts:
    """Counts pooled over the passages."""
    return sum(score_blocks(system, passages), Counts())
