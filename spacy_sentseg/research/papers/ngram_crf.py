"""The n-gram CRF: row (d) of Saetia et al. 2019, Tables 3 and 4."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import pycrfsuite

from ...corpora.passage import Passage
from ...pipeline.winnow.spaces import with_words, word_texts
from ...text.characters import KINDS, to_codes

_START, _INSIDE = "sb", "nsb"
_LBFGS = {"c2": 1.0, "max_iterations": 100, "feature.minfreq": 2}
_SGD = {
    "c2": 1.0,
    "max_iterations": 15,
    "calibration.eta": 0.02,
    "calibration.samples": 100,
    "calibration.candidates": 4,
}


def features(passage: Passage) -> list[tuple[str, ...]]:
    """What equation 7 embeds: the unigram, bigram and trigram of words, types and tags, at each
    token and at its two neighbours.
    """
    texts = word_texts(passage)
    types = KINDS.take(to_codes("".join(text[0] for text in texts)), mode="clip")
    channels = {"w": texts, "k": list(map(str, types.tolist()))}
    if any(word.pos for word in passage.words):
        channels["t"] = [word.pos for word in passage.words]
    columns = []
    for name, values in channels.items():
        row = ["", "", *values, "", ""]
        bigrams = [f"{first}\t{second}" for first, second in pairwise(row)]
        trigrams = [f"{pair}\t{third}" for pair, third in zip(bigrams, row[2:], strict=False)]
        for order, grams in enumerate((row[1:], bigrams, trigrams), 1):
            for shift in range(3):
                prefix = f"{name}{order}{shift}="
                columns.append([prefix + gram for gram in grams[shift : shift + len(texts)]])
    return list(zip(*columns, strict=True))


class NgramCRF:
    """Labels each word as the start of a sentence or not."""

    _training: tuple[str, dict[str, float]] = "lbfgs", _LBFGS
    """A short run of SGD is quicker, but its precision swings by twenty points between folds."""

    def _labels(self, passage: Passage) -> list[str]:
        starts = {0, *passage.boundaries}
        return [_START if word.start in starts else _INSIDE for word in passage.words]

    def _annotate(self, passage: Passage) -> Passage:
        words = enumerate(passage.words[1:], 1)
        return replace(
            passage, starts={w.start: self._tagger.marginal(_START, n) for n, w in words}
        )

    def fit(self, passages: Iterable[Passage]) -> Self:
        trainer = pycrfsuite.Trainer(*self._training, verbose=False)
        for passage in map(with_words, passages):
            trainer.append(features(passage), self._labels(passage))
        with TemporaryDirectory() as folder:
            path = Path(folder, "model.crfsuite")
            trainer.train(str(path))
            self._model = path.read_bytes()  # the tagger reads these bytes in place
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)
        return self

    def predict(self, passages: Sequence[Passage]) -> list[Passage]:
        found = []
        for passage in map(with_words, passages):
            self._tagger.set(features(passage))
            found.append(self._annotate(passage))
        return found


class PunctuationCRF(NgramCRF):
    """Labels each word with the mark that follows it."""

    _training = "l2sgd", _SGD
    """On two million words, SGD gets further than L-BFGS does in as much time."""

    def _labels(self, passage: Passage) -> list[str]:
        return [word.label for word in passage.words]

    def _annotate(self, passage: Passage) -> Passage:
        pairs = zip(passage.words, self._tagger.tag(), strict=True)
        return replace(passage, words=tuple(word._replace(label=label) for word, label in pairs))
