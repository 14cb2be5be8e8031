"""A network's own probabilities as labels, for a student or for its later self."""

from collections.abc import Sequence

import numpy as np

from ..corpora.passage import Passage
from ..runtime.decode import BoundaryDecoder
from ..runtime.engine import Engine, by_text
from ..text.characters import Floats

_SMALLEST_KEPT = 0.002


def own_labels(engine: Engine, passages: Sequence[Passage]) -> tuple[list[Passage], Floats]:
    """The passages labelled afresh, with no rule applied, and the emissions (tokens, columns)."""
    texts = [passage.text for passage in passages]
    tokens = engine.model.featurizer.tokenize(texts)
    emissions = engine.emissions(tokens)
    chances = BoundaryDecoder(engine.model.transitions)(emissions, tokens.paragraphs).round(3)
    kept = chances >= _SMALLEST_KEPT
    kept[1:] &= np.diff(tokens.offsets) > 0  # a lone space carries the next token's label
    found = by_text(texts, tokens.offsets[kept], chances[kept])
    return [
        Passage(p.text, dict(zip(at.tolist(), ps.tolist(), strict=True)), source=p.source)
        for p, (at, ps) in zip(passages, found, strict=True)
    ], emissions
