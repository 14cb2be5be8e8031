"""The TED files, and the labels that punctuated talks give."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...corpora import Passage, Word, read_raw
from ...corpora.iwslt import SENTENCE_ENDS
from ...corpora.offsets import inner_starts
from ...evaluation.mark_scores import NO_MARK
from ...pipeline.punctuation.spoken_words import Chunk, chunks

TRAIN, DEV, TEST = "iwslt/train_rebuilt.tsv.gz", "iwslt/dev2012.tsv.gz", "iwslt/test2011.tsv"
UNLABELLED, EXTRA_TALKS = "iwslt/ted_extra_unlabeled.txt.gz", "iwslt/ted_extra_talks.jsonl.gz"

_SIGNS = {"QUESTION": "?", "PERIOD": ".!;", "COMMA": ",:-–—"}
_ABBREVIATION = re.compile(r"dr|mr|mrs|ms|st|vs|(?:\w\.)+\w")
_STAGE_DIRECTION = re.compile(r"\([A-Z][a-z ]{1,20}\)")


def _label(chunk: Chunk) -> str:
    tail = chunk.tail - {"."} if _ABBREVIATION.fullmatch(chunk.words[-1]) else chunk.tail
    return next((label for label, signs in _SIGNS.items() if not tail.isdisjoint(signs)), NO_MARK)


def labelled_talks(path: Path) -> Iterator[Passage]:
    """Cased, punctuated talks in IWSLT's form, without notes such as (Applause)."""
    for talk in read_raw(path):
        texts, words, start = [], [], 0
        for chunk in chunks(_STAGE_DIRECTION.sub(" ", talk.text)):
            for number, word in enumerate(chunk.words, 1):
                label = _label(chunk) if number == len(chunk.words) else NO_MARK
                texts.append(word)
                words.append(Word(start, start + len(word), label=label))
                start += len(word) + 1
        text = " ".join(texts)
        starts = inner_starts(text, ((w.end, 1.0) for w in words if w.label in SENTENCE_ENDS))
        yield replace(talk, text=text, starts=starts, words=tuple(words), partial=False)
