"""Passages as padded tensors."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..corpora.passage import Passage
from ..network.settings import NetworkSettings
from ..network.transformer import MAX_TOKENS
from ..text.characters import Floats
from ..text.features import Featurizer
from ..text.subwords import Subwords
from ..text.tokens import Tokens
from ..text.windows import batches, gather, windows

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
UNKNOWN = -1.0


def product_type() -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    native = (
        torch.cuda.is_bf16_supported(including_emulation=False)
        if DEVICE.type == "cuda"
        else torch.cpu.get_capabilities().get("avx512_bf16", False)
    )
    return torch.bfloat16 if native else torch.float32


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=product_type() == torch.bfloat16)


class Batch(NamedTuple):
    features: Tensor
    lengths: Tensor
    targets: Tensor
    """The chance that each token starts a sentence, its tag in a task with more, or UNKNOWN."""
    hints: Tensor
    """The teacher's states (batch, tokens, width), with a width of 0 if there are none."""

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def fit_featurizer(
    passages: Sequence[Passage], settings: NetworkSettings, subwords: Subwords | None = None
) -> Featurizer:
    """Count the vocabulary of a new network, or only its n-grams if it reads `subwords`."""
    return Featurizer.fit(
        [passage.text for passage in passages],
        [passage.words for passage in passages],
        unit=subwords or settings.unit,
        columns=list(settings.widths),
        min_word_count=settings.min_word_count,
        min_ngram_count=settings.min_ngram_count,
    )


def start_targets(passages: Sequence[Passage], tokens: Tokens) -> Floats:
    """Turn labels by character offset into labels by token. Each paragraph starts a sentence."""
    by_offset = np.zeros(sum(len(passage.text) + 1 for passage in passages), dtype=np.float32)
    base = 0
    for passage in passages:
        if passage.partial:
            by_offset[base : base + len(passage.text)] = UNKNOWN
        by_offset[[base + at for at in passage.starts]] = list(passage.starts.values())
        base += len(passage.text) + 1
    targets = by_offset[tokens.offsets]
    targets[1:][np.diff(tokens.offsets) == 0] = 0  # the space before it carries the label
    targets[tokens.paragraphs[:-1]] = 1
    return targets


def word_targets(passages: Sequence[Passage], labels: Sequence[str]) -> Floats:
    """For a network that reads the passages' own words: the number of each word's label."""
    numbers = {label: number for number, label in enumerate(labels)} | {"": UNKNOWN}
    return np.array([numbers[w.label] for p in passages for w in p.words], dtype=np.float32)


def make_batches(
    passages: Sequence[Passage],
    featurizer: Featurizer,
    rng: Random,
    *,
    hints: NDArray[np.float16] | None = None,
    max_tokens: int = 1024,
    window: int = MAX_TOKENS,
    labels: Sequence[str] = (),
) -> list[Batch]:
    """Shuffled batches of windows of like length. `hints` has a row for each token.

    With `labels`, the task is to tag words with them, and not to find sentence starts.
    """
    tokens = featurizer.tokenize([p.text for p in passages], [p.words for p in passages])
    features = featurizer(tokens)
    targets = word_targets(passages, labels) if labels else start_targets(passages, tokens)
    if hints is None:
        hints = np.zeros((len(features), 0), dtype=np.float16)
    elif len(hints) != len(features):
        raise ValueError("the hints are for other tokens; delete the labels and make them again")
    made = []
    for group in batches(windows(tokens.paragraphs, size=window, margin=0), max_tokens=max_tokens):
        rows, lengths = gather(features, group)
        wanted = gather(targets, group)[0]
        wanted[np.arange(rows.shape[1]) >= lengths[:, None]] = UNKNOWN
        made.append(Batch(*map(torch.from_numpy, (rows, lengths, wanted, gather(hints, group)[0]))))
    rng.shuffle(made)
    return made
