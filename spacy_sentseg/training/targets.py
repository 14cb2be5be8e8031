"""Turn labels by character offset into labels by token."""

from collections.abc import Sequence

import numpy as np

from ..corpora.passage import Passage
from ..text.characters import Floats
from ..text.tokens import Tokens

UNKNOWN = -1.0


def start_targets(passages: Sequence[Passage], tokens: Tokens) -> Floats:
    """For each token of `clean(passages)`, the probability that it starts a sentence, or UNKNOWN.

    The first token of a paragraph is UNKNOWN, since no model is asked about it.
    """
    by_offset = np.zeros(sum(len(passage.text) + 1 for passage in passages), dtype=np.float32)
    base = 0
    for passage in passages:
        if passage.partial:
            by_offset[base : base + len(passage.text)] = UNKNOWN
        by_offset[[base + at for at in passage.starts]] = list(passage.starts.values())
        base += len(passage.text) + 1
    targets = by_offset[tokens.offsets]
    targets[1:][np.diff(tokens.offsets) == 0] = 0  # the space before it carries the label
    targets[tokens.paragraphs[:-1]] = UNKNOWN
    return targets
