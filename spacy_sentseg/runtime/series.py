"""Sections and items that follow one another in one line, known by numbers that count upwards."""

import re
from collections.abc import Iterator

from ..text.thai import REFERS, SECTION_NUMBER, SECTION_WORDS

_SHORTEST_SECTION = 8
_SECTIONS = {
    word: re.compile(rf"{word}(?<=[ \n]{word}){SECTION_NUMBER}(?= )(?!{REFERS})")
    for word in SECTION_WORDS
}
_LEADS_ON = re.compile("(?:ตาม|ใน|แห่ง|ถึง|จาก|และ|หรือ|แต่|กับ|กว่า|ไม่ใช่|เป็น|คือ) \\Z")
"""Words after which a label is part of the sentence."""
_LIST = re.compile(r"\n(?:[•⁃] ?)?(\d\d?|a)(\.\)|[.)]) (?=[A-Z])[^\n]*")
_MARKER = re.compile(r"[ \n](?:[•⁃] ?)?(\d\d?|[a-z])(\.\)|[.)])(?= )")


def find_series(text: str) -> list[tuple[int, int]]:
    """The span of each label, with the space before it. A newline opens each paragraph."""
    found = [marker.span() for marker in _items(text)] if _LIST.search(text) else []
    for word, pattern in _SECTIONS.items():
        if word in text:
            found += [(label.start() - 1, label.end()) for label in _sections(text, pattern)]
    return found


def _sections(text: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Labels that stand apart, with a section's worth of words between them."""
    last = None
    for label in pattern.finditer(text):
        if (
            last
            and int(label["number"]) == int(last["number"]) + 1
            and label.start() - last.end() >= _SHORTEST_SECTION
            and text.find("\n", last.end(), label.start()) < 0
            and not _LEADS_ON.search(text, label.start() - _SHORTEST_SECTION, label.start())
        ):
            yield from (last, label)
        last = label


def _items(text: str) -> Iterator[re.Match[str]]:
    """The markers of an English list that fills a paragraph."""
    for paragraph in _LIST.finditer(text):
        label, mark = paragraph.groups()
        for marker in _MARKER.finditer(text, *paragraph.span()):
            if marker.groups() == (label, mark):
                yield marker
                label = str(int(label) + 1) if label.isdigit() else chr(ord(label) + 1)
