"""Endless supplies of training text, read from disk a little at a time."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, islice, pairwise
from pathlib import Path
from random import Random, getrandbits

from ..corpora import Passage, corpus_files, read, read_raw
from ..files import list_files
from . import damage
from .augment import augment, excerpts, small_talk

EXCERPT_LENGTH = 480
SHORT_SHARE = 0.12
"""Short sentences make nearly every space a boundary, so they get this share of the gold text."""

_CHANGES: dict[Callable[[Passage, Random], Passage], float] = {
    augment: 0.2,
    damage.unspace: 0.25,
    damage.space_words: 0.2,
    damage.wrap: 0.1,
    damage.break_words: 0.07,
    lambda passage, _: passage: 0.18,
}
_CUT_OFF_SHARE = 0.4
_TERSE_LENGTHS = range(20, 81)
_DOUBTFUL, _SURE = 0.2, 0.65
_QUANTITY = re.compile(r"\d [ก-๎]{2,9} ?$")
_PIECE = re.compile(r"\S.{0,600}(?=\s|\Z)|\S{1,600}", re.DOTALL)


def seeded_rng() -> Random:
    """A generator that follows `[training] seed`, with which spaCy seeds Python's own."""
    return Random(getrandbits(64))


def rewritten(passages: Iterable[Passage], rng: Random) -> Iterator[Passage]:
    for passage in passages:
        for part in excerpts(passage, rng, max_length=EXCERPT_LENGTH):
            yield augment(part, rng)


def damaged(passages: Iterable[Passage], rng: Random) -> Iterator[Passage]:
    """As `rewritten`, but much of it as transcripts, PDFs and streams have it."""
    changes, shares = list(_CHANGES), list(_CHANGES.values())
    for passage in passages:
        for part in excerpts(passage, rng, max_length=EXCERPT_LENGTH):
            part = rng.choices(changes, shares)[0](part, rng)
            yield damage.cut_off(part, rng) if rng.random() < _CUT_OFF_SHARE else part


def transcripts(passages: Iterable[Passage], rng: Random) -> Iterator[Passage]:
    """As speech recognisers write: with no spaces, or with one between all words."""
    for passage in passages:
        for part in excerpts(passage, rng, max_length=2 * EXCERPT_LENGTH):
            yield rng.choices((damage.unspace, damage.space_words), (3, 2))[0](part, rng)


def with_terse_runs(passages: Iterable[Passage], rng: Random) -> Iterator[Passage]:
    """Model-labelled passages, and among them runs of their surest short sentences.

    Notices and instructions are written so, but the gold text hardly ever is. Sentences that end
    in a quantity get runs of their own, since elsewhere a quantity mostly means a list goes on.
    """
    pools: dict[bool, deque[str]] = defaultdict(lambda: deque(maxlen=500))
    for passage in passages:
        yield passage
        starts = sorted(item for item in passage.starts.items() if item[1] > _DOUBTFUL)
        for (start, opens), (end, closes) in pairwise(starts):
            if min(opens, closes) >= _SURE and end - start in _TERSE_LENGTHS:
                counted = bool(_QUANTITY.search(passage.text, start, end))
                pools[counted].append(passage.text[start:end])
                n_runs = 3 if counted else int(rng.random() < 0.3)
                for _ in range(n_runs):
                    yield Passage.from_sentences(rng.choices(pools[counted], k=rng.randint(2, 5)))


def labelled_epoch(
    gold: Sequence[Passage],
    short: Sequence[Passage],
    native: Sequence[Passage],
    rng: Random,
    short_share: float = SHORT_SHARE,
) -> list[Passage]:
    """Gold and everyday sentences, which have no layout of their own, written afresh as people
    write. Native text comes as it is."""
    passages = [p for passage in gold for p in excerpts(passage, rng, max_length=EXCERPT_LENGTH)]
    by_corpus = defaultdict(list)
    for sentence in short:
        by_corpus[sentence.source.split("/")[0]].append(sentence)
    pools = list(by_corpus.values())
    wanted = short_share * sum(len(passage.text) for passage in passages)
    while pools and wanted > 0:
        passages.append(small_talk(rng.choices(pools, list(map(len, pools)))[0], rng))
        wanted -= len(passages[-1].text)
    return [*(augment(passage, rng) for passage in passages), *native]


def _endless[T](again: Callable[[], Iterable[T]], path: Path) -> Iterator[T]:
    while True:
        items = iter(again())
        first = list(islice(items, 1))
        if not first:
            raise ValueError(f"{path} holds no text")
        yield from first
        yield from items


def endless_labelled(path: Path, rng: Random) -> Iterator[Passage]:
    files = corpus_files(path)[0]
    return _endless(lambda: (p for f in rng.sample(files, len(files)) for p in read(f)), path)


def endless_damaged(path: Path, rng: Random) -> Iterator[Passage]:
    """Model-labelled text in all the forms in which people have it."""
    return damaged(with_terse_runs(endless_labelled(path, rng), rng), rng)


def endless_unlabelled(
    path: Path, rng: Random, encoding: str = "utf-8", n_joined: int = 1
) -> Iterator[Passage]:
    """Paragraph-sized pieces, drawn from the files in proportion to their sizes.

    Each `n_joined` documents are first joined into one, with a boundary between them.
    """

    def pieces(file: Path) -> Iterator[Passage]:
        for some in batched(read_raw(file, encoding), n_joined, strict=False):
            run = Passage.join(some)
            yield from (run.slice(*piece.span()) for piece in _PIECE.finditer(run.text))

    files = list_files(Path(path))
    sizes = [file.stat().st_size + 1 for file in files]
    streams = [_endless(partial(pieces, file), file) for file in files]
    while True:
        yield next(rng.choices(streams, sizes)[0])


def take(passages: Iterator[Passage], n_characters: float) -> list[Passage]:
    taken = []
    while n_characters > 0:
        taken.append(next(passages))
        n_characters -= len(taken[-1].text)
    return taken


def by_length[T](
    items: Iterable[T], length: Callable[[T], int], rng: Random, *, size: int, buffer: int
) -> Iterator[list[T]]:
    """Batches of about `size` characters. Like lengths go together, so that little is padding."""
    stream = iter(items)
    while waiting := sorted(islice(stream, buffer), key=length):
        made: list[list[T]] = []
        filled = size
        for item in waiting:
            if filled >= size:
                made.append([])
                filled = 0
            made[-1].append(item)
            filled += length(item)
        yield from rng.sample(made, len(made))
