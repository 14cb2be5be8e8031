"""The one type that every reader gives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple


class Word(NamedTuple):
    """A gold token, by character offsets. `label` is its tag in a task such as punctuation."""

    start: int
    end: int
    pos: str = ""
    label: str = ""


@dataclass(frozen=True)
class Passage:
    """Running text with its sentence boundaries.

    `starts` maps the offset of a sentence's first non-space character to the probability that a
    sentence starts there: 1.0 for gold. The first sentence is not listed. Other offsets start no
    sentence, unless the passage is `partial`: then they are unknown. `source` names the document.
    """

    text: str
    starts: Mapping[int, float] = field(default_factory=dict)
    partial: bool = False
    words: tuple[Word, ...] = ()
    source: str = ""

    @classmethod
    def from_sentences(cls, sentences: Iterable[str], *, source: str = "") -> "Passage":
        """Trim the sentences and join them with one space."""
        kept = [sentence.strip() for sentence in sentences if sentence.strip()]
        starts = accumulate(len(sentence) + 1 for sentence in kept[:-1])
        return cls(" ".join(kept), dict.fromkeys(starts, 1.0), source=source)

    @property
    def boundaries(self) -> list[int]:
        """The offsets that more likely than not start a sentence, in order."""
        return sorted(offset for offset, p in self.starts.items() if p >= 0.5)

    @property
    def sentences(self) -> list[str]:
        """Pieces that join back to the text."""
        cuts = [0, *self.boundaries, len(self.text)]
        return [self.text[start:end] for start, end in pairwise(cuts) if end > start]
