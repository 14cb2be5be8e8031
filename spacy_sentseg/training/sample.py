"""A little text of every kind, on which to measure a transformer's activations."""

from pathlib import Path
from random import Random

from ..text.features import Featurizer
from .batches import Batch, make_batches
from .prepare import RAW, gold_and_short
from .streams import endless_labelled, gold_epoch, take


def calibration_sample(corpus: Path, featurizer: Featurizer, n_batches: int) -> list[Batch]:
    """Half raw text and half gold text as people write it, in batches of about 1,000 tokens."""
    rng = Random(0)
    n_characters = 1700 * n_batches
    gold = gold_epoch(*gold_and_short(corpus), rng)
    passages = take(endless_labelled(corpus / RAW, rng), n_characters)
    passages += take(iter(lambda: rng.choice(gold), None), n_characters)
    return make_batches(passages, featurizer, rng)[:n_batches]
