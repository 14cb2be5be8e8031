"""Lookup tables over code points, so that no step loops over characters in Python."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

TABLE_SIZE = 0x20000
"""Code points past the tables share their last entry."""


class Kind(IntEnum):
    """What a character is. All but the last are also the network's token types."""

    PUNCTUATION = 0
    THAI = 1
    LATIN = 2
    DIGIT = 3
    SPACE = 4
    NEWLINE = 5
    INVISIBLE = 6


N_TOKEN_TYPES = int(Kind.INVISIBLE)

UNFINISHED = "\ufffd"
"""Straight after a text's last visible character, this tells the network that more is to come."""

NEWLINES = "\n\r\x85\u2028\u2029"
SPACES = "\t\v\f\x1c\x1d\x1e\x1f \xa0\u1680\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
EMOJI_RANGES = ((0x231A, 0x23FF), (0x2600, 0x27BF), (0x2B00, 0x2B55), (0x1F000, 0x1FAFF))
_INVISIBLE_RANGES = (
    (0x00, 0x1F),
    (0x7F, 0x9F),
    (0xAD, 0xAD),
    (0x200B, 0x200F),
    (0x202A, 0x202E),
    (0x2060, 0x206F),
    (0xD800, 0xDFFF),
    (0xFE00, 0xFE0F),
    (0xFEFF, 0xFEFF),
)


def _character_class(ranges: tuple[tuple[int, int], ...]) -> str:
    return "".join(rf"\U{first:08x}-\U{last:08x}" for first, last in ranges)


EMOJI = _character_class(EMOJI_RANGES)
"""For use between the brackets of a regular expression, as is `BLANKS`."""
BLANKS = SPACES + NEWLINES + _character_class(_INVISIBLE_RANGES)


def to_codes(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype="<u4")


def from_codes(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le")


def _kinds() -> NDArray[np.uint8]:
    table = np.full(TABLE_SIZE, Kind.PUNCTUATION, dtype=np.uint8)
    for kind, ranges in (
        (Kind.THAI, ((0x0E01, 0x0E3A), (0x0E40, 0x0E4E))),
        (Kind.LATIN, ((0x41, 0x5A), (0x61, 0x7A), (0xC0, 0xD6), (0xD8, 0xF6), (0xF8, 0x24F))),
        (Kind.DIGIT, ((0x30, 0x39), (0x0E50, 0x0E59))),
        (Kind.INVISIBLE, _INVISIBLE_RANGES),
    ):
        for first, last in ranges:
            table[first : last + 1] = kind
    table[to_codes(SPACES)] = Kind.SPACE
    table[to_codes(NEWLINES)] = Kind.NEWLINE
    return table


KINDS = _kinds()
