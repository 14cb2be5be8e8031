"""A sentence tokenizer for LiveKit Agents."""

from collections.abc import Callable, Collection
from functools import partial

from livekit.agents.tokenize import SentenceStream, SentenceTokenizer, TokenData
from livekit.agents.utils import shortuuid

from ..runtime.schedule import LOOK_AHEAD
from ..runtime.segmenter import Segmenter
from ..runtime.stream import MAX_LENGTH, Streamer
from ..runtime.stream_judge import Utterance
from .choice import chosen


class ThaiSentenceTokenizer(SentenceTokenizer):
    """Gives trimmed sentences, or with `retain_format` sentences that join back to the text.

    With `speakable`, they have no markup. The lengths are those of `Segmenter.streamer`.
    """

    def __init__(
        self,
        *,
        segmenter: Segmenter | None = None,
        abbreviations: Collection[str] | None = None,
        look_ahead: int = LOOK_AHEAD,
        max_length: int = MAX_LENGTH,
        first_length: int | None = None,
        speakable: bool = False,
        retain_format: bool = False,
    ) -> None:
        if speakable and retain_format:
            raise ValueError("speakable removes the format, so retain_format cannot go with it")
        streamer = chosen(segmenter, abbreviations).streamer
        self._new_streamer = partial(streamer, look_ahead, max_length, first_length)
        self._new_streamer()  # checks the lengths now
        self._speakable, self._retain_format = speakable, retain_format

    def tokenize(self, text: str, *, language: str | None = None) -> list[str]:
        streamer = self._new_streamer()
        return self._tokens(streamer.push_utterances(text) + streamer.flush_utterances())

    def stream(self, *, language: str | None = None) -> SentenceStream:
        return _ThaiSentenceStream(self._new_streamer(), self._tokens)

    def _tokens(self, pieces: list[Utterance]) -> list[str]:
        if self._retain_format:
            return [piece.text for piece in pieces]
        tokens = (piece.speakable if self._speakable else piece.text.strip() for piece in pieces)
        return list(filter(None, tokens))


class _ThaiSentenceStream(SentenceStream):
    """A flush ends a segment. An interruption closes the stream, which drops what it holds."""

    def __init__(self, streamer: Streamer, tokens: Callable[[list[Utterance]], list[str]]) -> None:
        super().__init__()
        self._streamer, self._tokens = streamer, tokens
        self._segment_id = shortuuid()

    def push_text(self, text: str) -> None:
        self._check_not_closed()
        self._send(self._streamer.push_utterances(text))

    def flush(self) -> None:
        self._check_not_closed()
        self._send(self._streamer.flush_utterances())
        self._segment_id = shortuuid()

    def end_input(self) -> None:
        self.flush()
        self._do_close()

    async def aclose(self) -> None:
        self._do_close()

    def _send(self, pieces: list[Utterance]) -> None:
        for token in self._tokens(pieces):
            self._event_ch.send_nowait(TokenData(segment_id=self._segment_id, token=token))
