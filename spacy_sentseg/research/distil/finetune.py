"""Full-precision working copies of transformers, which the steps of the workflow hand on."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from ...files import atomic_write
from ...network.transformer import Transformer, TransformerSettings
from ...runtime.model_file import ModelFile
from ...text.features import Featurizer
from ...text.subwords import Subwords
from ...training.batches import DEVICE, Batch
from ...training.quantize import import_transformer
from ...training.transformer_tuning import tune_transformer
from .calibrate import calibrate


def finetune(
    network: Transformer,
    featurizer: Featurizer,
    data: Sequence[Batch],
    corpus: Path,
    output: Path,
    *,
    learn_rate: float,
    n_frozen: int,
    rank: int = 0,
) -> None:
    """Train, calibrate and save."""
    checkpoint = output.with_suffix(".checkpoint")
    tune_transformer(
        network, data, learn_rate=learn_rate, n_frozen=n_frozen, rank=rank, checkpoint=checkpoint
    )
    calibrate(network, featurizer, corpus)
    save_transformer(network, featurizer, output)


def save_transformer(network: Transformer, featurizer: Featurizer, path: Path) -> None:
    assert isinstance(featurizer.words, Subwords)
    state = {"settings": asdict(network.settings), "weights": network.state_dict()}
    with atomic_write(path) as file:
        torch.save({**state, "subwords": featurizer.words.model}, file)


def load_subwords(path: str | Path) -> Subwords:
    """What a transformer reads, without the cost of its weights."""
    if Path(path).suffix == ".pt":
        return Subwords(torch.load(path, "cpu", weights_only=True, mmap=True)["subwords"])
    words = ModelFile.load(path).featurizer.words
    if not isinstance(words, Subwords):
        raise ValueError(f"{path} reads no subwords: name a transformer, such as accurate")
    return words


def load_transformer(path: str | Path) -> tuple[Transformer, Featurizer]:
    """A working copy (.pt), or a released model, whose integers turn back into floats."""
    if Path(path).suffix != ".pt":
        model = ModelFile.load(path)
        return import_transformer(model).to(DEVICE).eval(), model.featurizer
    state = torch.load(path, map_location="cpu", weights_only=True)
    network = Transformer(TransformerSettings(**state["settings"]))
    network.load_state_dict(state["weights"])
    return network.to(DEVICE).eval(), Featurizer("subwords", Subwords(state["subwords"]))
