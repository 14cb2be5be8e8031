"""A little text of every kind, on which to measure a transformer's activations."""

from pathlib import Path
from random import Random

from ...text.features import Featurizer
from ...training.batches import Batch, make_batches
from ...training.supply import endless_labelled, take
from ..datasets.prepare import RAW, labelled_text


def calibration_sample(corpus: Path, featurizer: Featurizer, n_batches: int) -> list[Batch]:
    """Half raw text and half gold text as people write it, in batches of about 1,000 tokens."""
    rng = Random(0)
    n_characters = 1700 * n_batches
    gold = labelled_text(corpus, rng)
    passages = take(endless_labelled(corpus / RAW, rng), n_characters)
    passages += take(iter(lambda: rng.choice(gold), None), n_characters)
    return make_batches(passages, featurizer, rng)[:n_batches]
