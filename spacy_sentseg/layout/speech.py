"""What a voice should say of a text: its words, without the markup."""

import re

from .page import HIDDEN, Layout
from .tags import read_references

_LEFT_OVER = re.compile(r"(?<![*\d-])\*{2,3}(?!\*)|(?<!\*)\*{2,3}(?![*\d-])")
"""Emphasis that was too long to wait for, or was never closed. Longer runs, and runs between
digits, mask a number or raise it to a power."""


def mute(layout: Layout) -> str:
    """The text with `HIDDEN` in place of its markup, so that it can be cut where the text is."""
    parts: list[str] = []
    done = 0
    for start, end, _ in layout.hidden:
        if end > (start := max(start, done)):
            gap = " " if layout.prose[start].isspace() else ""  # as at <br> and <td>
            parts += layout.text[done:start], gap.ljust(end - start, HIDDEN)
            done = end
    muted = "".join((*parts, layout.text[done:]))
    parts, done = [], 0
    for start, end in sorted([*layout.code, *layout.inline_code]):
        parts += _as_read(muted[done:start]), muted[max(start, done) : end]
        done = max(done, end)
    return "".join((*parts, _as_read(muted[done:])))


def _as_read(text: str) -> str:
    """The bars between a table's cells become spaces."""
    return read_references(_LEFT_OVER.sub(lambda run: HIDDEN * len(run[0]), text).replace("|", " "))


def speakable(muted: str) -> str:
    """One trimmed line."""
    return " ".join(muted.replace(HIDDEN, "").split())
