"""Turn what training left into a model file that is ready to ship."""

from dataclasses import replace
from pathlib import Path

from ..corpora import read
from ..runtime.model_file import ModelFile
from .export import describe
from .finetune import load_transformer
from .prepare import DEV
from .quantize import quantize
from .sample import calibration_sample
from .threshold import with_best_threshold


def release_model(corpus: Path, source: Path, output: Path) -> ModelFile:
    if source.suffix == ".pt":
        network, featurizer = load_transformer(source)
        graph = quantize(network, calibration_sample(corpus, featurizer, 8))
        model = replace(describe(network, featurizer), graph=graph)
    else:
        model = ModelFile.load(source)
    model = with_best_threshold(model, list(read(corpus / DEV)))
    model.save(output)
    return model
