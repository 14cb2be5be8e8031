"""JSON from openai-whisper, its API, faster-whisper, WhisperX, whisper.cpp and Transformers."""

import json
import math
from pathlib import Path
from typing import Any

from ..files import InputError
from .cues import MAX_TIME, Cue, Letter, Track, text_of, tidy_lines

_REACH, _MAX_REACH = 16, 1000
"""How many letters may lie between two words that are found, at first and after misses."""

_SEGMENT_LISTS = ("segments", "transcription", "chunks")

TimedWord = tuple[str, float | None, float | None]


def read_whisper(path: Path, text: str) -> Track:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError.at(path, error.lineno, f"not JSON ({error.msg})") from None
    except (ValueError, RecursionError) as error:
        raise InputError.at(path, None, f"not JSON ({error})") from None
    if isinstance(data, dict):
        listed = (data[name] for name in _SEGMENT_LISTS if name in data)
        # The API lists the words beside the segments, not in them.
        data = [data] if data.get("words") and "text" in data else next(listed, None)
    if not isinstance(data, list):
        raise InputError.at(path, None, 'not Whisper\'s JSON, which has a list of "segments"')
    cues = []
    for number, segment in enumerate(data, 1):
        try:
            cues.append(_cue(segment))
        except ValueError as error:
            raise InputError.at(path, None, f"segment {number}: {error}") from None
    return Track("json", cues)


def _other_times(segment: dict[str, Any]) -> dict[str, Any]:
    """A segment's "start" and "end", where whisper.cpp and Transformers write them."""
    match segment:
        case {"offsets": {"from": int(start), "to": int(end)}} if (
            max(abs(start), abs(end)) < MAX_TIME
        ):
            return {"start": start / 1000, "end": end / 1000}
        case {"timestamp": [start, end]}:  # the last has no end if the audio stops in a word
            return {"start": start, "end": start if end is None else end}
    return {}


def _cue(segment: Any) -> Cue:
    if not isinstance(segment, dict):
        raise ValueError('it must be an object with "start", "end" and "text"')
    segment = _other_times(segment) | segment
    if not isinstance(listed := segment.get("words") or [], list):
        raise ValueError('"words" must be a list')
    words = list(map(_word, listed))
    text = segment.get("text") or "".join(word for word, _, _ in words) or segment.get("text")
    if not isinstance(text, str):
        raise ValueError('"text" must be a string')
    start, end = _time(segment, "start"), _time(segment, "end")
    if start is not None and end is not None and end < start:
        raise ValueError(f"it ends at {end / 1000}, before it starts at {start / 1000}")
    times = [time for _, *pair in words for time in pair if time is not None]
    if not times and (start is None or end is None):
        raise ValueError(f'it has no "{"start" if start is None else "end"}" time')
    times = [time for time in (start, end, *times[:1], *times[-1:]) if time is not None]
    speaker = segment.get("speaker")
    voice = "" if speaker is None else " ".join(str(speaker).split())
    letters = [Letter(character, voice=voice) for character in text]
    _place_words([letter for letter in letters if not letter.character.isspace()], words)
    return Cue(min(times), max(times), tidy_lines(letters))


def _word(word: Any) -> TimedWord:
    if isinstance(word, list):  # faster-whisper's named tuple
        word = dict(zip(("start", "end", "word"), word, strict=False))
    text = word.get("word", word.get("text")) if isinstance(word, dict) else None
    if not isinstance(text, str):
        raise ValueError('each of its "words" must be an object with a "word"')
    return text, _time(word, "start"), _time(word, "end")


def _time(record: dict[str, Any], name: str) -> float | None:
    seconds = record.get(name)
    if seconds is None or (isinstance(seconds, float) and math.isnan(seconds)):
        return None
    if type(seconds) not in (int, float) or not -1000 < 1000 * seconds < MAX_TIME:
        raise ValueError(f'"{name}" must be a number of seconds under 100 hours, not {seconds!r}')
    return max(0, round(1000 * seconds))


def _place_words(letters: list[Letter], words: list[TimedWord]) -> None:
    """The text decides what is written: words lack its spaces, and some hold half a character."""
    text = text_of(letters)
    done, reach = 0, _REACH
    for word, start, end in words:
        word = "".join(word.split())
        first = text.find(word, done, done + reach + len(word)) if word else -1
        if first < 0:
            reach = min(reach + len(word), _MAX_REACH)
            continue
        done, reach = first + len(word), _REACH
        letters[first].start, letters[done - 1].end = start, end
