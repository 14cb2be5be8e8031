"""A maximum entropy classifier of spaces: row (c) of Saetia et al. 2019, Table 3."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from ...corpora.passage import Passage
from ...pipeline.winnow.spaces import SpaceClassifier, examples


def _across(rows: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """Add the pair of words, and the pair of tags, that the space stands between."""
    return ((*row, f"{row[2]}\t{row[3]}", f"{row[6]}\t{row[7]}") for row in rows)


class MaxEnt(SpaceClassifier):
    def __init__(self) -> None:
        self._model = make_pipeline(
            FeatureHasher(input_type="string"),
            LogisticRegression(solver="newton-cg"),
        )

    def fit(self, passages: Iterable[Passage]) -> Self:
        features, breaks = examples(passages)
        self._model.fit(_across(features), breaks)
        return self

    def probabilities(self, features: Sequence[tuple[str, ...]]) -> list[float]:
        return self._model.predict_proba(_across(features))[:, 1].tolist()
