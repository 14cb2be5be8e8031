"""From text to the integer columns that a network reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from .characters import N_TOKEN_TYPES, Ints
from .clean import clean
from .subwords import Subwords
from .tokens import GivenWords, Tokens, given_tokens, tokenize
from .vocabulary import Lexicon, Ngrams, ngram_keys
from .words import split_words

UnitName = Literal["subwords", "words", "given"]
"""SentencePiece pieces, dictionary words, or the tokens (and tags) that come with the text."""


class Column(NamedTuple):
    channel: Literal["word", "type", "pos"]
    order: int
    """1 for unigrams, 2 for bigrams, 3 for trigrams."""


UNIGRAMS = (Column("word", 1), Column("type", 1))
"""The first two columns of every network."""


@dataclass(frozen=True)
class Featurizer:
    unit: UnitName
    words: Subwords | Lexicon
    columns: tuple[Column, ...] = UNIGRAMS
    ngrams: Mapping[Column, Ngrams] = field(default_factory=dict)
    tags: Lexicon = Lexicon(())

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        given: Sequence[GivenWords] = (),
        *,
        unit: UnitName | Subwords,
        columns: Sequence[Column],
        min_word_count: int,
        min_ngram_count: int,
    ) -> "Featurizer":
        """Count the vocabulary, with the paper's cut-offs C_word and C_ngram."""
        if isinstance(unit, Subwords):
            bare = cls("subwords", unit)
        elif unit == "words":
            words = (word for text in texts for word in split_words(clean([text]).text))
            bare = cls(unit, Lexicon.count(words, min_count=min_word_count))
        elif unit == "given":
            pairs = list(zip(texts, given, strict=True))
            words = (text[word[0] : word[1]] for text, row in pairs for word in row)
            tags = Lexicon.count((word[2] for row in given for word in row), min_count=1)
            bare = cls(unit, Lexicon.count(words, min_count=min_word_count), tags=tags)
        else:
            raise ValueError(
                f"unit must be 'words' or 'given', not {unit!r}; for subwords, start from a model "
                "that has them, with `pretrained`"
            )
        tokens = bare.tokenize(texts, given)
        ngrams = {
            column: Ngrams.count(
                ngram_keys(_channel(tokens, column), tokens.paragraphs)[column.order - 2],
                min_count=min_ngram_count,
            )
            for column in columns
            if column.order > 1
        }
        return replace(bare, columns=tuple(columns), ngrams=ngrams)

    @property
    def n_rows(self) -> list[int]:
        """How many values each column takes."""
        sizes = {"word": len(self.words), "type": N_TOKEN_TYPES, "pos": len(self.tags)}
        return [len(self.ngrams[c]) if c.order > 1 else sizes[c.channel] for c in self.columns]

    def tokenize(self, texts: Sequence[str], given: Sequence[GivenWords] = ()) -> Tokens:
        """`given` holds each text's words, and counts only when those are the unit."""
        if self.unit == "given" and isinstance(self.words, Lexicon):
            return given_tokens(texts, given, self.words, self.tags)
        return tokenize(clean(texts), self.words)

    def __call__(self, tokens: Tokens) -> Ints:
        """Features (tokens, columns)."""
        features = np.empty((len(tokens.ids), len(self.columns)), dtype=np.int64)
        keys = {}
        for index, column in enumerate(self.columns):
            ids = _channel(tokens, column)
            if column.order > 1:
                if column.channel not in keys:
                    keys[column.channel] = ngram_keys(ids, tokens.paragraphs)
                ids = self.ngrams[column].ids(keys[column.channel][column.order - 2])
            features[:, index] = ids
        return features


def _channel(tokens: Tokens, column: Column) -> Ints:
    ids = {"word": tokens.ids, "type": tokens.types, "pos": tokens.tags}[column.channel]
    assert ids is not None, "only given tokens have POS tags"
    return ids
