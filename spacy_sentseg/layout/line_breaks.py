"""Tell the line breaks that are certain cuts from those that are wraps, or may be."""

import re
from itertools import groupby

from ..text.characters import EMOJI
from ..text.clean import BREAK
from ..text.thai import COMPLEMENT, POLITE_END
from .lines import DOUBTFUL, SEALED, Line
from .page import HIDDEN, Layout, Level

REACH = 4
"""A line is compared with this many on each side."""
NARROW = 48
"""Text is seldom wrapped at fewer characters than this."""
WIDE = 260
"""Text is never wrapped at more characters than this."""

_NARROWEST = 20
"""Not even a column is wrapped at fewer characters than this."""
_SHORT_ITEM = 32
_OPEN = "\n"
_UNFINISHED = (
    *[
        "และ",
        "หรือ",
        "ของ",
        "ที่",
        "การ",
        "ความ",
        "ใน",
        "จะ",
        "ว่า",
        "ซึ่ง",
        "เพื่อ",
        "โดย",
        "กับ",
        "แต่",
        "จาก",
        "ตาม",
        "เป็น",
        "คือ",
        "ให้",
    ],
    *["แห่ง", "ถึง", "เมื่อ", "เวลา", ",", "(", "“", "/", "-"],
    *(
        f" {word}"
        for word in [
            "the",
            "a",
            "an",
            "of",
            "to",
            "in",
            "on",
            "at",
            "by",
            "and",
            "or",
            "for",
            "with",
            "from",
            "that",
        ]
    ),
)
"""Endings after which a sentence most often goes on. They only keep a cut from being certain."""
_REFERRING = re.compile(r"(?:ตาม|ใน|แห่ง|ถึง|และ|หรือ|บังคับ|เวลา|ข้อ|มาตรา|ที่|ร้อยละ)\Z")
_CONTINUING = re.compile(
    rf"และ|หรือ|ซึ่ง|เพื่อ(?!น)|โดย|กับ|แต่(?![่ง]|ละ)|เพราะ|คือ|รวมทั้ง|ตลอดจน|{COMPLEMENT}|[ๆ)”,]|555"
    rf"|[{EMOJI}]+\Z"
)
_COMPLEMENT = re.compile(f"{COMPLEMENT}|เพราะ")
_ANSWER = re.compile("(?:ครับ|ค่ะ)(?:ผม)? [ก-ไ]")
_IN_CLUSTER = re.compile(r"[เ-ไั]\n[ก-ฮ]|[ก-๎]\n[ะ-ฺ็-๎]")
_THAI = re.compile("[ก-ฮ]")
_LETTERS = re.compile(r"[^\W\d_]{2}")


def judge_breaks(layout: Layout, lines: list[Line]) -> list[str]:
    """What stands in `prose` for the break after each line."""
    gaps: list[str] = []
    for has_words, group in groupby(lines, key=lambda line: bool(line.words)):
        run = list(group)
        if has_words:
            _mark_start(layout, run[0], Level.BLOCK)
            gaps += _judge_run(layout, run)
            gaps.append(BREAK)
        else:
            gaps += _OPEN * len(run)
    return gaps


def _judge_run(layout: Layout, run: list[Line]) -> list[str]:
    gaps, plain, voters = [], [], []
    for number in range(1, len(run)):
        above, line = run[number - 1], run[number]
        near = run[max(0, number - 1 - REACH) : number + REACH]
        level = _structure(above, line, near)
        if level is not None:
            _mark_start(layout, line, level)
            gaps.append(BREAK)
            continue
        gap = _judge_plain(above, line, near, is_last=near[-1] is run[-1])
        if gap == BREAK:
            layout.breaks.append((line.start, Level.LINE))
        if gap in (BREAK, _OPEN):
            plain.append(gap)
            voters.append(line.start)
        gaps.append(gap)
    if _OPEN in plain and len(plain) > 1:
        layout.line_runs.append(voters)
    return gaps


def _mark_start(layout: Layout, line: Line, level: Level) -> None:
    starts_section = line.kind in ("heading", "chapter", "section")
    layout.breaks.append((line.start, Level.SECTION if starts_section else level))
    if line.kind in DOUBTFUL:  # no cut parts a label from its words
        rest = line.prose[line.label_end - line.start :]
        if words := rest.lstrip(f" \t\xa0{HIDDEN}"):
            layout.whole.append((line.start, line.label_end + len(rest) - len(words) + 1))


def _structure(above: Line, line: Line, near: list[Line]) -> Level | None:
    """The level of the cut between two lines, if their kinds make one."""
    kinds = {above.kind, line.kind}
    if kinds <= {"row", "divider"}:
        return Level.LINE
    if kinds & SEALED or (line.quotes != above.quotes):
        return Level.BLOCK
    if line.kind == "bullet" or "bold" in kinds:
        return Level.LINE
    if line.kind in DOUBTFUL:
        in_series = sum(other.kind == line.kind for other in near) > 1
        if line.kind in ("section", "time") or not in_series:
            if _REFERRING.search(above.words[-8:]):
                return None
            if not in_series and line.kind in ("letter", "time", "field"):
                return Level.LINE if len(above.words) < NARROW else None
        return Level.LINE
    if above.kind == "section" and above.label_end >= above.start + len(above.prose.rstrip()):
        return Level.LINE
    return None


def _judge_plain(above: Line, line: Line, near: list[Line], *, is_last: bool) -> str:
    """A certain cut, a wrap (a space or nothing), or a break that the network is to judge."""
    before, after = above.words, line.words
    if POLITE_END.search(before[-8:]) and not _COMPLEMENT.match(after):
        return BREAK
    if _IN_CLUSTER.match(f"{before[-1]}\n{after[0]}"):
        return HIDDEN
    unfinished = before.endswith(_UNFINISHED)
    if len(before) > WIDE and not unfinished:
        return BREAK
    thai = _THAI.search(before), _THAI.search(after)
    if not any(thai) and len(before) >= NARROW * 2 // 3 and (unfinished or after[0].islower()):
        return " "
    # ของ is also a noun, with which an item of a list may begin.
    is_owned = after.startswith("ของ") and len(before) >= _NARROWEST
    if unfinished or is_owned or _CONTINUING.match(after):
        return _OPEN
    if len(after) > WIDE or (len(before) < NARROW and _ANSWER.match(after)):
        return BREAK
    if above.kind in ("number", "bullet") and len(before) < _SHORT_ITEM:
        return BREAK
    if any(thai) and not all(thai) and len(before) < NARROW:
        other = after if thai[0] else before
        if _LETTERS.search(other) and not other[0].islower():
            return BREAK  # a line and its translation
    if len(near) < 3:
        return _OPEN
    widths = [len(other.words) for other in near]
    widest = max(widths)
    if len(before) < min(NARROW, 0.4 * widest):
        # Where text wraps only at spaces, a line is short if the next phrase is long.
        return BREAK if len(before) + len(after.partition(" ")[0]) < widest else _OPEN
    if widest < NARROW:
        full = [width >= 0.8 * widest for width in (widths[:-1] if is_last else widths)]
        even = sum(full) >= max(0.7 * len(full), 2 if widest >= 36 else 4)
        return _OPEN if even and widest >= _NARROWEST else BREAK
    return _OPEN if any(thai) or not any(o.words[0].islower() for o in near[1:]) else " "
