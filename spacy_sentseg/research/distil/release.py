"""Turn what training left into a model file that is ready to ship."""

from dataclasses import replace
from pathlib import Path

from ...runtime.model_file import ModelFile
from ...training.blend import move_back
from ...training.export import describe, export_tagger, import_tagger
from ...training.quantize import quantize
from ...training.threshold import with_best_threshold
from ..datasets.prepare import development_sets
from .finetune import load_transformer
from .sample import calibration_sample


def release_model(corpus: Path, source: Path, output: Path, start: str | None = None) -> ModelFile:
    if source.suffix == ".pt":
        network, featurizer = load_transformer(source)
        if start:
            move_back(network, load_transformer(start)[0])
        graph = quantize(network, calibration_sample(corpus, featurizer, 8))
        model = replace(describe(network, featurizer), graph=graph)
    else:
        model = ModelFile.load(source)
        if start:
            tagger = import_tagger(model)
            move_back(tagger, import_tagger(ModelFile.load(start)))
            model = export_tagger(tagger, model)
    model = with_best_threshold(model, development_sets(corpus))
    model.save(output)
    return model
