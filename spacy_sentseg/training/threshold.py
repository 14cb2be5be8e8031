"""Choose a model's default threshold on held-out text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..corpora.passage import Passage
from ..evaluation.metrics import best_threshold
from ..runtime.engine import Engine
from ..runtime.model_file import ModelFile
from ..runtime.segmenter import Segmenter

_N_RESAMPLES = 300
_LOWEST = 0.01


def with_best_threshold(model: ModelFile, held_out: Sequence[Passage]) -> ModelFile:
    """A few hundred boundaries make a jagged F1 curve, so average the best of many resamples."""
    found = Segmenter(Engine(model)).scores_many((p.text for p in held_out), _LOWEST)
    probabilities, is_gold = [], []
    for passage, scores in zip(held_out, found, strict=True):
        probabilities.append(scores.probabilities)
        is_gold.append(np.isin(scores.offsets, passage.boundaries))
    chances, hits = np.concatenate(probabilities), np.concatenate(is_gold)
    if not hits.any():
        raise ValueError("The model finds none of the held-out boundaries, so no threshold fits")
    n_missed = sum(len(passage.boundaries) for passage in held_out) - hits.sum()
    resamples = np.random.default_rng(0).integers(len(hits), size=(_N_RESAMPLES, len(hits)))
    best = [
        best_threshold(chances[rows], hits[rows], hits[rows].sum() + n_missed)
        for rows in resamples
        if hits[rows].any()
    ]
    return replace(model, threshold=max(_LOWEST, round(float(np.mean(best)), 2)))
