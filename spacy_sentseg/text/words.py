"""Dictionary words, from nlpo3 with PyThaiNLP's word list."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import nlpo3

_DICTIONARY = "spacy_sentseg"
_MAX_RUN, _UNSETTLED_WORDS = 1000, 8
# nlpo3 gets short runs of Thai letters only: it raises on a lone surrogate, and some of its
# words hold a space.
_RUNS = re.compile(r"([ก-ฺเ-๎]+)|[^\W\dก-๛_]+|\d+(?:[.,]\d+)*|\s+|.", re.DOTALL)


@cache
def _load_dictionary() -> None:
    # Importing PyThaiNLP is slow and writes to the home folder, so only its file is used.
    spec = find_spec("pythainlp")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("Cutting words needs PyThaiNLP's word list: install pythainlp")
    nlpo3.load_dict(str(Path(spec.origin).parent / "corpus" / "words_th.txt"), _DICTIONARY)


def split_words(text: str) -> list[str]:
    """Words, numbers, runs of whitespace and single marks, which join back to `text`."""
    _load_dictionary()
    words: list[str] = []
    for run in _RUNS.finditer(text):
        if run.lastindex:
            words += _thai_words(run[0])
        else:
            words.append(run[0])
    return words


def _thai_words(run: str) -> list[str]:
    """A long run is read in parts. A part may end inside a word, so its last words are reread."""
    words: list[str] = []
    start = 0
    while len(run) - start > _MAX_RUN:
        found = nlpo3.segment(run[start : start + _MAX_RUN], _DICTIONARY)
        found = found[:-_UNSETTLED_WORDS] or found[:1]
        words += found
        start += sum(map(len, found))
    return words + nlpo3.segment(run[start:], _DICTIONARY)
