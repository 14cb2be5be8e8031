"""Run a network over any number of texts at once."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..text.characters import Floats, Ints
from ..text.clean import Newlines, clean
from ..text.tokens import GivenWords, Tokens, tokenize
from ..text.windows import batches, gather, windows
from .decode import BoundaryDecoder, Doubles
from .model_file import ModelFile
from .rules import apply_rules
from .session import Network, onnx_network

_BATCH_TOKENS = 1536


class Scores(NamedTuple):
    """Each offset inside a text where a cut is allowed, and the chance that a sentence starts."""

    offsets: Ints
    probabilities: Doubles


class Engine:
    """A model, ready to run. In training, a torch network stands in for the model's graph."""

    def __init__(self, model: ModelFile, network: Network | None = None) -> None:
        self.model = model
        self._network = network or onnx_network(model.graph)
        # A transformer's graph quantizes its activations as a whole, so each window runs alone.
        quantized = network is None and model.architecture == "transformer"
        self._batch_tokens = 0 if quantized else _BATCH_TOKENS
        self._n_tags = model.settings.get("n_tags", 2)
        self._decode = BoundaryDecoder(model.transitions if self._n_tags == 2 else None)

    def emissions(self, tokens: Tokens) -> Floats:
        """(tokens, tags), stitched together from overlapping windows."""
        model = self.model
        features = model.featurizer(tokens)
        emissions = np.empty((len(features), self._n_tags), dtype=np.float32)
        found = windows(tokens.paragraphs, size=model.window, margin=model.margin)
        for group in batches(found, max_tokens=self._batch_tokens):
            rows = self._network(*gather(features, group))
            for row, (_, start, first, last) in zip(rows, group, strict=True):
                emissions[first:last] = row[first - start : last - start]
        return emissions

    def probabilities(self, tokens: Tokens) -> Doubles:
        """That each token starts a sentence. Rounding hides the last bits of float arithmetic."""
        return self._decode(self.emissions(tokens), tokens.paragraphs).round(4)

    def score(
        self,
        texts: Sequence[str],
        newlines: Newlines = "auto",
        at_least: float = 0.0,
        abbreviations: tuple[str, ...] = (),
    ) -> list[Scores]:
        text = clean(texts, newlines)
        tokens = tokenize(text, self.model.featurizer.words)
        probabilities = self.probabilities(tokens)
        allowed = apply_rules(text, tokens, probabilities, abbreviations) & (
            probabilities >= at_least
        )
        return by_text(texts, tokens.offsets[allowed], probabilities[allowed])

    def score_given(self, texts: Sequence[str], given: Sequence[GivenWords]) -> list[Scores]:
        """For a model that reads the texts' own tokens. Any of them may start a sentence."""
        tokens = self.model.featurizer.tokenize(texts, given)
        probabilities = self.probabilities(tokens)
        return by_text(texts, tokens.offsets, probabilities)

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, (self.model,)


def by_text(texts: Sequence[str], offsets: Ints, probabilities: Doubles) -> list[Scores]:
    """Divide up the texts laid end to end, and leave out each one's first token."""
    bases = [0]
    for text in texts:
        bases.append(bases[-1] + len(text) + 1)
    bounds = pairwise(offsets.searchsorted(bases).tolist())
    return [
        Scores(offsets[first + 1 : last] - base, probabilities[first + 1 : last])
        for base, (first, last) in zip(bases, bounds, strict=False)
    ]
