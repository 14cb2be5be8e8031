"""How each experiment divides its corpus, and what it counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from ...corpora import Passage, read
from ...evaluation.folds import Split, equal_parts, split
from ...evaluation.mark_scores import count_marks
from ...evaluation.metrics import Counts, count
from ...evaluation.sequences import SEQUENCE_LENGTH, excerpt, sequences
from ...pipeline.winnow.spaces import with_spaces, word_texts
from . import ted

ORCHID = "orchid/orchid97.crp.utf.gz"
N_ORCHID_FOLDS = 10

Pairs = Sequence[tuple[Passage, Passage]]
"""Each gold passage, and what a system made of it."""
Percentages = dict[str, float]
"""In per cent."""


class Protocol(NamedTuple):
    n_folds: int
    split: Callable[[Path, int], Split[Passage]]
    """Takes the data folder and the fold."""
    score: Callable[[Pairs], Percentages]
    private_files: tuple[str, ...] = ()
    """What it reads in the data folder that `sentseg fetch` cannot download."""


def _boundary_counts(pairs: Pairs) -> Counts:
    return sum((count(found.boundaries, gold.boundaries) for gold, found in pairs), Counts())


def boundary_scores(pairs: Pairs, *, count_first: bool = False) -> Percentages:
    """With `count_first`, each passage's first token is a boundary that no system misses."""
    n_free = len(pairs) * count_first
    counts = _boundary_counts(pairs) + Counts(n_free, n_free, n_free)
    return {name: 100 * getattr(counts, name) for name in ("precision", "recall", "f1")}


def space_scores(pairs: Pairs) -> Percentages:
    """Section 6.3 of the 2001 paper. The spaces are those that the corpus lists as words, but a
    false break counts wherever it falls.
    """
    counts = _boundary_counts(pairs)
    n_spaces = max(1, sum(word_texts(with_spaces(gold)).count(" ") for gold, _ in pairs))
    false, missed = (n - counts.true_positives for n in (counts.predicted, counts.gold))
    return {
        "space_correct": 100 * (1 - (false + missed) / n_spaces),
        "break_correct": 100 * counts.recall,
        "false_break": 100 * false / n_spaces,
    }


def punctuation_scores(pairs: Pairs) -> Percentages:
    gold, found = (
        {(n, word.end): word.label for n, passage in enumerate(side) for word in passage.words}
        for side in zip(*pairs, strict=True)
    )
    return {name: 100 * counts.f1 for name, counts in count_marks(found, gold).items()}


@lru_cache(maxsize=1)
def _paragraphs(data: Path) -> list[Passage]:
    return [with_spaces(paragraph) for paragraph in read(data / ORCHID, "orchid")]


def _sentences(paragraph: Passage) -> Iterable[Passage]:
    """Without the spaces that joined them."""
    firsts = [n for n, word in enumerate(paragraph.words) if word.start in paragraph.starts]
    lasts = [*(first - 1 for first in firsts), len(paragraph.words)]
    return map(partial(excerpt, paragraph), [0, *firsts], lasts)


def _concatenate(sentences: Sequence[Passage], *, spaced: bool) -> Passage:
    joined = Passage.join(sentences, source="orchid", gap=" " if spaced else "")
    return with_spaces(joined) if spaced else joined


def orchid_sequences(
    *, spaced: bool = False, shuffled: bool = False, length: int = SEQUENCE_LENGTH
) -> Protocol:
    """The 2019 paper's: ten parts of equally many sentences, each cut into sequences."""

    @lru_cache(maxsize=1)
    def parts(data: Path) -> list[list[Passage]]:
        sentences = [sentence for p in _paragraphs(data) for sentence in _sentences(p)]
        if shuffled:
            Random(0).shuffle(sentences)
        texts = (_concatenate(p, spaced=spaced) for p in equal_parts(sentences, N_ORCHID_FOLDS))
        return [list(sequences(text, length)) for text in texts]

    score = partial(boundary_scores, count_first=True)
    return Protocol(N_ORCHID_FOLDS, lambda data, fold: split(parts(data), fold), score)


def orchid_paragraphs(*, shuffled: bool) -> Protocol:
    """As `orchid_sequences`, but each paragraph is a sequence, so its start is given away."""

    def folds(data: Path, fold: int) -> Split[Passage]:
        joined = [_concatenate(list(_sentences(p)), spaced=False) for p in _paragraphs(data)]
        if shuffled:
            Random(0).shuffle(joined)
        return split(equal_parts(joined, N_ORCHID_FOLDS), fold)

    return Protocol(N_ORCHID_FOLDS, folds, partial(boundary_scores, count_first=True))


def _nine_tenths(data: Path, fold: int) -> Split[Passage]:
    train, validation, test = split(equal_parts(_paragraphs(data), N_ORCHID_FOLDS), fold)
    return Split(train + validation, [], test)


def _space_scores_both_ways(pairs: Pairs) -> Percentages:
    """Most paragraphs are one sentence. Without them, breaks are as common as in the paper."""
    harder = space_scores([(gold, found) for gold, found in pairs if gold.starts])
    return space_scores(pairs) | {"space_correct_long": harder["space_correct"]}


def _by_document(passages: Iterable[Passage], n_folds: int, fold: int) -> Split[Passage]:
    """Raw text. Whole documents are dealt to the parts at random."""
    ordered = sorted((replace(p, words=()) for p in passages), key=lambda p: p.source)
    documents = [list(group) for _, group in groupby(ordered, lambda p: p.source)]
    Random(0).shuffle(documents)
    return split([[p for d in part for p in d] for part in equal_parts(documents, n_folds)], fold)


def iwslt(*, extra_talks: bool = False) -> Protocol:
    """The official validation and test sets."""

    def folds(data: Path, _: int) -> Split[Passage]:
        train = list(read(data / ted.TRAIN, "iwslt"))
        if extra_talks:
            train += ted.labelled_talks(data / ted.EXTRA_TALKS)
        return Split(train, *(list(read(data / name, "iwslt")) for name in (ted.DEV, ted.TEST)))

    files = (ted.TRAIN, ted.EXTRA_TALKS) if extra_talks else (ted.TRAIN,)
    return Protocol(1, folds, punctuation_scores, files)


ORCHID_SPACES = Protocol(N_ORCHID_FOLDS, _nine_tenths, _space_scores_both_ways)
"""The 2001 paper's: paragraphs, nine tenths to learn from and one to test on."""
ORCHID_AS_MET = Protocol(
    N_ORCHID_FOLDS,
    lambda data, fold: _by_document(_paragraphs(data), N_ORCHID_FOLDS, fold),
    boundary_scores,
)
