"""IWSLT's punctuation task: a word, a tab, and the mark that follows the word."""

from collections.abc import Iterator
from pathlib import Path

from ..files import InputError
from .line_groups import read_line_groups
from .offsets import inner_starts
from .passage import Passage, Word, source_name

LABELS = ("O", "COMMA", "PERIOD", "QUESTION")
SENTENCE_ENDS = ("PERIOD", "QUESTION")


def read_iwslt(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    """A blank line ends a passage. The official files have none, so each is one passage.

    An empty word keeps its label, as a `Word` of no length.
    """
    for group in read_line_groups(path, encoding):
        texts, words, end = [], [], 0
        for number, line in group:
            word, tab, label = line.rstrip().partition("\t")
            word, label = word.strip(), label.strip()
            if not tab or label not in LABELS:
                cause = f"expected a word, a tab and one of {', '.join(LABELS)}"
                raise InputError.at(path, number, cause)
            start = end + bool(word and end)
            end = start + len(word)
            texts.append(word)
            words.append(Word(start, end, label=LABELS[LABELS.index(label)]))  # one shared string
        text = " ".join(filter(None, texts))
        starts = inner_starts(text, ((w.end, 1.0) for w in words if w.label in SENTENCE_ENDS))
        yield Passage(text, starts, words=tuple(words), source=source_name(path, group[0][0]))
