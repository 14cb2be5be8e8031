"""A text aggregator for Pipecat."""

from collections.abc import AsyncIterator, Collection
from functools import partial

from pipecat.utils.text.base_text_aggregator import Aggregation, BaseTextAggregator, TextType

from ..runtime.schedule import LOOK_AHEAD
from ..runtime.segmenter import Segmenter
from ..runtime.stream import MAX_LENGTH
from ..runtime.stream_judge import Utterance
from .choice import chosen


class ThaiTextAggregator(BaseTextAggregator):
    """Gives trimmed sentences. With `speakable`, they have no markup.

    The lengths are those of `Segmenter.streamer`.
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
    ) -> None:
        super().__init__()
        streamer = chosen(segmenter, abbreviations).streamer
        self._new_streamer = partial(streamer, look_ahead, max_length, first_length)
        self._streamer, self._speakable = self._new_streamer(), speakable

    @property
    def text(self) -> Aggregation:
        return Aggregation(self._streamer.held.strip(), TextType.SENTENCE)

    async def aggregate(self, text: str) -> AsyncIterator[Aggregation]:
        streamer = self._streamer
        for piece in await streamer.apush_utterances(text):
            if streamer is self._streamer and (sentence := self._joined([piece])):
                yield sentence

    async def flush(self) -> Aggregation | None:
        """Pipecat takes one aggregation here, so all that is held comes together."""
        return self._joined(self._streamer.flush_utterances())

    async def handle_interruption(self) -> None:
        await self.reset()

    async def reset(self) -> None:
        # A new one, since an `aggregate` that is under way may still be using the old.
        self._streamer = self._new_streamer()

    def _joined(self, pieces: list[Utterance]) -> Aggregation | None:
        if self._speakable:
            text = " ".join(piece.speakable for piece in pieces if piece.speakable)
        else:
            text = "".join(piece.text for piece in pieces).strip()
        return Aggregation(text, TextType.SENTENCE) if text else None
