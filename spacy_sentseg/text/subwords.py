"""Subword tokens, from a SentencePiece model whose pieces cover every character."""

import numpy as np
from sentencepiece import SentencePieceProcessor

from .characters import EMOJI_RANGES, TABLE_SIZE, Ints, from_codes
from .clean import CleanText

UNKNOWN_CHARACTER = "\ufffd"
UNKNOWN_EMOJI = "😊"


class Subwords:
    """Cuts clean text into pieces. A piece that follows a space begins with that space."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = SentencePieceProcessor(model_proto=model)
        self.pieces: list[str] = self._processor.id_to_piece(list(range(len(self._processor))))
        self._lengths = np.array([len(piece) for piece in self.pieces])
        # SentencePiece merges a run of unknown characters into one id, which would lose offsets.
        self._known = np.full(TABLE_SIZE, ord(UNKNOWN_CHARACTER), dtype="<u4")
        for first, last in EMOJI_RANGES:
            self._known[first : last + 1] = ord(UNKNOWN_EMOJI)
        known = [ord(" "), *(ord(piece) for piece in self.pieces if len(piece) == 1)]
        self._known[known] = known

    def __len__(self) -> int:
        return len(self.pieces)

    def __call__(self, text: CleanText) -> tuple[Ints, Ints]:
        """Each token's id, and its position in the clean text."""
        known = from_codes(self._known.take(text.codes))
        ids = self._processor.encode(known, return_type="numpy").astype(np.int64)
        lengths = self._lengths.take(ids)
        return ids, lengths.cumsum() - lengths
