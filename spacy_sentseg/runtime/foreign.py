"""Find the text that is not Thai."""

import re

_PARAGRAPH = re.compile(r"\n[^ก-๛\n]*+(?![^\n])")
_STRETCH = re.compile(r"[^ก-๛\n][^ก-๛\n]{15,}+")
_MORE_THAN_NAMES = re.compile(
    r" [a-z]++ (?:\S++ ){0,6}?[a-z]++\b|[\u0370-\u0dff\u0e80-\u1fff\u3040-\ud7af]{2}"
)
_FIRST_WORD = re.compile(r"[\W\d]*+[^\W\d]*+")


def find_foreign(text: str) -> list[slice]:
    """Whole paragraphs, and what lies between the first and last words of a stretch amid Thai.

    A newline opens each paragraph.
    """
    found = [slice(*match.span()) for match in _PARAGRAPH.finditer(text)]
    for match in _STRETCH.finditer(text):
        if _MORE_THAN_NAMES.search(match[0]):
            first, last = (_first_word_end(words) for words in (match[0], match[0][::-1]))
            found.append(slice(match.start() + first, match.end() - last))
    return found


def _first_word_end(text: str) -> int:
    found = _FIRST_WORD.match(text)
    return found.end() if found else 0
