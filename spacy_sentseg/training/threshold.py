"""Choose a model's default threshold on held-out text."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..corpora.passage import Passage
from ..evaluation.metrics import f1_scores
from ..evaluation.scoring import doubtful
from ..runtime.engine import Engine, Scores
from ..runtime.model_file import ModelFile
from ..runtime.segmenter import Segmenter

_N_RESAMPLES = 300
_THRESHOLDS = np.arange(1, 100) / 100

Scored = Iterable[tuple[Passage, Scores]]


def _f1_curves(scored: Scored) -> np.ndarray:
    """F1 (resamples, thresholds)."""
    counts = []
    for passage, (offsets, probabilities) in scored:
        cut = probabilities[:, None] >= _THRESHOLDS
        hits = cut[np.isin(offsets, passage.boundaries)].sum(axis=0)
        judged = cut[~np.isin(offsets, list(doubtful(passage)))].sum(axis=0)
        counts.append((hits, judged, np.full_like(hits, len(passage.boundaries))))
    draws = np.random.default_rng(0).poisson(size=(_N_RESAMPLES, len(counts)))
    return f1_scores(*np.einsum("rp,pct->crt", draws, np.array(counts)))


def best_threshold(sets: Iterable[Scored]) -> float:
    """For the mean F1 of the sets. Its curve is jagged, so average the best of many resamples."""
    curves = np.mean([_f1_curves(scored) for scored in sets], axis=0)
    curves = curves[curves.any(axis=1)]
    if not len(curves):
        raise ValueError("The model finds none of the held-out boundaries, so no threshold fits")
    best = curves == curves.max(axis=1, keepdims=True)
    return round(float(np.mean(best @ _THRESHOLDS / best.sum(axis=1))), 2)


def with_best_threshold(model: ModelFile, held_out: Sequence[Sequence[Passage]]) -> ModelFile:
    score = Segmenter(Engine(model)).scores_many
    sets = (zip(s, score((p.text for p in s), _THRESHOLDS[0]), strict=True) for s in held_out)
    return replace(model, threshold=best_threshold(sets))
