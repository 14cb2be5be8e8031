"""Tables that turn words, tags and n-grams into row numbers. Row 0 is for the unknown."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from .characters import Ints
from .clean import CleanText
from .words import split_words

_ID_BITS = 20
MAX_WORDS = 2**_ID_BITS - 2
# Arrays, with which NumPy computes sooner than with Python's numbers.
_ONE, _SHIFT, _MIXER = np.array(1), np.array(_ID_BITS), np.array(0x9E3779B97F4A7C15, np.uint64)
_NO_KEY = -1


class Lexicon:
    """Known strings. As a token unit, it cuts clean text into dictionary words."""

    def __init__(self, entries: Sequence[str]) -> None:
        self.entries = list(entries)
        self._ids = {entry: number for number, entry in enumerate(entries, 1)}

    @classmethod
    def count(cls, strings: Iterable[str], *, min_count: int) -> "Lexicon":
        return cls([s for s, n in Counter(strings).most_common(MAX_WORDS) if n >= min_count])

    def __len__(self) -> int:
        return len(self.entries) + 1

    def ids(self, strings: Iterable[str]) -> Ints:
        return np.array([self._ids.get(string, 0) for string in strings], dtype=np.int64)

    def __call__(self, text: CleanText) -> tuple[Ints, Ints]:
        words = split_words(text.text)
        lengths = np.array([len(word) for word in words], dtype=np.int64)
        return self.ids(words), lengths.cumsum() - lengths


def ngram_keys(ids: Ints, paragraphs: Ints) -> tuple[Ints, Ints]:
    """A number for each token's bigram (before, token) and trigram (before, token, after)."""
    own = ids + _ONE  # 0 stands for what lies outside the paragraph
    before, after = np.empty((2, len(ids) + 1), dtype=np.int64)
    before[1:] = after[:-1] = own
    before[paragraphs] = after[paragraphs] = 0
    bigrams = (before[:-1] << _SHIFT) | own
    return bigrams, (bigrams << _SHIFT) | after[1:]


class Ngrams:
    """Known n-gram keys, in an open-addressing hash table probed a whole array at a time."""

    def __init__(self, keys: Ints) -> None:
        self.keys = keys
        bits = max(4, (4 * len(keys)).bit_length())
        self._shift = np.array(64 - bits, np.uint64)
        self._keys = np.concatenate(([_NO_KEY], keys))
        # Sorted by slot, each key takes the first free place at or after its own.
        slots = self._slots(keys)
        order = slots.argsort(kind="stable")
        steps = np.arange(len(keys))
        places = np.maximum.accumulate(slots[order] - steps) + steps
        self._table = np.zeros(2**bits + len(keys), dtype=np.int32)
        self._table[places] = order + 1
        self.n_probes = int((places - slots[order]).max(initial=0))
        self._probes = np.arange(1, self.n_probes + 1)

    @classmethod
    def count(cls, keys: Ints, *, min_count: int) -> "Ngrams":
        found, counts = np.unique(keys, return_counts=True)
        order = (-counts).argsort(kind="stable")
        return cls(found[order][counts[order] >= min_count])

    def without_collisions(self) -> "Ngrams":
        """Only the commonest key of each slot, so that every lookup takes one probe."""
        firsts = np.unique(self._slots(self.keys), return_index=True)[1]
        fewer = Ngrams(self.keys[np.sort(firsts)])
        return fewer.without_collisions() if fewer.n_probes else fewer

    def __len__(self) -> int:
        return len(self._keys)

    def _slots(self, keys: Ints) -> Ints:
        mixed = keys.view(np.uint64) * _MIXER
        return (mixed >> self._shift).view(np.int64)

    def ids(self, keys: Ints) -> Ints:
        slots = self._slots(keys)
        ids = self._table.take(slots)
        found = ids * (self._keys.take(ids) == keys)
        if self.n_probes:
            taken = (ids - found).nonzero()[0]
            others = self._table.take(slots.take(taken)[:, None] + self._probes)
            is_wanted = self._keys.take(others) == keys.take(taken)[:, None]
            found[taken] = (others * is_wanted).sum(axis=1)
        return found
