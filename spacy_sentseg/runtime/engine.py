"""Run a network over any number of texts at once."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..layout.page import Layout
from ..layout.stage import lay_out
from ..text.characters import Floats, Ints
from ..text.clean import clean
from ..text.tokens import GivenWords, Tokens, tokenize
from ..text.windows import Window, batches, gather, windows
from .decode import BoundaryDecoder, Doubles
from .model_file import ModelFile
from .placing import place_cuts, pool_lines
from .rules import apply_rules, read_prose
from .session import Network, onnx_network
from .threads import map_in_threads

_BATCH_TOKENS = 2048
_UNREAD = -30.0
"""The emission of tag 1 where the network is not asked."""


class Scores(NamedTuple):
    """Each offset inside a text where a cut is allowed, and the chance that a sentence starts."""

    offsets: Ints
    probabilities: Doubles


class Engine:
    """A model, ready to run. In training, a torch network stands in for the model's graph."""

    def __init__(self, model: ModelFile, network: Network | None = None) -> None:
        self.model = model
        self._network = network or onnx_network(model.graph)
        self.runs_windows_alone = network is None and model.architecture == "transformer"
        """A transformer's graph quantizes its activations as a whole. It is also so slow that
        threads do best to share its windows, where they otherwise share whole blocks of text."""
        self._n_tags = model.settings.get("n_tags", 2)
        self._decode = BoundaryDecoder(model.transitions if self._n_tags == 2 else None)

    def emissions(
        self, tokens: Tokens, found: list[Window] | None = None, threads: int = 1
    ) -> Floats:
        """(tokens, tags), stitched together from overlapping windows: by default, all of them."""
        features = self.model.featurizer(tokens)
        emissions = np.zeros((len(features), self._n_tags), dtype=np.float32)
        found = self._windows(tokens) if found is None else found
        emissions[:, 1] = _UNREAD
        max_tokens, threads = (0, threads) if self.runs_windows_alone else (_BATCH_TOKENS, 1)

        def run(group: list[Window]) -> tuple[list[Window], Floats]:
            return group, self._network(*gather(features, group))

        groups = batches(found, max_tokens=max_tokens)
        for group, rows in map_in_threads(run, groups, min(threads, len(found))):
            for row, (_, start, first, last) in zip(rows, group, strict=True):
                emissions[first:last] = row[first - start : last - start]
        return emissions

    def probabilities(
        self, tokens: Tokens, found: list[Window] | None = None, threads: int = 1
    ) -> Doubles:
        """That each token starts a sentence. Rounding hides the last bits of float arithmetic."""
        return self._decode(self.emissions(tokens, found, threads), tokens.paragraphs).round(4)

    def score(self, texts: Sequence[str]) -> list[Scores]:
        return self.score_layouts([lay_out(text) for text in texts])

    def score_layouts(
        self,
        layouts: Sequence[Layout],
        at_least: float = 0.0,
        abbreviations: tuple[str, ...] = (),
        threads: int = 1,
    ) -> list[Scores]:
        texts = [layout.prose for layout in layouts]
        text = clean(texts)
        tokens = tokenize(text, self.model.featurizer.words)
        verdicts = apply_rules(read_prose(text, tokens, abbreviations))
        pages = zip(text.text_starts, layouts, strict=True)
        placed = [(base, layout) for base, layout in pages if layout.breaks or layout.hidden]
        offsets = place_cuts(placed, tokens, verdicts) if placed else tokens.offsets

        # A certain verdict is -1 or 1, so it can stand as the probability.
        probabilities = verdicts.astype(np.float64)
        flags = verdicts.tobytes()
        wanted = [w for w in self._windows(tokens) if flags.find(0, w.first, w.last) >= 0]
        if wanted:
            learned = self.probabilities(tokens, wanted, threads)
            probabilities = np.where(verdicts, probabilities, learned)
        pool_lines(placed, tokens.offsets, probabilities)
        allowed = (probabilities >= max(at_least, 0.0)).nonzero()[0]
        return by_text(texts, offsets.take(allowed), probabilities.take(allowed))

    def score_given(self, texts: Sequence[str], given: Sequence[GivenWords]) -> list[Scores]:
        """For a model that reads the texts' own tokens. Any of them may start a sentence."""
        tokens = self.model.featurizer.tokenize(texts, given)
        probabilities = self.probabilities(tokens)
        return by_text(texts, tokens.offsets, probabilities)

    def _windows(self, tokens: Tokens) -> list[Window]:
        return windows(tokens.paragraphs, size=self.model.window, margin=self.model.margin)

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
