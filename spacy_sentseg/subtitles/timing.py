"""Give every letter a time, and keep cues from overlapping."""

from dataclasses import replace
from itertools import pairwise, zip_longest

from .cues import Cue, Letter

MIN_DURATION = 500
_FLASH = 100
_FASTEST_LETTER, _SLOWEST_LETTER = 40, 250
"""The milliseconds that a letter takes to say."""


def time_letters(cues: list[Cue], max_duration: int) -> None:
    """Times never go back. A cue that overlaps the next ends early, but keeps time to be said."""
    free = 0.0
    spoken = [[x for line in cue.lines for x in line if x.character != " "] for cue in cues]
    for index, (cue, letters) in enumerate(zip(cues, spoken, strict=True)):
        start = max(cue.start, free)
        needed = start + _FASTEST_LETTER * len(letters)
        end = cue.end if cue.end > start else needed
        if index + 1 < len(cues) and (after := cues[index + 1]).start < end:
            share = len(letters) / (len(letters) + len(spoken[index + 1]))
            fair = start + share * (max(end, after.end) - start)
            end = max(after.start, min(needed, fair, end))
        _spread(letters, start, end, max_duration)
        free = end


def _spread(letters: list[Letter], start: float, end: float, max_duration: int) -> None:
    """Share the time between each two known times evenly among the letters there.

    Time that is too long for them ends in silence. A cue with no word times may fill one new cue.
    """
    known = [(0, start, False)]
    for index, letter in enumerate(letters):
        for position, time in ((index, letter.start), (index + 1, letter.end)):
            if time is not None:
                known.append((position, min(max(time, known[-1][1]), end), position > index))
    least = 0 if len(known) > 1 else max_duration
    for (first, begin, _), (last, finish, ends_word) in pairwise(
        [*known, (len(letters), end, False)]
    ):
        time, count = finish - begin, last - first
        if not ends_word:
            time = min(time, max(least, _SLOWEST_LETTER * count))
        for n, letter in enumerate(letters[first:last]):
            letter.start, letter.end = begin + time * n / count, begin + time * (n + 1) / count


def settle(cues: list[Cue], max_duration: int, max_pause: int) -> list[Cue]:
    """Whole milliseconds, in order. A brief cue stays on into the pause after it."""
    settled: list[Cue] = []
    for cue, after in zip_longest(cues, cues[1:]):
        start = max(round(cue.start), settled[-1].end if settled else 0)
        wanted = min(start + MIN_DURATION, cue.end + max_pause)
        end = max(cue.end, min(wanted, after.start) if after else wanted)
        if after and end - start < _FLASH:
            end = max(end, min(wanted, (after.start + after.end) / 2))
        end = min(max(round(end), start + 1), start + max_duration)
        settled.append(replace(cue, start=start, end=end))
    return settled
