"""Join the lines of cues into running text, one for each speaker's turn."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from ..runtime.segmenter import Segmenter
from .cues import Cue, Letter, Line, text_of, tidy_lines
from .word_breaks import INSIDE_SYLLABLE, SPEAKER_MARK, word_starts

_NEW_SPEAKER = re.compile(rf"{SPEAKER_MARK}|[♪♫]|\[[^\]]{{1,30}}\]:")
_NAME = re.compile(r"(?=[^:]{1,40}:)[^\s\d:][^\s:]{0,19}(?: [^\s:]{1,20}){0,2}:(?= |$)")
_DIALOGUE = re.compile(rf"(?!>){SPEAKER_MARK}")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_WORD_REACH = 20
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪♫].*")
_SYLLABLE = re.compile(INSIDE_SYLLABLE)
_TRAILING_MARK = re.compile(r"[,?!%)”]|\.(?!\.)")
_THAI_PAIR = re.compile("[ก-ฺเ-๎]{2}")
_THAI, _THAI_SPACE = re.compile("[ก-๎]"), re.compile("[ก-๎] (?=[ก-๎])")
_SPACED_WORDS = 0.12
"""Spaces for each Thai letter. Prose has about 0.03, and words are about five letters long."""
_BETWEEN_WORDS, _WITHIN_WORD = 0.003, 0.05
"""A sentence must be this likely to start at a seam for a space to stand there. Spaces also end
clauses, so the first is low. The second parts two words that happen to make a third: ครับ ผม."""
_MOSTLY = 2 / 3


@dataclass
class Turn:
    placement: str
    letters: Line = field(default_factory=list)
    seams: list[int] = field(default_factory=list)
    """Where two lines met between Thai letters, so that only the meaning tells of a space."""

    def add(self, line: Line) -> None:
        if self.letters:
            last = self.letters[-1]
            joint = last.character + text_of(line[:2])
            if not _THAI_PAIR.match(joint):
                if not _TRAILING_MARK.match(joint, 1):
                    self.letters.append(_space(last, line[0]))
            elif not self._parts_syllable(line):
                self.seams.append(len(self.letters))
        self.letters += line

    def _parts_syllable(self, line: Line) -> bool:
        joint = self.letters[-1].character + line[0].character
        return bool(_THAI_PAIR.match(joint) and _SYLLABLE.match(joint, 1))

    def parts_word(self, line: Line) -> bool:
        """Whether a Thai word runs from the end of the turn into this line."""
        before = text_of(self.letters[-_WORD_REACH:])
        text, seam = before + text_of(line[:_WORD_REACH]), len(before)
        return bool(_THAI_PAIR.match(text, seam - 1)) and seam not in word_starts(text)

    def pause_before(self, line: Line) -> float:
        """Recognisers may put a silence inside a syllable, and that does not count."""
        if self._parts_syllable(line):
            return 0
        return (line[0].start or 0) - (self.letters[-1].end or 0)

    def add_spaces(self, offsets: list[int]) -> None:
        old, self.letters = self.letters, []
        for start, end in pairwise([0, *offsets, len(old)]):
            self.letters += [_space(old[start - 1], old[start])] if start else []
            self.letters += old[start:end]


def _space(before: Letter, after: Letter) -> Letter:
    return Letter(" ", before.tags if before.tags == after.tags else ())


def join_turns(cues: list[Cue], segmenter: Segmenter, max_pause: int) -> list[Turn]:
    """Thai lines end at a space, between two words or inside one, and the file does not say which.

    The model reads the lines with nothing between them, since a space would sway it.
    """
    turns = list(_turns(cues, max_pause))
    joined = [turn for turn in turns if turn.seams]
    seams = [_judge_seams(turn, segmenter) for turn in joined]
    verdicts = [is_space for found in seams for _, _, is_space in found]
    whole = "\n".join(text_of(turn.letters) for turn in turns)
    spaced = len(_THAI_SPACE.findall(whole)) > max(2, _SPACED_WORDS * len(_THAI.findall(whole)))
    # Where most lines end at spaces, as a person's do, the doubtful ones do too.
    always = spaced or sum(verdicts) > _MOSTLY * len(verdicts)
    for turn, found in zip(joined, seams, strict=True):
        turn.add_spaces([at for at, is_word, is_space in found if is_space or (always and is_word)])
    return turns


def _judge_seams(turn: Turn, segmenter: Segmenter) -> list[tuple[int, bool, bool]]:
    """Each seam's offset, whether a word starts there, and whether it is likely to be a space."""
    text = text_of(turn.letters)
    scores, starts = segmenter.scores(text), set(word_starts(text))
    chances = dict(zip(scores.offsets.tolist(), scores.probabilities.tolist(), strict=True))
    return [
        (at, at in starts, chances.get(at, 0) >= (_BETWEEN_WORDS if at in starts else _WITHIN_WORD))
        for at in turn.seams
    ]


def _turns(cues: list[Cue], max_pause: int) -> Iterator[Turn]:
    """A sound in brackets, a dialogue of dashes, or a cue within another's time, stands alone."""
    lines = [[(*found, _shown(found[1])) for found in _voiced_lines(cue)] for cue in cues]
    names = Counter(name[0] for own in lines for *_, text in own if (name := _NAME.match(text)))
    turn, last_voice, closed, previous = Turn(""), "", True, Cue(0, 0, [])
    for cue, own in zip(cues, lines, strict=True):
        interrupts = _interrupts(cue, previous)
        closed = closed or interrupts or cue.placement != turn.placement
        for voice, line, text in own:
            is_sound = _SOUND.fullmatch(text) is not None
            name = _NAME.match(text)
            if (
                closed
                or is_sound
                or voice != last_voice
                or _NEW_SPEAKER.match(text)
                or turn.pause_before(line) > max_pause
                or (name and (names[name[0]] > 1 or not turn.parts_word(line)))
            ):
                if turn.letters:
                    yield turn
                turn = Turn(cue.placement)
            turn.add(line)
            last_voice, closed = voice, is_sound
        is_dialogue = sum(_DIALOGUE.match(text) is not None for *_, text in own) > 1
        closed, previous = closed or interrupts or is_dialogue, cue
    if turn.letters:
        yield turn


def _interrupts(cue: Cue, previous: Cue) -> bool:
    """One that starts later and ends with the cue before goes on from it."""
    same_time = (cue.start, cue.end) == (previous.start, previous.end)
    return cue.start < cue.end and (cue.end < previous.end or same_time)


def _shown(line: Line) -> str:
    return _INVISIBLE.sub("", text_of(line)).strip()


def _voiced_lines(cue: Cue) -> Iterator[tuple[str, Line]]:
    for line in cue.lines:
        for voice, letters in groupby(line, lambda letter: letter.voice):
            yield from ((voice, part) for part in tidy_lines(letters))
