"""Build the five benchmark sets from the corpora that they are drawn from."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ...corpora.conllu import read_conllu
from ...corpora.line_groups import read_line_groups
from ...corpora.orchid import read_documents
from ...files import read_lines, read_records, to_json

Documents = Iterator[list[str]]


def _table(path: Path) -> Iterator[dict[str, str]]:
    lines = (line for _, line in read_lines(path))
    return csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def _pud(data: Path) -> Documents:
    return (p.sentences for p in read_conllu(data / "ud_thai_pud/th_pud-ud-test.conllu"))


def _flores(data: Path) -> Documents:
    by_url = defaultdict(list)
    rows = _table(data / "flores/metadata_devtest.tsv")
    for row, (_, line) in zip(rows, read_lines(data / "flores/tha_Thai.devtest"), strict=True):
        by_url[row["URL"]].append(line)
    yield from by_url.values()


def _tud(data: Path) -> Documents:
    texts, paragraphs = {}, defaultdict(list)
    for part in ("train", "dev", "test"):
        path = data / f"ud_thai_tud/th_tud-ud-{part}.conllu"
        for group in read_line_groups(path, "utf-8"):
            comments = dict(line.split(" = ", 1) for _, line in group if line.startswith("#"))
            texts[comments["# sent_id"]] = comments["# text"]
    for row in _table(data / "ud_thai_tud/paragraph_order.tsv"):
        if row["split"] == "test":
            paragraphs[row["filename"]].append(texts[row["sent_id"]])
    yield from paragraphs.values()


def _capytron(data: Path) -> Documents:
    return (record["sentences"] for _, _, record in read_records(data / "capytron/all.jsonl"))


def _orchid(data: Path) -> Documents:
    # The frozen set lacks the percent signs that are words of their own.
    for document in list(read_documents(data / "orchid/orchid97.crp.utf.gz"))[::10]:
        for paragraph in document.paragraphs:
            if len(paragraph) > 1:
                yield ["".join(w.text for w in s.words if w.text != "%") for s in paragraph]


BENCHMARK_SETS: dict[str, Callable[[Path], Documents]] = {
    "pud": _pud,
    "flores": _flores,
    "tud": _tud,
    "capytron": _capytron,
    "orchid": _orchid,
}


def benchmark_lines(name: str, data: Path) -> Iterator[str]:
    """The lines of `benchmark/<name>.jsonl`, from a folder that `sentseg fetch` has filled."""
    for sentences in BENCHMARK_SETS[name](data):
        yield to_json({"sentences": [" ".join(sentence.split()) for sentence in sentences]})
