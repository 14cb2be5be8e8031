"""Choose the unlabelled text that is worth a teacher's time."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random

from ..corpora.passage import Passage

_MAX_LENGTH = 1500
_MIN_THAI_SHARE = 0.5


def _paragraphs(document: str, seen: set[int]) -> Iterator[str]:
    """Lines that are mostly Thai and are no repeats. A long one comes in parts, cut at spaces."""
    for line in document.split("\n"):
        line = " ".join(line.split())
        n_thai = sum("ก" <= character <= "๛" for character in line)
        if line and n_thai >= _MIN_THAI_SHARE * len(line) and hash(line) not in seen:
            seen.add(hash(line))
            start = 0
            while start < len(line):
                end = line.find(" ", start + 3 * _MAX_LENGTH)
                end = len(line) if end < 0 else end
                yield line[start:end]
                start = end + 1


def varied_passages(documents: Iterable[Passage], weights: Mapping[str, float]) -> list[Passage]:
    """Runs of paragraphs in a seeded order, in which any first part is a varied sample.

    `weights` maps the start of a source's name to how early its text tends to come; others get 1.
    Paragraphs are joined with a space, as the boundaries that matter are.
    """
    rng, seen, keyed = Random(0), set[int](), []
    for document in documents:
        weight = next((w for name, w in weights.items() if document.source.startswith(name)), 1.0)
        runs = [""]
        for paragraph in _paragraphs(document.text, seen):
            if len(runs[-1]) + len(paragraph) > _MAX_LENGTH:
                runs.append("")
            runs[-1] = f"{runs[-1]} {paragraph}".lstrip()
        keyed += [
            (rng.random() / weight, Passage(run, partial=True, source=document.source))
            for run in runs
            if run
        ]
    return [passage for _, passage in sorted(keyed, key=lambda pair: pair[0])]
