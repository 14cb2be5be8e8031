"""The batches that a student learns from. Every core helps to make them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import batched, chain
from pathlib import Path
from random import Random

import numpy as np
import torch

from ...corpora import Passage, corpus_files, read
from ...text.features import Featurizer
from ...training.batches import Batch, make_batches
from ...training.supply import damaged, with_terse_runs
from ..datasets.prepare import labelled_text
from .label import hints_path

_SHARDS_AT_ONCE = 25
_N_REWRITINGS = 4
"""Later epochs use the same rewritings again, which saves time and memory."""

_Text = Callable[[Random], tuple[list[Passage], np.ndarray | None]]
"""Makes passages, and the hints for their tokens if there are any."""


def _as_labelled(shards: Sequence[Path], _: Random) -> tuple[list[Passage], np.ndarray]:
    hints = np.concatenate([np.load(hints_path(shard)) for shard in shards])
    return [passage for shard in shards for passage in read(shard)], hints


def _rewritten(shards: Sequence[Path], rng: Random) -> tuple[list[Passage], None]:
    """Damage changes a text's tokens, which costs it its hints."""
    plain = (passage for shard in shards for passage in read(shard))
    return list(damaged(with_terse_runs(plain, rng), rng)), None


def _labelled(corpus: Path, rng: Random) -> tuple[list[Passage], None]:
    passages = labelled_text(corpus, rng)
    return [*passages, *damaged(rng.sample(passages, len(passages) // 2), rng)], None


def _arrays(
    featurizer: Featurizer, max_tokens: int, text: _Text, seed: int
) -> list[list[np.ndarray]]:
    """As tensors, each would hold a file open on its way between processes."""
    rng = Random(seed)
    passages, hints = text(rng)
    made = make_batches(passages, featurizer, rng, hints=hints, max_tokens=max_tokens)
    return [[tensor.numpy() for tensor in batch] for batch in made]


def lessons(
    corpus: Path, labels: Path, featurizer: Featurizer, *, n_epochs: int, max_tokens: int
) -> list[Batch]:
    """An epoch has the teacher's labels with their hints, a rewriting of them as people have text,
    and the labelled text."""
    groups = list(batched(corpus_files(labels)[0], _SHARDS_AT_ONCE, strict=False))
    parts: list[list[_Text]] = [[partial(_as_labelled, group) for group in groups]]
    for _ in range(min(n_epochs, _N_REWRITINGS)):
        parts.append([partial(_labelled, corpus), *(partial(_rewritten, g) for g in groups)])
    texts = list(chain.from_iterable(parts))
    with ProcessPoolExecutor() as pool:
        made = pool.map(partial(_arrays, featurizer, max_tokens), texts, range(len(texts)))
        hinted, *rewritings = (
            [Batch(*map(torch.from_numpy, arrays)) for _ in part for arrays in next(made)]
            for part in parts
        )
    rng, data = Random(0), []
    for epoch in range(n_epochs):
        batches = hinted + rewritings[epoch % len(rewritings)]
        data += rng.sample(batches, len(batches))
    return data
