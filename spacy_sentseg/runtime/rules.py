"""The few things that are certain about a boundary. They overrule the network."""

import re
import string
import unicodedata

import numpy as np
from numpy.typing import NDArray

from ..text.characters import EMOJI_RANGES, TABLE_SIZE, Kind, to_codes
from ..text.clean import CleanText
from ..text.tokens import Tokens
from .abbreviations import NEVER_LAST, is_abbreviation, pattern_of
from .decode import Doubles

_OPENERS, _CLOSERS = "([{“‘«「", ")]}”’»」"
_LEADING_VOWELS = "เแโใไ"
_CONSONANTS = "".join(map(chr, range(ord("ก"), ord("ฮ") + 1)))
_THAI_MARKS = "".join(map(chr, (*range(0x0E2F, 0x0E3B), *range(0x0E45, 0x0E4F))))
_EMOJI = "".join(f"{chr(first)}-{chr(last)}" for first, last in EMOJI_RANGES)

# What may stand on each side of a cut, by what the cut falls on.
_JOINED, _SPACE, _NEWLINE = 1, 2, 4
_GAPS = np.full(len(Kind), _JOINED, dtype=np.uint8)
_GAPS[Kind.SPACE], _GAPS[Kind.NEWLINE] = _SPACE, _NEWLINE


def _sides() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    before = np.full(TABLE_SIZE, _SPACE | _NEWLINE, dtype=np.uint8)
    after = before.copy()
    ends = _CONSONANTS + _THAI_MARKS + _CLOSERS + string.ascii_letters + string.digits + ".?!…"
    before[to_codes(ends)] |= _JOINED
    after[to_codes(_CONSONANTS + _LEADING_VOWELS + "“")] |= _JOINED
    for first, last in EMOJI_RANGES:
        before[first : last + 1] |= _JOINED
        after[first : last + 1] = _NEWLINE  # emoji trail a sentence, unless they open a line
    before[to_codes(_OPENERS + _LEADING_VOWELS + "\u0e31,")] = 0
    combining = "".join(c for c in map(chr, range(0x300, 0x2100)) if unicodedata.combining(c))
    after[to_codes(_THAI_MARKS + _CLOSERS + combining + ",;:%?!")] = 0
    after[to_codes(".…")] = _NEWLINE
    return before, after


_BEFORE, _AFTER = _sides()

# In clean text all whitespace is one space, and a cut at a space is the space's own position.
_WORD_END = "(?![ก-ฮะ-ฺ็-๎])"
_STOP = re.compile(rf"""[.?!。][.?!]*(?P<closers>["'{re.escape(_CLOSERS)}]*)(?: ?[{_EMOJI}])*""")
_LAST_WORD = re.compile(r"[A-Za-z.]*[A-Za-z]\Z|[ก-๎.]*[ก-๎]\Z|\d+\Z")
_NEXT_UNIT = re.compile(r"\d (?=(?:[ก-ฮ]{1,3}|มี|มิ|เม)\.)")
_PARTICLE = re.compile(f"ค(?:รับ|่ะ|(?:ะ|ับ|ร้าบ){_WORD_END})|นะ(?!โม)|จ[้๊]ะ")
_POLITE = ("ครับ", "ค่ะ", "คะ")
_CLOSING_QUOTE = re.compile(r"""["'](?![^ ])""")
_SILENT = re.compile("์")
_URL = re.compile(r"://[^ ]+")
_BULLET = r"[-–•●○▪■◦*]"
_LIST_MARKER = re.compile(rf" (?:{_BULLET}(?!\d|{_BULLET})|\(?(?:\d\d?|[ก-งa-e])(?:\)|\.(?= )))")
_SPELLED_OUT = re.compile(r"[ก-๎]*[ะ-ูเ-ไ็-์][ก-๎]*")


def apply_rules(
    text: CleanText, tokens: Tokens, probabilities: Doubles, abbreviations: tuple[str, ...]
) -> NDArray[np.bool_]:
    """Set certain boundaries to 1 in `probabilities`, and say which tokens may start a sentence."""
    positions = tokens.positions
    gaps = _GAPS.take(tokens.types)
    before = _BEFORE.take(text.codes.take(positions - 1), mode="clip")
    after = _AFTER.take(text.codes.take(positions + (gaps != _JOINED)), mode="clip")
    allowed = (before & after & gaps) != 0

    forbidden, forced = _stops(text.text, tokens)
    forbidden += _inside_phrases(text.text)
    if abbreviations:
        for match in pattern_of(abbreviations).finditer(text.text):
            forbidden += range(match.start() + 1, match.end() + 1)
    lines = positions[gaps == _NEWLINE].tolist()
    forced += [position for position in lines if text.text.endswith(_POLITE, 0, position)]
    items = [position for position in lines if _LIST_MARKER.match(text.text, position)]
    for position in (*items, *positions.take(tokens.paragraphs[:-1]).tolist()):
        if marker := _LIST_MARKER.match(text.text, position):
            forbidden.append(marker.end())

    if forbidden or forced or items:
        verdicts = np.zeros(len(text.codes) + 1, dtype=np.int8)
        verdicts[forced] = 1
        verdicts[forbidden] = -1
        verdicts[items] = 2
        verdicts = verdicts.take(positions)
        allowed = (allowed & (verdicts >= 0)) | (verdicts == 2)
        probabilities[verdicts > 0] = 1
    allowed[tokens.paragraphs[:-1]] = True
    return allowed


def _inside_phrases(text: str) -> list[int]:
    """Positions before a particle, a closing quote, a unit or a silent letter, or inside a URL."""
    found = []
    for match in _PARTICLE.finditer(text):
        start = match.start() - (text[match.start() - 1] == " ")
        if text[start - 1] not in '?!."”':  # after those it is an answer: "yes"
            found.append(start)
    found += [match.start() - 1 for match in _CLOSING_QUOTE.finditer(text)]
    found += [match.end() - 1 for match in _NEXT_UNIT.finditer(text)]
    for match in _SILENT.finditer(text):
        found.append(match.start() - 1 - (text[match.start() - 1] in "\u0e34\u0e38"))
    for match in _URL.finditer(text):
        found += range(*match.span())
    return found


def _stops(text: str, tokens: Tokens) -> tuple[list[int], list[int]]:
    """Positions after punctuation where a cut is forbidden, and those where it is certain."""
    forbidden: list[int] = []
    forced: list[int] = []
    for stop in _STOP.finditer(text):
        verdict = _judge_stop(text, stop, tokens)
        if verdict is not None:
            (forced if verdict else forbidden).append(stop.end())
    return forbidden, forced


def _judge_stop(text: str, stop: re.Match[str], tokens: Tokens) -> bool | None:
    """Whether a sentence ends with this punctuation, or None if the network is to say."""
    start, end = stop.span()
    spaced = text.startswith(" ", end)
    following = text[end + spaced : end + spaced + 1]
    if stop["closers"]:  # speech may go on after its closing quote: "...?" she asked
        return True if spaced and following in ('"', "“") else None
    found = _LAST_WORD.search(text, max(0, start - 16), start)
    if not found or following.islower():
        return False if found and found[0].isascii() and text[start] == "." else None
    word = found[0]
    if text[start] != ".":
        brand = word.isascii() and word[0].isupper() and not following.isascii()  # Yahoo!
        return None if word.isdigit() or brand else True
    if text.startswith("..", start):
        return None
    if word.isdigit():  # the number of an item, or a sentence that ends in a number
        item = len(word) <= 2 and text[found.start() - 1] == " " and not following.isascii()
        return False if item or not spaced else None
    if not word.isascii():
        # Thai has no space before an abbreviation, so the last token stands for the last word.
        token_start = tokens.positions[tokens.positions.searchsorted(start) - 1]
        piece = text[max(token_start, found.start()) : start]
        if "." in word[-4:] or len(piece) < 3 or not _SPELLED_OUT.fullmatch(piece):
            title = NEVER_LAST.search(word)
            return False if title or not spaced or following.isdigit() else None
        word = piece
    if is_abbreviation(word):
        return False if NEVER_LAST.search(word) or not spaced or following.isdigit() else None
    return True if spaced else None
