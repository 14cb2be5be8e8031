"""Choose the unlabelled text that is worth a teacher's time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from random import Random

from ...corpora.passage import Passage

_MAX_LENGTH = 1500
_MIN_THAI_SHARE = 0.3
_THAI = re.compile("[ก-๛]")
_PART = re.compile(rf".{{{3 * _MAX_LENGTH}}}\S*\s*|.+", re.DOTALL)
_PROBE = 40
_MIN_REPEAT = 20
"""A shorter line, such as a greeting or a blank one, is no repeat however often it comes."""


def weight_of(passage: Passage, weights: Mapping[str, float]) -> float:
    """`weights` maps the start of a source's name to its weight. Other sources get 1."""
    return next((w for name, w in weights.items() if passage.source.startswith(name)), 1.0)


class _Sieve:
    """Passes each line once, and none that shares 60 characters with a held-out text."""

    def __init__(self, held_out: Iterable[str]) -> None:
        lines = [" ".join(line.split()) for text in held_out for line in text.splitlines()]
        self._seen = set(lines)
        self._probes = {line[at : at + _PROBE] for line in lines for at in range(len(line))}

    def passes(self, line: str) -> bool:
        line = " ".join(line.split())
        if len(line) < _MIN_REPEAT:
            return True
        probes = (line[at : at + _PROBE] for at in range(0, len(line) - _PROBE + 1, _PROBE // 2))
        is_new = line not in self._seen and self._probes.isdisjoint(probes)
        self._seen.add(line)
        return is_new


def _runs(document: str, sieve: _Sieve) -> Iterator[str]:
    """Lines as they were written, in runs. A long line comes in parts, cut at spaces."""
    run = ""
    for line in filter(sieve.passes, document.splitlines(keepends=True)):
        for part in _PART.findall(line):
            if len(run) + len(part) > _MAX_LENGTH:
                yield run.strip()
                run = ""
            run += part
    yield run.strip()


def varied_passages(
    documents: Iterable[Passage], weights: Mapping[str, float], held_out: Iterable[str] = ()
) -> list[Passage]:
    """Runs of lines in a seeded order, in which any first part is a varied sample.

    A source's weight says how early its text tends to come.
    """
    rng, sieve = Random(0), _Sieve(held_out)
    keyed = [
        (rng.random() / weight_of(document, weights), run, document.source)
        for document in documents
        for run in _runs(document.text, sieve)
        if run and len(_THAI.findall(run)) >= _MIN_THAI_SHARE * len(run)
    ]
    return [Passage(run, partial=True, source=source) for _, run, source in sorted(keyed)]
