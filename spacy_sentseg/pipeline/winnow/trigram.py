"""The trigram model that cuts and tags raw text: Charoenpornsawat 2001, section 5.1."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate
from math import inf, log
from typing import Any, Self

from ...corpora.passage import Passage, Word
from ...text.characters import KINDS, Kind
from ...text.words import split_words
from .spaces import with_spaces, word_texts

Tags = list[tuple[str, float]]
"""The tags that a word may have, each with log P(word | tag)."""
Edges = Callable[[int], Iterable[tuple[int, Tags]]]
"""Gives the end and the tags of each word that may start at an offset."""

_EDGE = ""
_BEAM = 8.0
_N_GUESSES = 4
# ORCHID writes an English phrase as one word.
_LATIN_PHRASE = re.compile(r"[A-Za-z]{1,40}(?: [A-Za-z]{1,40}){1,8}")


def _kind(word: str) -> int:
    return KINDS.item(min(ord(word[0]), len(KINDS) - 1))


class TrigramTagger:
    """Equation 1, with Witten-Bell smoothing. An unknown word is tagged like those seen once."""

    def __init__(
        self, trigrams: Mapping[tuple[str, ...], int], words: Mapping[tuple[str, ...], int]
    ) -> None:
        if not any(tag for _, tag in words):
            raise ValueError("The trigram model learns from words with POS tags, such as ORCHID's")
        self._trigrams, self._words = trigrams, words
        self._following: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for (first, second, tag), count in trigrams.items():
            for context in ((), (second,), (first, second)):
                self._following[context][tag] += count
        self._moves: dict[tuple[str, str, str], float] = {}

        totals = self._following[()]
        self.lexicon: dict[str, Tags] = {}
        rare: Counter[tuple[int, str]] = Counter()
        for (word, tag), count in words.items():
            self.lexicon.setdefault(word, []).append((tag, log(count / totals[tag])))
            rare[_kind(word), tag] += count == 1
        self._prefixes = {word[:end] for word in self.lexicon for end in range(1, len(word) + 1)}
        open_tags = sorted({tag for word, tag in words if word != " "})
        self._guesses = {
            int(kind): [
                (tag, log((rare[kind, tag] + 0.01) / totals[tag] / len(self.lexicon)))
                for tag in sorted(open_tags, key=lambda tag: -rare[kind, tag])[:_N_GUESSES]
            ]
            for kind in Kind
        }

    @classmethod
    def fit(cls, passages: Iterable[Passage]) -> Self:
        return cls.count(map(with_spaces, passages))

    @classmethod
    def count(cls, passages: Iterable[Passage]) -> Self:
        """From passages whose spaces are words already."""
        trigrams: Counter[tuple[str, ...]] = Counter()
        words: Counter[tuple[str, ...]] = Counter()
        for passage in passages:
            tags = [_EDGE, _EDGE, *(word.pos for word in passage.words), _EDGE]
            trigrams.update(zip(tags, tags[1:], tags[2:], strict=False))
            words.update(zip(word_texts(passage), tags[2:-1], strict=True))
        return cls(trigrams, words)

    def transition(self, first: str, second: str, tag: str) -> float:
        """log P(tag | first, second)."""
        if (key := (first, second, tag)) not in self._moves:
            p = 1 / len(self._following[()])
            for context in ((), (second,), (first, second)):
                if seen := self._following.get(context):
                    p = (seen[tag] + len(seen) * p) / (seen.total() + len(seen))
            self._moves[key] = log(p)
        return self._moves[key]

    def best_path(self, length: int, edges: Edges) -> tuple[Word, ...]:
        """Viterbi, with a beam, over a lattice of words from offset 0 to `length`."""
        # For each offset and last two tags: the score, and the path as nested (path, end, tag).
        chart: dict[int, dict[tuple[str, str], tuple[float, Any]]] = {
            0: {(_EDGE, _EDGE): (0, None)}
        }
        for start in range(length):
            if not (states := chart.pop(start, None)):
                continue
            floor = max(score for score, _ in states.values()) - _BEAM
            alive = [(*tags, *best) for tags, best in states.items() if best[0] >= floor]
            for end, tags in edges(start):
                there = chart.setdefault(end, {})
                for tag, emission in tags:
                    for first, second, score, path in alive:
                        score += emission + self.transition(first, second, tag)
                        if score > there.get((second, tag), (-inf,))[0]:
                            there[second, tag] = score, (path, start, end, tag)
        last = chart[length]
        path = last[
            max(last, key=lambda tags: last[tags][0] + self.transition(tags[0], tags[1], _EDGE))
        ][1]
        words = []
        while path:
            path, *word = path
            words.append(Word(*word))
        return tuple(reversed(words))

    def _edges(self, text: str) -> Edges:
        """Known words, and the rest of the dictionary word, number or mark at the offset."""
        pieces = split_words(text)
        ends = accumulate(map(len, pieces))
        piece_end = [end for piece, end in zip(pieces, ends, strict=True) for _ in piece]

        def may_end(end: int) -> bool:
            return piece_end[end - 1] == end or _kind(text[end]) == Kind.THAI

        def edges(start: int) -> Iterator[tuple[int, Tags]]:
            rest = text[start : piece_end[start]]
            known = self.lexicon.get(" " if rest.isspace() else rest)
            yield piece_end[start], known or self._guesses[_kind(rest)]
            for end in range(start + 1, len(text) + 1):
                if (word := text[start:end]) not in self._prefixes:
                    break
                if word in self.lexicon and end != piece_end[start] and may_end(end):
                    yield end, self.lexicon[word]
            if (phrase := _LATIN_PHRASE.match(text, start)) and may_end(phrase.end()):
                yield phrase.end(), self._guesses[Kind.LATIN]

        return edges

    def tag(self, passage: Passage) -> Passage:
        """The passage with the likeliest words and tags of its text. Spaces are words too."""
        return replace(passage, words=self.best_path(len(passage.text), self._edges(passage.text)))

    def to_dict(self) -> dict[str, Any]:
        tables = {"trigrams": self._trigrams, "words": self._words}
        return {name: [[*key, n] for key, n in table.items()] for name, table in tables.items()}

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        return cls(*({tuple(key): n for *key, n in state[name]} for name in ("trigrams", "words")))
