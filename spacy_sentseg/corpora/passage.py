"""The one type that every reader gives."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from ..files import plain_name
from .offsets import inner_starts


class Word(NamedTuple):
    """A gold token, by character offsets. `label` is its tag in a task such as punctuation."""

    start: int
    end: int
    pos: str = ""
    label: str = ""

    def moved(self, by: int) -> "Word":
        return Word(self.start + by, self.end + by, self.pos, self.label)


@dataclass(frozen=True)
class Passage:
    """Running text with its sentence boundaries.

    `starts` maps the offset of a sentence's first non-space character to the probability that a
    sentence starts there: 1.0 for gold. The first sentence is not listed. Other offsets start no
    sentence, unless the passage is `partial`: then they are unknown. `source` names the document,
    and `extra` holds the other fields of the JSON record that it was read from.
    """

    text: str
    starts: Mapping[int, float] = field(default_factory=dict)
    partial: bool = False
    words: tuple[Word, ...] = ()
    source: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_sentences(cls, sentences: Iterable[str], *, source: str = "") -> "Passage":
        """Trim the sentences and join them with one space."""
        return cls.join((cls(sentence.strip()) for sentence in sentences), source=source)

    @classmethod
    def join(cls, parts: Iterable["Passage"], *, source: str = "", gap: str = " ") -> "Passage":
        """The parts that are not blank, with a boundary and `gap`, which is no word, between."""
        texts, base, partial = [], 0, False
        starts: list[tuple[int, float]] = []
        words: list[Word] = []
        for part in parts:
            if part.text.strip():
                texts.append(part.text)
                starts += [(base, 1.0), *((base + at, p) for at, p in part.starts.items())]
                words += (word.moved(base) for word in part.words)
                partial |= part.partial
                base += len(part.text) + len(gap)
        text = gap.join(texts)
        return cls(text, inner_starts(text, starts), partial, tuple(words), source)

    def slice(self, start: int, end: int, *, trim: bool = True) -> "Passage":
        """`text[start:end]`, with the starts and whole words in it. `trim` drops trailing space."""
        text = self.text[start:end].rstrip() if trim else self.text[start:end]
        end = start + len(text)
        inside = (at for at in range(start, end) if at in self.starts)
        starts = inner_starts(text, ((at - start, self.starts[at]) for at in inside))
        first = bisect_left(self.words, start, key=lambda word: word.start)
        last = bisect_right(self.words, end, key=lambda word: word.end)
        words = tuple(word.moved(-start) for word in self.words[first:last])
        return Passage(text, starts, self.partial, words, self.source)

    @property
    def boundaries(self) -> list[int]:
        """The offsets that more likely than not start a sentence, in order."""
        return sorted(offset for offset, p in self.starts.items() if p >= 0.5)

    @property
    def sentences(self) -> list[str]:
        """Pieces that join back to the text."""
        cuts = [0, *self.boundaries, len(self.text)]
        return [self.text[start:end] for start, end in pairwise(cuts) if end > start]


def source_name(path: Path, number: int) -> str:
    """For a passage that the file gives no name."""
    return f"{plain_name(path).stem}/{number}"
