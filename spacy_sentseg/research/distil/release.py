"""Turn what training left into a model file that is ready to ship."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import nn

from ...corpora import read
from ...runtime.model_file import ModelFile
from ...training.export import describe, export_tagger, import_tagger
from ...training.quantize import quantize
from ...training.threshold import with_best_threshold
from ..datasets.prepare import DEV
from .finetune import load_transformer
from .sample import calibration_sample


@torch.no_grad()
def average(network: nn.Module, start: nn.Module) -> None:
    """Move a fine-tuned network half-way back, which keeps more of what it knew of other text."""
    for ours, theirs in zip(network.parameters(), start.parameters(), strict=True):
        ours.add_(theirs).div_(2)


def release_model(corpus: Path, source: Path, output: Path, start: Path | None = None) -> ModelFile:
    if source.suffix == ".pt":
        network, featurizer = load_transformer(source)
        if start:
            average(network, load_transformer(start)[0])
        graph = quantize(network, calibration_sample(corpus, featurizer, 8))
        model = replace(describe(network, featurizer), graph=graph)
    else:
        model = ModelFile.load(source)
        if start:
            tagger = import_tagger(model)
            average(tagger, import_tagger(ModelFile.load(start)))
            model = export_tagger(tagger, model)
    model = with_best_threshold(model, list(read(corpus / DEV)))
    model.save(output)
    return model
