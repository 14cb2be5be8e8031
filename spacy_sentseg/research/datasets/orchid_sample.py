"""ORCHID as a team's own data, for the learning curve of `sentseg adapt`."""

from pathlib import Path
from random import Random

from ...corpora.jsonl import write_jsonl
from ...corpora.orchid import read_documents
from ...corpora.passage import Passage
from ...files import write_lines

SIZES = {"100": 100, "1000": 1000, "all": None}


def write_samples(orchid: Path, folder: Path) -> None:
    """Random paragraphs from outside the benchmark, and all of their text as raw.txt."""
    paragraphs = [
        Passage.from_sentences("".join(word.text for word in sentence.words) for sentence in lines)
        for number, document in enumerate(read_documents(orchid))
        for lines in document.paragraphs
        if number % 10 and len(lines) > 1
    ]
    Random(0).shuffle(paragraphs)
    write_lines((passage.text for passage in paragraphs), folder / "raw.txt")
    for name, size in SIZES.items():
        chosen, n_sentences = [], 0
        for passage in paragraphs:
            sentences = passage.sentences[: size and size - n_sentences]
            if sentences:
                chosen.append(Passage.from_sentences(sentences))
                n_sentences += len(sentences)
        write_jsonl(chosen, folder / f"{name}.jsonl")
