"""Rolling captions, such as YouTube's, show each line again above the next one."""

from dataclasses import replace
from itertools import pairwise

from .cues import Cue, text_of

_MOMENT = 100


def unroll(cues: list[Cue]) -> list[Cue]:
    """Each line once. People repeat themselves too, so the track as a whole must be rolling."""
    carried = [0, *(_n_carried(before, cue) for before, cue in pairwise(cues))][: len(cues)]
    pairs = list(zip(cues, carried, strict=True))
    rolled = [cue for cue, n_lines in pairs if 0 < n_lines < len(cue.lines)]
    blinks = [cue for cue, n_lines in pairs if n_lines and 0 < cue.end - cue.start < _MOMENT]
    has_times = any(letter.start is not None for cue in rolled for letter in cue.lines[-1])
    n_signs = len(rolled) + len(blinks)
    if n_signs < max(1 if has_times else 2, len(cues) / 3):
        return cues
    return [replace(cue, lines=cue.lines[n:]) for cue, n in pairs if n < len(cue.lines)]


def _n_carried(before: Cue, cue: Cue) -> int:
    if cue.start - before.end > _MOMENT:
        return 0
    old, new = (list(map(text_of, lines)) for lines in (before.lines[-3:], cue.lines[:4]))
    return next((n for n in range(max(1, len(new) - 1), 0, -1) if old[-n:] == new[:n]), 0)
