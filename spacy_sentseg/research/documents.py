"""Measure a splitter on documents as they come: damaged, one item a line, or in English."""

import re
import runpy
from collections.abc import Callable, Iterator
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from ..corpora.passage import Passage
from ..evaluation.cases import passes
from ..evaluation.scoring import score
from ..files import read_lines, read_records
from ..runtime.segmenter import Segmenter
from ..text.words import split_words
from .blocks_cut import BLOCKS, blocks_cut

Rows = Iterator[tuple[str, str]]
"""Each measure's name and value."""

WRAP_COLUMN = 70

_PRIVATE_USE = dict(zip(range(0x0E48, 0x0E4D), range(0xF70A, 0xF70F), strict=True))


def wrap(sentence: str) -> str:
    """A line break after each word that reaches the column, in place of any space there."""
    lines = [""]
    for word in split_words(sentence):
        if len(lines[-1]) >= WRAP_COLUMN:
            lines.append("")
        lines[-1] = (lines[-1] + word).lstrip()
    return "\n".join(map(str.rstrip, lines))


DAMAGE: dict[str, Callable[[str], str]] = {
    "private-use marks": lambda text: text.translate(_PRIVATE_USE),
    "a space before a mark": lambda text: re.sub("[้ิ]", r" \g<0>", text),
    "ำ as a space and า": lambda text: text.replace("ำ", " า"),
    "wrapped lines": wrap,
    "bold words": lambda text: re.sub(r"(?<!\S)[ก-๎]{3,30}(?!\S)", r"**\g<0>**", text),
}


def measure(segmenter: Segmenter, data: Path) -> Rows:
    """`data` is laid out as `sentseg fetch` leaves it. A measure that lacks its file says so."""
    for file, rows in (
        ("benchmark/flores.jsonl", _damage),
        ("raw/wisesight.jsonl.gz", _posts),
        ("ntrex/newstest2019-src.eng.txt", _english),
    ):
        yield from rows(segmenter, data / file) if (data / file).is_file() else [(file, "missing")]
    yield _golden_rules(segmenter)
    for corpus, blocks in BLOCKS.items():
        path = data / (file := f"raw/{corpus}.jsonl.gz")
        yield from (
            blocks_cut(segmenter, _texts(path), blocks) if path.is_file() else [(file, "missing")]
        )


def measure_cases(segmenter: Segmenter, path: Path) -> tuple[str, str]:
    passed = [passes(case, segmenter) for _, _, case in read_records(path)]
    return path.name, f"{sum(passed)} of {len(passed)}"


def _f1(segmenter: Segmenter, documents: list[list[str]]) -> float:
    return 100 * score(segmenter.split_many, list(map(Passage.from_sentences, documents))).f1


def _texts(path: Path) -> list[str]:
    return [record["text"] for _, _, record in read_records(path)]


def _damage(segmenter: Segmenter, path: Path) -> Rows:
    documents = [record["sentences"] for _, _, record in read_records(path)]
    undamaged = _f1(segmenter, documents)
    yield "F1 on FLORES", f"{undamaged:.1f}"
    for name, damage in DAMAGE.items():
        damaged = _f1(segmenter, [list(map(damage, sentences)) for sentences in documents])
        yield f"F1 lost to {name}", f"{undamaged - damaged:z.1f}"


def _posts(segmenter: Segmenter, path: Path) -> Rows:
    text = "\n".join(post.strip() for post in _texts(path)[::13])
    lines = {newline.end() for newline in re.finditer("\n+", text)}
    uncut = lines - {span.start for span in segmenter.spans(text)}
    yield "Posts that run into the next", f"{len(uncut) / max(len(lines), 1):.1%}"


def _english(segmenter: Segmenter, path: Path) -> Rows:
    lines = [line.strip() for _, line in read_lines(path)]
    lines = [line for line in lines if re.search("""[.?!]["”'’]?$""", line)]
    groups = [lines[start : start + 10] for start in range(0, len(lines), 10)]
    yield "F1 on English news", f"{_f1(segmenter, groups):.1f}"


def _golden_rules(segmenter: Segmenter) -> tuple[str, str]:
    try:
        path = distribution("pysbd").locate_file("benchmarks/english_golden_rules.py")
    except PackageNotFoundError:
        return "Golden Rules", "install pysbd"
    cases = runpy.run_path(str(path))["GOLDEN_EN_RULES"]
    passed = sum(passes({"text": text, "sentences": right}, segmenter) for text, right in cases)
    return "Golden Rules", f"{passed} of {len(cases)}"
