import numpy as np
import pytest

from spacy_sentseg import Scores
from spacy_sentseg.corpora import Passage
from spacy_sentseg.training.threshold import best_threshold


def scored(starts, probabilities, times=30):
    scores = Scores(np.arange(1, len(probabilities) + 1), np.array(probabilities))
    return [(Passage("ก" * 9, starts), scores)] * times


def test_it_falls_between_the_right_cuts_and_the_wrong():
    assert best_threshold([scored({1: 1.0, 2: 1.0}, [0.9, 0.4, 0.2])]) == pytest.approx(
        0.3, abs=0.011
    )


def test_doubtful_starts_have_no_say():
    assert best_threshold([scored({1: 1.0, 2: 0.3}, [0.9, 0.8, 0.1])]) == pytest.approx(
        0.5, abs=0.011
    )


def test_a_small_set_weighs_as_much_as_a_large_one():
    small = scored({1: 1.0}, [0.3, 0.1])
    large = scored({1: 1.0}, [0.9, 0.5], times=900)
    assert 0.1 < best_threshold([small, large]) <= 0.3


def test_it_needs_a_boundary_that_the_model_finds():
    with pytest.raises(ValueError, match="none of the held-out"):
        best_threshold([scored({5: 1.0}, [0.5])])
