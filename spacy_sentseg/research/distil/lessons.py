"""The batches that the students learn from."""

from collections.abc import Iterator, Sequence
from itertools import batched, chain
from pathlib import Path
from random import Random

import numpy as np

from ...corpora import Passage, corpus_files, read
from ...text.features import Featurizer
from ...training.batches import Batch, make_batches
from ...training.supply import damaged, transcripts, with_terse_runs
from ..datasets.prepare import labelled_text
from .label import hints_path

_SHARDS_AT_ONCE = 10
_DAMAGED_SHARE = 0.4
"""Of a transformer's model-labelled text. Damage changes the tokens, which loses the hints."""
_TAGGER_TOKENS = 4096
_N_REWRITINGS = 2
"""Later epochs use the same rewritings again, which saves time and memory."""


def _groups(shards: Sequence[Path]) -> Iterator[tuple[tuple[Path, ...], list[Passage]]]:
    for paths in batched(shards, _SHARDS_AT_ONCE, strict=False):
        yield paths, [passage for path in paths for passage in read(path)]


def _as_labelled(
    shards: Sequence[Path], featurizer: Featurizer, rng: Random, *, max_tokens: int, hinted: bool
) -> list[Batch]:
    made = []
    for paths, passages in _groups(shards):
        hints = np.concatenate([np.load(hints_path(path)) for path in paths]) if hinted else None
        made += make_batches(passages, featurizer, rng, hints=hints, max_tokens=max_tokens)
    return made


def transformer_lessons(corpus: Path, labels: Path, featurizer: Featurizer) -> list[Batch]:
    """One pass over the teacher's labels and the labelled text."""
    rng, shards = Random(0), corpus_files(labels)[0]
    n_damaged = int(_DAMAGED_SHARE * len(shards))
    plain = (passage for path in shards[:n_damaged] for passage in read(path))
    passages = [*damaged(with_terse_runs(plain, rng), rng), *labelled_text(corpus, rng)]
    data = make_batches(passages, featurizer, rng)
    data += _as_labelled(shards[n_damaged:], featurizer, rng, max_tokens=1024, hinted=True)
    rng.shuffle(data)
    return data


def _rewritten(shards: Sequence[Path], rng: Random) -> Iterator[list[Passage]]:
    """As people have text, a part at a time. Most is transcripts, on which a small network has the
    most to learn."""
    for _, passages in _groups(shards):
        yield [*damaged(with_terse_runs(passages, rng), rng), *transcripts(passages, rng)]


def counted_text(corpus: Path, labels: Path) -> list[Passage]:
    """A sample of the tagger's lessons, in which to count n-grams."""
    rng = Random(0)
    return list(chain(labelled_text(corpus, rng), *_rewritten(corpus_files(labels)[0][::2], rng)))


def tagger_lessons(
    corpus: Path, labels: Path, featurizer: Featurizer, *, n_epochs: int, hinted: bool
) -> list[Batch]:
    """Each epoch has the model-labelled text, both as it is and rewritten, and the labelled."""
    rng, shards, data = Random(0), corpus_files(labels)[0], []

    def parts() -> Iterator[list[Passage]]:
        yield from _rewritten(shards, rng)
        yield list(damaged(labelled_text(corpus, rng), rng))
        yield labelled_text(corpus, rng)

    plain = _as_labelled(shards, featurizer, rng, max_tokens=_TAGGER_TOKENS, hinted=hinted)
    rewritten = [
        [b for p in parts() for b in make_batches(p, featurizer, rng, max_tokens=_TAGGER_TOKENS)]
        for _ in range(min(n_epochs, _N_REWRITINGS))
    ]
    for epoch in range(n_epochs):
        batches = plain + rewritten[epoch % len(rewritten)]
        data += rng.sample(batches, len(batches))
    return data
