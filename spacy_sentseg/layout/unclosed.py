"""Markup that is open at the end of an unfinished text, and that more text may close."""

import re

from .page import Layout

MAX_UNCLOSED = 1000
"""Markup that has not closed within this many characters is taken for plain text."""


def search_end(pattern: re.Pattern[str], prose: str) -> re.Match[str] | None:
    return pattern.search(prose, max(0, len(prose) - MAX_UNCLOSED))


def hold(layout: Layout, start: int) -> None:
    """Record such markup, as a whole span that runs past the end of the text."""
    layout.whole.append((start, len(layout.text) + 1))


def first_held(layout: Layout) -> int | None:
    """The offset after which the layout may change when a closer comes, or fails to."""
    size = len(layout.text)
    starts = (start for start, end in layout.whole if end > size >= start >= size - MAX_UNCLOSED)
    return next(starts, None)
