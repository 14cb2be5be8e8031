"""Split text while it arrives, each sentence as soon as the evidence allows.

The text is taken a character at a time, and the characters alone say when it is looked at.
So the result cannot depend on how it was fragmented.
"""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator

from ..text.characters import KINDS, TABLE_SIZE, Kind
from ..text.thai import POLITE_END
from . import schedule
from .blocks import require_text
from .chunking.limit import check_count
from .stream_judge import Judge, StreamSettings, Utterance

MAX_LENGTH = 2000

_KINDS = KINDS.tobytes()
_MARK, _SPACE, _NEWLINE = Kind.PUNCTUATION.value, Kind.SPACE.value, Kind.NEWLINE.value
_LETTERS = Kind.THAI.value, Kind.LATIN.value


def _check(settings: StreamSettings) -> None:
    look_ahead, unit, most = settings.look_ahead, schedule.SLACK, schedule.MAX_LOOK_AHEAD
    check_count("look_ahead", look_ahead, unit)
    if look_ahead % unit or look_ahead > most:
        raise ValueError(f"look_ahead must be a multiple of {unit} up to {most}, not {look_ahead}")
    if settings.first_length is not None:
        check_count("first_length", settings.first_length, 1)
        if settings.first_length > most:
            raise ValueError(f"first_length must be at most {most}, not {settings.first_length}")


class Streamer:
    """Takes one text in fragments and gives its sentences. `Segmenter.streamer` makes one."""

    def __init__(self, settings: StreamSettings) -> None:
        _check(settings)
        self._settings = settings
        self.reset()

    def push(self, fragment: str) -> list[str]:
        """The sentences that are ready."""
        return [piece.text for piece in self.push_utterances(fragment)]

    def flush(self) -> list[str]:
        """All that is held. What is pushed next is read as a new text."""
        return [piece.text for piece in self.flush_utterances()]

    def push_utterances(self, fragment: str) -> list[Utterance]:
        """`push`, with the speakable text of each piece."""
        return [piece for look in self._looks(fragment) for piece in self._collect(look())]

    def flush_utterances(self) -> list[Utterance]:
        """`flush`, with the speakable text of each piece."""
        self._judge.finish()
        pieces = self._judge.ready
        self.reset()
        return pieces

    async def apush_utterances(self, fragment: str) -> list[Utterance]:
        """`push_utterances` for asyncio. The network runs in a worker thread."""
        from asyncio import to_thread  # slow to import, and loaded already if this runs

        pieces = []
        for look in self._looks(fragment):
            pieces += self._collect(await to_thread(look))
        return pieces

    def reset(self) -> None:
        """Drop all that is held, as when the listener interrupts."""
        self._judge = Judge(self._settings)
        self._wait = schedule.IDLE_STEP
        """Visible characters until the next look."""
        self._since_gap = self._n_line_breaks = 0
        self._recent = self._tag = ""
        """The last few visible characters, and the first few of a tag that has not ended."""
        self._is_at_start = False

    @property
    def held(self) -> str:
        """The text that has been pushed and has not come back yet."""
        return self._judge.held

    def _looks(self, fragment: str) -> Iterator[Callable[[], bool]]:
        """Each look is to be run before the next is asked for."""
        require_text(fragment)
        judge = self._judge
        for character in fragment:
            judge.arrived.append(character)
            kind = _KINDS[min(ord(character), TABLE_SIZE - 1)]
            if kind < _SPACE:
                self._wait -= 1
                self._since_gap += 1
                self._n_line_breaks = 0
                self._recent = self._recent[-7:] + character
                if character == "<":
                    self._tag = character
                elif character == ">":
                    if self._tag.startswith(("</", "<br")):
                        yield judge.look_at_end
                    self._is_at_start, self._tag = True, ""
                elif self._tag:
                    self._tag = (self._tag + character)[:3]
                elif self._is_at_start and kind in _LETTERS:
                    self._is_at_start = False
                    yield judge.look_at_start
                if self._wait <= 0:
                    self._wait = schedule.IDLE_STEP
                    if self._since_gap < schedule.MIN_AHEAD:
                        self._wait = schedule.STEP
                    yield judge.look
            if kind in (_MARK, _SPACE, _NEWLINE) or POLITE_END.search(self._recent):
                self._wait, self._since_gap = min(self._wait, schedule.STEP), 0
            if kind == _NEWLINE and self._settings.scorer.newlines != "ignore":
                self._is_at_start, self._tag = True, ""
                self._n_line_breaks += character == "\n"
                if character == "\n" and self._n_line_breaks == 2:
                    yield judge.look_at_end

    def _collect(self, is_in_doubt: bool) -> list[Utterance]:
        if is_in_doubt:
            self._wait = min(self._wait, schedule.STEP)
        pieces, self._judge.ready = self._judge.ready, []
        return pieces


def stream(streamer: Streamer, fragments: Iterable[str]) -> Iterator[str]:
    for fragment in fragments:
        yield from streamer.push(fragment)
    yield from streamer.flush()


async def astream(streamer: Streamer, fragments: AsyncIterable[str]) -> AsyncIterator[str]:
    from asyncio import to_thread

    async for fragment in fragments:
        for piece in await streamer.apush_utterances(fragment):
            yield piece.text
    for sentence in await to_thread(streamer.flush):
        yield sentence
