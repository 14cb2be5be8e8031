"""The openly licensed labelled text that the bundled models learn from, split by document."""

import csv
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ...corpora import Passage, read

HELD_OUT_PERCENT = 8
FLOOR_PERCENT = 20
"""Of `written`, which the tests' accuracy floors are measured on and nothing learns from."""


def is_held_out(passage: Passage, percent: int = HELD_OUT_PERCENT) -> bool:
    """Whole documents are held out, by a hash of their name."""
    return zlib.crc32(passage.source.encode()) % 100 < percent


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8").rstrip("\n").split("\n")


def _grouped(names: Iterable[str], sentences: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    groups = defaultdict(list)
    for name, sentence in zip(names, sentences, strict=True):
        groups[name].append(" ".join(sentence.split()))
    yield from groups.items()


def ntrex(data: Path) -> Iterator[Passage]:
    names = _lines(data / "ntrex/DOCUMENT_IDS.tsv")
    for name, sentences in _grouped(names, _lines(data / "ntrex/newstest2019-ref.tha.txt")):
        yield Passage.from_sentences(sentences, source=f"ntrex/{name}")


def flores_dev(data: Path) -> Iterator[Passage]:
    names = [line.split("\t")[0] for line in _lines(data / "flores/metadata_dev.tsv")[1:]]
    for name, sentences in _grouped(names, _lines(data / "flores/tha_Thai.dev")):
        yield Passage.from_sentences(sentences, source=f"flores/{name}")


def tud(data: Path) -> Iterator[Passage]:
    """The restored paragraphs, then each document's loose sentences. No test essay is read."""
    sentences = {}
    for path in sorted((data / "ud_thai_tud").glob("*.conllu")):
        for name, key, text in re.findall(
            r"# filename = (.*)\n# sent_id = (.*)\n# text = (.*)", path.read_text("utf-8")
        ):
            sentences[key] = (name.split("-PART")[0], text)
    rows = list(csv.DictReader(_lines(data / "ud_thai_tud/paragraph_order.tsv"), delimiter="\t"))
    test = {row["filename"].split("-PART")[0] for row in rows if row["split"] == "test"}
    rows.sort(key=lambda row: (row["filename"], int(row["position"])))
    ordered = [sentences.pop(row["sent_id"])[1] for row in rows]
    for name, group in (
        *_grouped((row["filename"] for row in rows), ordered),
        *_grouped(*zip(*sentences.values(), strict=True)),
    ):
        essay = name.split("-PART")[0]
        if essay not in test:
            yield Passage.from_sentences(group, source=f"tud/{essay}")


def short_sentences(data: Path) -> Iterator[Passage]:
    """Unordered everyday sentences, one a passage."""
    for path in sorted((data / "short_sentences").glob("*.txt")):
        for number, line in enumerate(_lines(path), 1):
            yield Passage.from_sentences([line], source=f"{path.stem}/{number}")


def msdocs(data: Path) -> Iterator[Passage]:
    return read(data / "msdocs/paragraphs.jsonl.gz")


def written(data: Path) -> Iterator[Passage]:
    passages = read(data / "written/passages.jsonl.gz")
    return (passage for passage in passages if not is_held_out(passage, FLOOR_PERCENT))


def native(data: Path, part: str = "train") -> Iterator[Passage]:
    for passage in read(data / f"native/{part}.jsonl.gz"):
        yield replace(passage, source=f"native/{passage.source}")
