"""Dictionary words: a run of Thai letters is cut into the fewest words of PyThaiNLP's list.

SentencePiece does the search, with a unigram model in which every word costs the same.
"""

import re
import struct
from functools import cache
from importlib.util import find_spec
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceProcessor

from .characters import from_codes, to_codes

_LETTER = "[ก-ฺเ-๎]"
_RUNS = re.compile(rf"({_LETTER}+)|[^\W\dก-๛_]+|\d+(?:[.,]\d+)*|\s+|.", re.DOTALL)
INSIDE_SYLLABLE = re.compile(
    "(?<=[เ-ไั])|(?<=ั[่-๋])|(?=[ะ-ฺๅ็-๎]|[ก-ฮ][ิุ]?์)|(?<=เ[ก-ฮ][ีื])|(?<=เ[ก-ฮ][ีื][่-๋])"
)
"""Matches where the spelling alone shows that no word can start."""
_LAST_THAI = ord("๛")
_LEADS, _FOLLOWS = np.zeros((2, _LAST_THAI + 1), dtype="<u4")
_LEADS[to_codes("เแโใไั")] = 0x100
_FOLLOWS[ord("ะ") : ord("ฺ") + 1] = _FOLLOWS[ord("็") : ord("๎") + 1] = 0x200

# The fields of sentencepiece_model.proto that the model needs, as Protocol Buffers writes them.
_SCORE = b"\x15" + struct.pack("<f", -1.0)
_UNKNOWN_TYPE = b"\x18\x02"
_NO_DUMMY_PREFIX = b"\x1a\x02\x18\x00"
_MAX_LETTERS = 40
"""Up to here, a piece's size fits one byte. Longer entries of the list are sayings and titles."""


def _bound(text: str) -> str:
    """A letter that carries a vowel or mark becomes another, so that no word matches it alone."""
    codes = np.minimum(to_codes(text), _LAST_THAI)
    bound = codes.copy()
    bound[1:] += _LEADS.take(codes[:-1])
    bound[:-1] += _FOLLOWS.take(codes[1:])
    return from_codes(np.where(codes > ord(" "), bound, codes))


def _piece(word: str, field: bytes) -> bytes:
    text = word.encode()
    return b"\n%c\n%c%b%b" % (len(text) + len(field) + 2, len(text), text, field)


@cache
def _dictionary() -> SentencePieceProcessor:
    # Importing PyThaiNLP is slow and writes to the home folder, so only its file is used.
    spec = find_spec("pythainlp")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("Cutting words needs PyThaiNLP's word list: install pythainlp")
    listed = (Path(spec.origin).parent / "corpus" / "words_th.txt").read_text("utf-8-sig")
    words = dict.fromkeys(re.findall(f"(?m)^{_LETTER}{{1,{_MAX_LETTERS}}}$", listed))
    pieces = [_piece("<unk>", _UNKNOWN_TYPE)]
    pieces += (_piece(word, _SCORE) for word in _bound(" ".join(words)).split(" "))
    return SentencePieceProcessor(model_proto=b"".join(pieces) + _NO_DUMMY_PREFIX)


def split_words(text: str) -> list[str]:
    """Words, numbers, runs of whitespace and single marks, which join back to `text`."""
    words: list[str] = []
    bound = _bound(text)
    for run in _RUNS.finditer(text):
        if run.lastindex:
            words += _thai_words(run[0], bound[run.start() : run.end()])
        else:
            words.append(run[0])
    return words


def _thai_words(run: str, bound: str) -> list[str]:
    """Around a word that the list lacks, the search may cut a syllable. Those cuts are dropped."""
    ends = accumulate(map(len, _dictionary().encode(bound, return_type=str)[:-1]))
    cuts = [end for end in ends if not INSIDE_SYLLABLE.match(run, end)]
    return [run[start:end] for start, end in pairwise([0, *cuts, len(run)])]
