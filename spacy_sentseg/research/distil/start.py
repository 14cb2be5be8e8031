"""The weights with which a new network for `fast` begins."""

import logging
from pathlib import Path

import torch
from torch import Tensor

from ...network.settings import NetworkSettings
from ...network.tagger import Tagger
from ...runtime.model_file import ModelFile
from ...text.features import Featurizer
from ...text.subwords import Subwords
from ...training.batches import DEVICE
from ...training.export import import_tagger
from .finetune import load_transformer

logger = logging.getLogger(__name__)


@torch.no_grad()
def start_tagger(
    settings: NetworkSettings, featurizer: Featurizer, teacher: Path, start: ModelFile | None
) -> Tagger:
    """It takes each weight of `start` that has the right shape.

    Otherwise the piece embeddings begin as the teacher's principal components, and n-grams as
    nothing.
    """
    tagger = Tagger(settings, featurizer.n_rows).to(DEVICE)
    weights = {}
    if start and _reads_alike(start.featurizer, featurizer):
        weights = _inherited(tagger, featurizer, start)
    elif start:
        logger.info("the starting model reads other subwords or n-grams, so it is not used")
    tagger.load_state_dict(weights, strict=False)
    tables = tagger.embeddings.named_parameters("embeddings")
    for column, (name, table) in zip(featurizer.columns, tables, strict=True):
        if name not in weights and column.order > 1:
            table.zero_()
        elif name not in weights and column.channel == "word":
            pieces = load_transformer(teacher)[0].pieces.weight
            pieces = pieces - pieces.mean(dim=0)
            components = torch.linalg.svd(pieces, full_matrices=False)[0][:, : table.shape[1]]
            table[:-1, : components.shape[1]] = components * (0.3 / components.std())
    return tagger


def _reads_alike(old: Featurizer, new: Featurizer) -> bool:
    pieces = [f.words.model if isinstance(f.words, Subwords) else None for f in (old, new)]
    return pieces[0] == pieces[1] and old.columns == new.columns


def _inherited(tagger: Tagger, featurizer: Featurizer, start: ModelFile) -> dict[str, Tensor]:
    old = import_tagger(start)
    weights, own = old.state_dict(), tagger.state_dict()
    for column, ngrams in featurizer.ngrams.items():
        # A new n-gram begins as the unknown one. The last row is <REMOVED>.
        rows = [0, *start.featurizer.ngrams[column].ids(ngrams.keys).tolist(), -1]
        name = f"embeddings.tables.{featurizer.columns.index(column)}.weight"
        weights[name] = weights[name][rows]
    if tagger.settings.upper_at == "candidates" != old.settings.upper_at:
        # The head now corrects the linear one, where it used to answer alone.
        weights |= {name: torch.zeros_like(own[name]) for name in ("head.weight", "head.bias")}
    return {name: w for name, w in weights.items() if name in own and own[name].shape == w.shape}
