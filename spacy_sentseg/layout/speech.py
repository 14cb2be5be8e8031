"""What a voice should say of a text: its words, without the markup."""

import re

from .page import HIDDEN, Layout
from .tags import read_references

_LEFT_OVER = re.compile(r"\*{2,}")
"""Emphasis that was too long to wait for, or was never closed."""


def mute(layout: Layout) -> str:
    """The text with `HIDDEN` in place of its markup, so that it can be cut where the text is."""
    parts: list[str] = []
    done = 0
    for start, end, _ in layout.hidden:
        if end > (start := max(start, done)):
            gap = " " if layout.prose[start].isspace() else ""  # as at <br> and <td>
            parts += layout.text[done:start], gap.ljust(end - start, HIDDEN)
            done = end
    return "".join((*parts, layout.text[done:]))


def speakable(muted: str) -> str:
    """One trimmed line. The bars between a table's cells become spaces."""
    words = read_references(_LEFT_OVER.sub("", muted).replace("|", " "))
    return " ".join(words.replace(HIDDEN, "").split())
