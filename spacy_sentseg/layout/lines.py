"""Read each line by how it begins: a heading, an item, a row, a quote, or plain words."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ..text.characters import EMOJI
from ..text.clean import BREAK
from ..text.thai import POLITE, POLITE_END, REFERS, SECTION_NUMBER, SECTION_WORDS
from .page import HIDDEN, OBJECT, Heading, Layout
from .tags import MAX_WHOLE

MAX_HEADING = 160
_SHORT_NAME = 48

_PADDING = " \t\f\xa0\u3000\u200b\ufeff" + BREAK
_PAD = f"[{_PADDING}{HIDDEN}]"
_DEPTHS = {
    **{"บรรพ": 1, "ภาค": 1, "Part": 1, "ลักษณะ": 2},
    **{"บท": 3, "หมวด": 3, "หน่วย": 3, "ภาคผนวก": 3, "Chapter": 3, "ตอน": 4, "ส่วน": 4},
}
_MARKED_DEPTHS = 6
"""A heading that is known only by its words lies below all that have marks or tags."""
DEEPEST = _MARKED_DEPTHS + max(_DEPTHS.values())
_CHAPTER_NAMES = ("บทนำ", "บทสรุป", "บทส่งท้าย", "บทเฉพาะกาล")
"""These head a chapter alone, or name a numbered one."""
_NAMED = (
    f"{'|'.join(_CHAPTER_NAMES)}|คำนำ|สารบัญ|บทคัดย่อ|บรรณานุกรม|เอกสารอ้างอิง"
    "|ภาคผนวก(?: [ก-ฮ](?: .{0,60})?)?"
)
_COUNT = "(?:หนึ่ง|สอง|สาม|สี่|ห้า|หก|เจ็ด|แปด|เก้า|ยี่|สิบ|เอ็ด){1,3}"
_UNIT = "ล้าน|แสน|หมื่น|พัน|บาท|เท่า|เปอร์|กิโล|เมตร|ลิตร|นิ้ว|ตัน|องศา|ชั่วโมง|นาที|น\\.|%"
_CLOCK = r"\d\d?[:.]\d\d(?::\d\d)?(?: ?[AP]M)?"
_NAME = r"[^\s:]{1,24}+(?: [^\s:]{1,24}+)?"
_KINDS = {
    "code": OBJECT,
    "heading": r"#{1,6}[ \t]+(?=\S)",
    "rule": rf"(?:[-*_=] *+){{3,}}+{_PAD}*$",
    "row": r"\|(?=.*\|)",
    "divider": r":?-+:? *\|[-:| ]*$",
    "bullet": r"(?:[-–*+][ \t]+|o[ \t]+(?=[ก-ไ])|"
    r"[→⇒•●○▪■□◦‣⁃➢➤►✓\uf0a7\uf0a8\uf0b7\uf076\uf0d8\uf0fc][ \t]*)"
    r"(?:\[[ xX]\] )?(?=\S)",
    "chapter": rf"(?:(?P<part>{'|'.join(_DEPTHS)})(?:ที่| ?(?<!ตอน)(?<!ตอน )(?<!ส่วน)(?<!ส่วน ))"
    rf" ?(?:\d{{1,4}}|(?<=ที่){_COUNT})(?!{REFERS})(?:[ .:].{{0,60}})?|{_NAMED}){_PAD}*$",
    # The rest may also be where a sentence happened to wrap.
    "section": rf"(?:{'|'.join(SECTION_WORDS)}){SECTION_NUMBER}(?!\S)(?!{REFERS})",
    "number": r"(?:\(?\d{1,3}(?:\.\d\d?)*+(?:\.?\)|\.(?!\d))|\[\^?\d{1,3}\]:?)(?! *\(\d)"
    rf"|\d\d?(?:\.\d\d?)++ (?! *(?:{_UNIT}))",
    "letter": r"\(?(?:[ก-ฮa-zA-Z]|[ivx]{2,4}|[IVX]{2,4})(?:\)|\.(?= ))",
    "dash": r"[-–*](?=[^\W\d])",
    "emoji": rf"(?:[{EMOJI}▶][\ufe0f\u200d]*+|\d\ufe0f?\u20e3)++(?= *[^\W\d])",
    "time": rf"\[?(?:\d{{1,4}}[/-]\d\d?[/-]\d{{1,4}},? )?{_CLOCK}\]?(?: -)?[ \t]+(?!น\.|นาฬิกา)"
    rf"(?:{_NAME}:|\S{{1,12}}(?=[ \t]))?",
    "field": rf"{_NAME} ?:(?!//|\d|[()])",
}
_LINE = re.compile(
    rf"{_PAD}*+(?P<quote>(?:>[ \t]*+)++(?![.=_<\d]))?{_PAD}*+"
    f"(?:{'|'.join(f'(?P<_{kind}>{pattern})' for kind, pattern in _KINDS.items())})?"
)
_AFTER_TITLE = re.compile(r" #+\Z|\{#[\w-]+\}\Z|\[\[[\w-]+\]\]\Z")
"""A heading's closing marks, or the name of its anchor."""
_BARE_CHAPTER = re.compile(rf"\D+\d+|\S+ที่ ?{_COUNT}|ภาคผนวก(?: [ก-ฮ])?")
_TALK = re.compile(rf"{POLITE}(?: |\Z)|[?!] +[ก-ไ]")
"""What shows that a line only begins as a chapter's title does."""
_BOLD_LINE = re.compile(r"\*\*[^*]+\*\*:?")

SEALED = {"code", "heading", "chapter", "rule", "row", "divider"}
"""Kinds of line that are one unit, whatever they hold."""
DOUBTFUL = {"section", "number", "letter", "dash", "emoji", "time", "field"}


@dataclass(slots=True)
class Line:
    start: int
    """Past the indentation."""
    indent: str
    prose: str
    words: str
    """The visible characters, trimmed. Empty for a blank line."""
    kind: str = ""
    quotes: int = 0
    label_end: int = 0
    """Where the words after a marker such as "1." begin."""
    part: str = ""
    """What a chapter is called, which gives its depth."""


def may_be_marked(text: str) -> bool:
    return _match(text).lastgroup is not None


def read_lines(layout: Layout, *, unfinished: bool) -> list[Line]:
    lines, start = [], 0
    for prose in layout.prose.split("\n"):
        lines.append(_read(layout, start, prose))
        start += len(prose) + 1
    _find_bare_rows(lines)
    is_alone = not unfinished and [line.words for line in lines[1:3]] in ([], [""])
    if is_alone and lines[0].kind == "chapter":  # with nothing to head, it is a message
        lines[0].kind = ""
    for number, line in enumerate(lines):
        if line.kind == "rule" and _is_underline(lines, number):
            title = lines[number - 1]
            end = line.start + len(line.prose)
            _add_heading(layout, title, 1 if line.words[0] == "=" else 2, end=end)
            title.kind, line.words = "heading", ""
            line.prose = layout.hide(line.start, end, opens=False)
        elif line.kind in ("rule", "divider"):
            layout.hide(line.start, line.start + len(line.prose), opens=True)
        elif line.kind == "chapter":
            _add_chapter(layout, line, lines[number + 1 : number + 5])
    for line in lines:
        if line.kind in SEALED and line.words and line.kind != "code":
            size = len(layout.text[line.start : line.start + len(line.prose)].rstrip()) or 1
            line.prose = layout.seal(line.start, line.start + size) + line.prose[size:]
    return lines


def _match(prose: str) -> re.Match[str]:
    match = _LINE.match(prose)
    assert match is not None
    return match


def _read(layout: Layout, base: int, prose: str) -> Line:
    if not prose:
        return Line(base, "", "", "")
    match = _match(prose)
    group = match.lastgroup or ""
    kind, quotes = group[1:] if group.startswith("_") else "", 0
    text = layout.text[base : base + len(prose)]
    indent = len(text) - len(text.lstrip().lstrip(_PADDING).lstrip())
    for name in ("quote", "_heading", "_bullet") if group else ():
        if match[name]:
            first, last = match.span(name)
            hidden = layout.hide(base + first, base + last, opens=last < len(prose))
            prose = prose[:first] + hidden + prose[last:]
            quotes += match[name].count(">")
    words = prose.replace(HIDDEN, "").strip(_PADDING)
    line = Line(base + indent, prose[:indent], prose[indent:], words, kind, quotes)
    line.label_end, line.part = base + match.end(), match["part"] or "บท"
    if kind == "chapter" and _TALK.search(words):
        line.kind = ""
    elif kind == "heading":
        if len(words) <= MAX_WHOLE:
            _add_heading(layout, line, match[group].count("#"))
        if len(words) > MAX_HEADING:
            line.kind = "bullet"
    elif kind == "row" and not words.strip("|-: \t"):
        line.kind = "divider"
    elif kind in ("", "field") and _BOLD_LINE.fullmatch(text.strip()):
        line.kind = "bold"
    return line


def _title(layout: Layout, line: Line) -> str:
    """The line's words, with the signs that were masked in inline code and escapes put back."""
    written = layout.text[line.start : line.start + len(line.prose)]
    letters = (
        own if read == "-" or (read == "'" and own != "&") else read
        for read, own in zip(line.prose, written, strict=True)
        if read != HIDDEN
    )
    title = " ".join("".join(letters).strip(_PADDING).split())
    return _AFTER_TITLE.sub("", title).rstrip() or title


def _add_heading(layout: Layout, line: Line, depth: int, *, end: int = 0, name: str = "") -> None:
    end = end or line.start + len(line.prose.rstrip())
    title = f"{_title(layout, line)} {name}".rstrip()
    layout.headings.append(Heading(line.start, end, depth, title))


def _add_chapter(layout: Layout, line: Line, below: list[Line]) -> None:
    depth = _MARKED_DEPTHS + _DEPTHS[line.part]
    if _BARE_CHAPTER.fullmatch(line.words) and (name := _chapter_name(below)):
        name.kind = "" if name.kind == "chapter" else name.kind
        end = name.start + len(name.prose.rstrip())
        _add_heading(layout, line, depth, end=end, name=_title(layout, name))
    else:
        _add_heading(layout, line, depth)


def _chapter_name(below: list[Line]) -> Line | None:
    """The line between a bare "หมวด ๒" and its first section, or a short one right under it."""
    filled = [line for line in below if line.words]
    if len(filled) < 2:
        return None
    name, after = filled[:2]
    is_plain = name.kind in ("", "bold") or (name is below[0] and name.words in _CHAPTER_NAMES)
    if not is_plain or POLITE_END.search(name.words) or name.words[-1] in ".?!:":
        return None
    if after.kind in ("section", "chapter"):
        return name if len(name.words) <= MAX_HEADING else None
    stands_alone = name is below[0] and not below[1].words
    return name if stands_alone and len(name.words) <= _SHORT_NAME else None


def _is_underline(lines: list[Line], number: int) -> bool:
    """Whether this row of = or - lies under one short line, which it makes a heading."""
    return (
        set(lines[number].words) in ({"="}, {"-"})
        and number > 0
        and lines[number - 1].kind in ("", "bold", "number", "field")
        and 0 < len(lines[number - 1].words) <= MAX_HEADING
        and (number == 1 or not lines[number - 2].words)
    )


def _find_bare_rows(lines: list[Line]) -> None:
    """A table's rows need no bar at their ends, if a divider lies under the first."""
    in_table = False
    for above, line in pairwise(lines):
        in_table = line.kind == "divider" or (in_table and "|" in line.words)
        if in_table:
            for row in (above, line):
                if row.kind not in SEALED and "|" in row.words:
                    row.kind = "row"
