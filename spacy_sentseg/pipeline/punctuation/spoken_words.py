"""English text as IWSLT's words, and the same text with its marks put back."""

import re
import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...corpora.iwslt import SENTENCE_ENDS
from ...evaluation.mark_scores import NO_MARK

MARKS = {"COMMA": ",", "PERIOD": ".", "QUESTION": "?"}

_CLITICS = ("'s", "'re", "'m", "'ll", "n't")
_OUTER = string.punctuation + "“”‘’«»–—…\ufeff\u200b"
_WRITTEN_MARKS = frozenset(",.?!;:–—…")
_PRONOUN = re.compile(r"i(?:['’](?:m|ve|d|ll))?")


class Chunk(NamedTuple):
    """A run of text between spaces that holds a word. A mark can go only after a whole one."""

    start: int
    end: int
    words: tuple[str, ...]
    """In lower case, with no punctuation around them and with a clitic split off."""
    tail: frozenset[str]
    """The punctuation between its last letter and the next chunk."""


class Restored(NamedTuple):
    text: str
    """Punctuated and sentence-cased."""
    marks: dict[int, str]
    """The label of each mark that was added, by its offset in the original text."""
    starts: list[int]
    """Where each sentence but the first starts in the original text."""


@lru_cache(maxsize=1 << 16)
def _words_and_tail(run: str) -> tuple[tuple[str, ...], frozenset[str]]:
    head = run.rstrip(_OUTER)
    tail = frozenset(run[len(head) :])
    word = head.lower().replace("’", "'")
    if word in _CLITICS:
        return (word,), tail
    word = word.lstrip(_OUTER)
    clitic = next(filter(word.endswith, _CLITICS), "")
    return tuple(filter(None, (word.removesuffix(clitic), clitic))), tail


def chunks(text: str) -> list[Chunk]:
    found: list[Chunk] = []
    for run in re.finditer(r"\S+", text):
        words, tail = _words_and_tail(run[0])
        if words:
            found.append(Chunk(run.start(), run.end(), words, tail))
        elif found:
            found[-1] = found[-1]._replace(tail=found[-1].tail | tail)
    return found


def _capitalised(run: str) -> str:
    """A word with capitals of its own, such as iPhone, stays as it is."""
    at = len(run) - len(run.lstrip(_OUTER))
    return run[:at] + run[at].title() + run[at + 1 :] if run.islower() else run


def restore(text: str, found: Sequence[Chunk], labels: Sequence[str]) -> Restored:
    """Add each chunk's mark, unless the text has one there. Whitespace stays as it is."""
    marks, starts = {}, []

    def pieces() -> Iterator[str]:
        done, opens = 0, True
        for chunk, label in zip(found, labels, strict=True):
            run = text[chunk.start : chunk.end]
            if opens and done:
                starts.append(chunk.start)
            yield text[done : chunk.start]
            yield _capitalised(run) if opens or _PRONOUN.fullmatch(run.strip(_OUTER)) else run
            if _WRITTEN_MARKS.isdisjoint(chunk.tail):
                opens = label in SENTENCE_ENDS
                if label != NO_MARK:
                    marks[chunk.end] = label
                    yield MARKS[label]
            else:  # a full stop where the network wants no mark is an abbreviation's
                opens = not chunk.tail.isdisjoint("?!" if label == NO_MARK else "?!.")
            done = chunk.end
        yield text[done:]

    return Restored("".join(pieces()), marks, starts)
