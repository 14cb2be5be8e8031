"""Floors that a release of weights must hold. Each lies about two points under its model's F1."""

from statistics import fmean

import pytest

from spacy_sentseg import Segmenter
from spacy_sentseg.corpora import read
from spacy_sentseg.corpora.spacing import with_spaced_words, without_spaces
from spacy_sentseg.evaluation.scoring import score


@pytest.mark.parametrize(
    ("model", "rewrite", "floor"),
    [
        ("fast", None, 0.76),
        ("fast", without_spaces, 0.605),
        ("fast", with_spaced_words, 0.625),
        ("accurate", None, 0.86),
        ("accurate", without_spaces, 0.69),
        ("accurate", with_spaced_words, 0.7),
    ],
)
def test_held_out_written_text(model, rewrite, floor, floor_passages):
    passages = list(map(rewrite, floor_passages)) if rewrite else floor_passages
    assert score(Segmenter(model).split_many, passages).f1 > floor


@pytest.mark.parametrize(("model", "floor"), [("fast", 0.755), ("accurate", 0.795)])
def test_the_benchmark(model, floor, shared_data):
    sets = [list(read(path)) for path in (shared_data / "benchmark").glob("*.jsonl")]
    assert len(sets) == 5
    assert fmean(score(Segmenter(model).split_many, passages).f1 for passages in sets) > floor
