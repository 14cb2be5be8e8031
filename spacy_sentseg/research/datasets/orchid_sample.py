"""ORCHID as a team's own data, for the learning curve of `sentseg adapt`."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

from ...corpora.jsonl import write_jsonl
from ...corpora.orchid import read_documents
from ...corpora.passage import Passage

SIZES = {"100": 100, "1000": 1000, "all": None}


def outside_benchmark(orchid: Path) -> list[Passage]:
    """The paragraphs of two sentences or more, but for the benchmark's: every tenth document's."""
    return [
        Passage.from_sentences("".join(word.text for word in sentence.words) for sentence in lines)
        for number, document in enumerate(read_documents(orchid))
        for lines in document.paragraphs
        if number % 10 and len(lines) > 1
    ]


def first_sentences(passages: Iterable[Passage], n_sentences: int | None) -> list[Passage]:
    """The first passages, the last one cut short so that they hold `n_sentences`. None is all."""
    chosen = []
    for passage in passages:
        ends = [*passage.boundaries, len(passage.text)][:n_sentences]
        if not ends:
            break
        chosen.append(passage.slice(0, ends[-1]))
        n_sentences = n_sentences and n_sentences - len(ends)
    return chosen


def write_samples(orchid: Path, folder: Path) -> None:
    """Random paragraphs from outside the benchmark."""
    paragraphs = outside_benchmark(orchid)
    Random(0).shuffle(paragraphs)
    for name, size in SIZES.items():
        write_jsonl(first_sentences(paragraphs, size), folder / f"{name}.jsonl")
