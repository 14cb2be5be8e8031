"""Fine-tune XLM-R on the labelled text. Its labels then teach the bundled models."""

from math import ceil
from pathlib import Path
from random import Random

import torch

from ...corpora import read
from ...text.features import Featurizer
from ...training.batches import make_batches
from ..datasets.prepare import RAW, labelled_text
from .finetune import finetune, load_subwords
from .xlmr import load_xlmr

N_PIECES = 8000


def train_teacher(
    corpus: Path,
    output: Path,
    *,
    base: str,
    student: str | None,
    n_layers: int,
    n_frozen: int,
    n_epochs: float,
    learn_rate: float,
    rank: int,
) -> None:
    """It reads the pieces that `student` reads. Without one, the raw text chooses them."""
    rng = Random(0)
    torch.manual_seed(0)
    vocabulary = load_subwords(student) if student else (p.text for p in read(corpus / RAW))
    network, subwords = load_xlmr(base, vocabulary, n_pieces=N_PIECES, n_layers=n_layers)
    featurizer = Featurizer("subwords", subwords)
    data = [
        batch
        for _ in range(ceil(n_epochs))
        for batch in make_batches(labelled_text(corpus, rng), featurizer, rng)
    ]
    finetune(
        network,
        featurizer,
        data[: ceil(len(data) * n_epochs / ceil(n_epochs))],
        corpus,
        output,
        learn_rate=learn_rate,
        n_frozen=n_frozen,
        rank=rank,
    )
