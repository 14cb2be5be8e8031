"""Fine-tune XLM-R on the gold data. Its labels then teach the bundled models."""

from pathlib import Path
from random import Random

import torch

from ..corpora import read
from ..text.features import Featurizer
from .batches import make_batches
from .finetune import finetune
from .prepare import RAW, gold_and_short
from .streams import gold_epoch
from .xlmr import load_xlmr

N_PIECES = 8000


def train_teacher(
    corpus: Path,
    output: Path,
    *,
    base: str,
    n_layers: int,
    n_frozen: int,
    n_epochs: int,
    learn_rate: float,
) -> None:
    """The raw text only chooses which of the pieces that are not Thai to keep."""
    rng = Random(0)
    torch.manual_seed(0)
    raw = (passage.text for passage in read(corpus / RAW))
    network, subwords = load_xlmr(base, raw, n_pieces=N_PIECES, n_layers=n_layers)
    featurizer = Featurizer("subwords", subwords)
    gold, short = gold_and_short(corpus)
    data = [
        batch
        for _ in range(n_epochs)
        for batch in make_batches(gold_epoch(gold, short, rng), featurizer, rng)
    ]
    finetune(network, featurizer, data, corpus, output, learn_rate=learn_rate, n_frozen=n_frozen)
