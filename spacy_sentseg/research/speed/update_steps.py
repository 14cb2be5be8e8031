"""Time the steps of `spacy train`, with and without cross-view training."""

from collections.abc import Sequence
from random import Random
from time import perf_counter

import spacy
import torch
from spacy.tokens import Doc
from thinc.api import Adam

from ...corpora import Passage
from ...network.cvt import CrossViewSettings
from ...pipeline.component import SentenceSegmenter
from ...pipeline.readers import example_of
from ...runtime.segmenter import Segmenter
from ...training import supply

_BATCH_LENGTH = 12_000


def time_training(texts: Sequence[str], model: str) -> dict[str, float]:
    """Labelled tokens a second on one core. The labels are the model's own.

    With cross-view training, each labelled batch follows an unlabelled one of its size.
    """
    torch.set_num_threads(1)
    rng, segmenter = Random(0), Segmenter(model)
    labelled = supply.rewritten(map(Passage.from_sentences, segmenter.split_many(texts)), rng)
    batches = list(
        supply.by_length(labelled, lambda p: len(p.text), rng, size=_BATCH_LENGTH, buffer=2000)
    )
    featurizer = segmenter.engine.model.featurizer
    n_tokens = len(featurizer.tokenize([p.text for batch in batches for p in batch]).ids)
    nlp, optimizer = spacy.blank("xx"), Adam(1e-4)
    pipe = nlp.add_pipe("thai_sentseg", config={"pretrained": model})
    assert isinstance(pipe, SentenceSegmenter)

    def step(batch: list[Passage], cross_view: bool) -> None:
        if cross_view:
            pipe.update_unlabelled(batch, CrossViewSettings())
        nlp.update([example_of(p, Doc(nlp.vocab), Doc(nlp.vocab)) for p in batch], sgd=optimizer)

    step(batches[0], cross_view=False)
    speeds = {}
    for name, cross_view in (("without CVT", False), ("with CVT", True)):
        started = perf_counter()
        for batch in batches:
            step(batch, cross_view)
        speeds[name] = n_tokens / (perf_counter() - started)
    return speeds
