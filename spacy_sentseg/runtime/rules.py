"""The few things that are certain about a boundary, as one table. They overrule the network."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.characters import EMOJI, Codes, Ints, Kind
from ..text.clean import CleanText
from ..text.thai import COMPLEMENT, POLITE, REFERS, SECTION_NUMBER
from ..text.tokens import Tokens
from . import stops
from .abbreviations import pattern_of
from .foreign import find_foreign
from .neighbours import CLOSERS, misfits
from .series import find_series


class Verdict(IntEnum):
    NEVER = -1
    JUDGED = 0
    """By the network, whatever a later rule says."""
    ALWAYS = 1


class Prose(NamedTuple):
    """What the rules read. The position of a cut at a space is the space's own."""

    text: str
    """Clean text, in which a newline stands before each paragraph and nowhere else."""
    codes: Codes
    tokens: Tokens
    openings: list[int]
    """The positions of those newlines."""
    stops: list[stops.Stop]
    labels: list[tuple[int, int]]
    """The numbers of sections and items that count upwards within a paragraph."""
    foreign: list[slice]
    abbreviations: tuple[str, ...]


Finder = Callable[[Prose], Iterable[int | slice | Ints]]
"""Gives the positions to which a rule applies."""


class Rule(NamedTuple):
    name: str
    verdict: Verdict
    find: Finder
    reason: str
    example: str
    """A text in which this rule decides the place marked ‖. The tests check that it does."""


def _matches(pattern: str, place: Callable[[re.Match[str]], int | slice], signs: str) -> Finder:
    """Every match holds one of the `signs`, which are much quicker to look for."""
    finditer = re.compile(pattern).finditer

    def find(prose: Prose) -> Iterable[int | slice]:
        for sign in signs:
            if sign in prose.text:
                return map(place, finditer(prose.text))
        return ()

    return find


def _after(pattern: str, signs: str) -> Finder:
    return _matches(pattern, re.Match.end, signs)


def _before(pattern: str, signs: str) -> Finder:
    """At the start of each match, or at the space before it."""
    return _matches(pattern, lambda m: m.start() - (m.string[m.start() - 1] == " "), signs)


def _at_stops(holds: Callable[[stops.Stop], bool]) -> Finder:
    return lambda prose: [stop.end for stop in filter(holds, prose.stops)] if prose.stops else ()


def _own_abbreviations(prose: Prose) -> list[slice]:
    if not prose.abbreviations:
        return []
    found = pattern_of(prose.abbreviations).finditer(prose.text)
    return [slice(match.start() + 1, match.end() + 1) for match in found]


def _foreign_line_breaks(prose: Prose) -> list[Ints]:
    tokens = prose.tokens
    return [tokens.positions[tokens.types == Kind.NEWLINE.value]] if prose.foreign else []


_STOPS = "。｡។៕။।॥؟۔።։?!"
_ENGLISH = r"[A-Z][a-z']*+,? [a-z]+[ .?!]"
_CJK = "\u3040-\u30ff\u3400-\u9fff"
_NOT_A_LONGER_WORD = (
    "(?!แนน|เน|นอง|น้า|นึง|นิ้ง|นน|มำ|มึก|ยั้น|เยอ|ไขว่|ค้อย|คาน|คึง|ใน"
    "|ข้อง|ขัน|ค้อน|คั่ง|คา|แค|ใจ|ที่|อก|โม|แน่ง|จ๋า|ทิง|เอ๋)"
)
_PARTICLE = re.compile(
    rf"ค(?:รับ|่ะ|ร้าบ|ะ{_NOT_A_LONGER_WORD}|ับ{_NOT_A_LONGER_WORD})"
    rf"|นะ{_NOT_A_LONGER_WORD}|จ[้๊]ะ{_NOT_A_LONGER_WORD}"
)


def _particles(prose: Prose) -> Iterator[int]:
    text = prose.text
    for match in _PARTICLE.finditer(text):
        start = match.start() - (text[match.start() - 1] == " ")
        if text[start - 1] not in '?!."”' and not text.endswith(("ครับ ", "คะ "), 0, start + 1):
            yield start


_MONTHS = r"(?:ม\.ค|ก\.พ|มี\.ค|เม\.ย|พ\.ค|มิ\.ย|ก\.ค|ส\.ค|ก\.ย|ต\.ค|พ\.ย|ธ\.ค)"
_UNITS = r"(?:น|บ|ม|ก|ล|กม|ซม|มม|กก|มก|มล|ชม|ลบ|ตร|จ|อ|ต|ถ|ซ|[พค]\.ศ)"

RULES = (
    Rule(
        "paragraph",
        Verdict.ALWAYS,
        lambda prose: prose.openings,
        "The layout has parted the text here: at a blank line, a heading, an item or a row.",
        "หัวข้อข่าว\n\n‖และเนื้อหา",
    ),
    Rule(
        "user's abbreviation",
        Verdict.NEVER,
        _own_abbreviations,
        "The user has said that this dot ends no sentence.",
        "It weighs ten kilogr. ‖Nobody can lift it",
    ),
    Rule(
        "address",
        Verdict.NEVER,
        _matches(
            r"[:.](?:(?<=:)//|(?<=www\.)|(?<=\.)(?:com|org|net|th|io)/)[^ \n]+",
            lambda match: slice(match.start() + 1, match.end()),
            "/w",
        ),
        "A web address may hold Thai words, dots and question marks.",
        "ดูที่ www.example.org/ค้นหา?‖คำ=ฝน",
    ),
    Rule(
        "another script's stop",
        Verdict.ALWAYS,
        _after(
            rf"[{_STOPS}](?:(?<![?!])|(?<=[{_CJK}].))(?<!។ល។)[。?!]*+"
            rf"[{re.escape(CLOSERS)}]*+(?!/|ល។|(?<=[」』])[とっ]|[,、])",
            _STOPS,
        ),
        "Chinese, Japanese, Khmer, Burmese and others have a mark that only ends sentences.",
        "今天下雨。‖我们在家。",
    ),
    Rule(
        "glued turn",
        Verdict.ALWAYS,
        _after(rf"{POLITE}(?=(?!55)\w(?<![ก-๛_])[ -~]{{1,24}}+[ก-๎][ก-๎ ]{{11}}|{_ENGLISH})", "ค"),
        "Two replies of a language model are often joined with no space.",
        "รอสักครู่นะครับ‖Wi-Fi ของคุณใช้งานได้แล้ว",
    ),
    Rule(
        "glued English",
        Verdict.ALWAYS,
        _after(rf"[.?!](?<=[a-z]{{3}}.)(?={stops.OPENING_WORD.pattern})(?={_ENGLISH})", ".?!"),
        "They are in English too, where a common first word tells the joint from a name in code.",
        "Let me check.‖The order has shipped.",
    ),
    Rule(
        "excellency",
        Verdict.JUDGED,
        _before("ฯพณฯ", "ฯ"),
        "This is the one word that begins with ฯ and may open a sentence.",
        "พิธีเริ่มแล้ว ‖ฯพณฯ เดินทางมาถึง",
    ),
    Rule(
        "leading emoji",
        Verdict.JUDGED,
        _matches(rf" [{EMOJI}](?<![,(]..)[{EMOJI}]*+[ก-ไ#A-Za-z]", re.Match.start, " "),
        "An emoji that is glued to the next word, and not to the last, may open a sentence.",
        "ลดทั้งร้าน ‖📞โทรจองได้เลย",
    ),
    Rule(
        "neighbours",
        Verdict.NEVER,
        lambda prose: [misfits(prose.codes, prose.tokens)],
        "No cut parts a cluster, a number or a Latin word, follows an opening bracket or a comma, "
        "or comes before ๆ, a closing bracket or trailing emoji.",
        "เดินช้า ‖ๆ หน่อย",
    ),
    Rule(
        "silent letter",
        Verdict.NEVER,
        _matches("์", lambda m: m.start() - 1 - (m.string[m.start() - 1] in "\u0e34\u0e38"), "์"),
        "A letter under ์ ends the syllable before it.",
        "เขาถือไม‖ค์ไว้",
    ),
    Rule(
        "particle",
        Verdict.NEVER,
        _particles,
        "A final particle ends the words before it. After a question it is an answer: yes.",
        "ขอบคุณมาก ‖ครับ",
    ),
    Rule(
        "complement",
        Verdict.NEVER,
        _after(rf"{POLITE}(?= ?{COMPLEMENT})", "ค"),
        "A speaker may put a particle between a verb and what is asked or said.",
        "ขอถามหน่อยค่ะ ‖ว่ารถออกกี่โมง",
    ),
    Rule(
        "answer",
        Verdict.NEVER,
        _after(r"\n(?:ครับ|ค่ะ)(?= )", "ค"),
        "A particle that opens a line is a yes, which leads into the answer.",
        "ว่างไหมคะ\nค่ะ ‖ว่างค่ะ",
    ),
    Rule(
        "dependent clause",
        Verdict.NEVER,
        _before("เพื่อ(?!น)(?<=[ก-๎].{5})(?<!ครับ.{5})(?<!ะ.{5})", "ื"),
        "With no space or particle before it, a clause of purpose belongs to the words before.",
        "เราออกแต่เช้า‖เพื่อหนีรถติด",
    ),
    Rule(
        "closing quote",
        Verdict.NEVER,
        _before(r"""["'](?![^ \n])""", "\"'"),
        "A straight quote with no word after it closes a quotation.",
        'เขาบอกว่า "ไม่ไป ‖" แล้ว',
    ),
    Rule(
        "unit",
        Verdict.NEVER,
        _before(rf" (?<=\d )(?:{_MONTHS}|{_UNITS})\.(?![ตอท]\.|ส\.|ร\.ว)", "."),
        "A number goes with the short form of a unit, a month or a part of an address.",
        "เริ่มเวลา 9.30 ‖น. ตรง",
    ),
    Rule(
        "list of references",
        Verdict.NEVER,
        _before(r"\((?:(?<=\d\) .)\d\d?\)(?! ?[ก-๎](?<! [หแ]))|(?<=\d .)\d\d?\)(?= \())", "("),
        "Numbers in brackets, one after another, refer to the parts of a law.",
        "ตามมาตรา ๙ (๑) ‖(๒) และ (๓)",
    ),
    Rule(
        "reference",
        Verdict.NEVER,
        _before(rf"มาตรา{SECTION_NUMBER}(?={REFERS})", "ต"),
        "A section that is only referred to begins no unit.",
        "ผู้ใดฝ่าฝืน ‖มาตรา ๕ วรรคสอง ต้องระวางโทษ",
    ),
    Rule(
        "label of a section",
        Verdict.NEVER,
        lambda prose: [end for _, end in prose.labels],
        "A section's or an item's number belongs to its words.",
        "ข้อ 1 ผู้เช่าต้องจ่ายค่าเช่าทุกเดือน ข้อ 2 ‖ห้ามเลี้ยงสัตว์",
    ),
    Rule(
        "next section",
        Verdict.ALWAYS,
        lambda prose: [start for start, _ in prose.labels],
        "Sections and items that are numbered in order each begin a unit, even in one line.",
        "ข้อ 1 ผู้เช่าต้องจ่ายค่าเช่าทุกเดือน ‖ข้อ 2 ห้ามเลี้ยงสัตว์",
    ),
    Rule(
        "title",
        Verdict.NEVER,
        _at_stops(stops.follows_title),
        "A name always follows a title.",
        "พบกับ ดร. ‖สมมุติ",
    ),
    Rule(
        "item number",
        Verdict.NEVER,
        _at_stops(stops.follows_item_number),
        "In Thai, a dot after a small number marks an item.",
        "ต้องใช้ 1. ‖บัตรประชาชน",
    ),
    Rule(
        "abbreviation",
        Verdict.NEVER,
        _at_stops(stops.abbreviation_goes_on),
        "After an abbreviation, a number, a small letter or a name goes on with the sentence.",
        "เขาเกิดเมื่อ พ.ศ. ‖2510",
    ),
    Rule(
        "speech tag",
        Verdict.NEVER,
        _at_stops(stops.precedes_speech_tag),
        "The words that say who spoke belong to the quotation.",
        '"ระวัง!" ‖แม่ตะโกนเสียงดัง',
    ),
    Rule(
        "name or sound",
        Verdict.NEVER,
        lambda prose: [
            slice(stop.end - len(stop.word) * stop.is_thai - 2, stop.end + 1)
            for stop in prose.stops
            if stops.is_part_of_a_name(stop)
        ],
        "An exclamation mark may belong to a name or a sound in the middle of a sentence.",
        "มีเสียงดัง โครม! ‖มาจากในครัว",
    ),
    Rule(
        "two quotations",
        Verdict.ALWAYS,
        _at_stops(stops.parts_two_quotes),
        "One finished quotation after another is a new turn.",
        "“หนาวไหม?” ‖“ไม่เลย”",
    ),
    Rule(
        "question or cry",
        Verdict.ALWAYS,
        _at_stops(stops.ends_a_question_or_cry),
        "A question mark or an exclamation mark after a word ends the sentence.",
        "เธอจะกลับเมื่อไร? ‖ฉันยังไม่รู้เลย",
    ),
    Rule(
        "full stop",
        Verdict.ALWAYS,
        _at_stops(stops.ends_a_word),
        "So does a dot after a word that is no abbreviation.",
        "ฝนหยุดแล้ว. ‖เรากลับบ้านได้",
    ),
    Rule(
        "stop and capital",
        Verdict.ALWAYS,
        _at_stops(stops.ends_a_foreign_sentence),
        "Outside Thai, any other stop ends a sentence if a capital follows.",
        "He turned 18. ‖Then he left.",
    ),
    Rule(
        "line break",
        Verdict.JUDGED,
        _foreign_line_breaks,
        "A line break that the layout could not settle may end a sentence in any script.",
        "Opening hours of the shop\n‖Closed on public holidays",
    ),
    Rule(
        "another script",
        Verdict.NEVER,
        lambda prose: prose.foreign,
        "The network knows Thai alone. Other scripts are cut at their punctuation.",
        "Last week ‖Peter told me so",
    ),
)
"""In order of precedence: the first rule that names a position decides it."""

_LAST_FIRST = [(rule.find, rule.verdict.value) for rule in reversed(RULES)]


def read_prose(text: CleanText, tokens: Tokens, abbreviations: tuple[str, ...] = ()) -> Prose:
    openings = tokens.positions.take(tokens.paragraphs[:-1]).tolist()
    paragraphs = [
        text.text[start + 1 : end] for start, end in pairwise([*openings, len(text.text)])
    ]
    parted = "\n".join(("", *paragraphs))
    found = stops.find_stops(parted, tokens.positions)
    return Prose(
        parted,
        text.codes,
        tokens,
        openings,
        found,
        find_series(parted),
        find_foreign(parted),
        abbreviations,
    )


def apply_rules(prose: Prose) -> NDArray[np.int8]:
    """The verdict on each token."""
    verdicts = np.zeros(len(prose.text) + 1, dtype=np.int8)
    for find, verdict in _LAST_FIRST:
        for place in find(prose):
            verdicts[place] = verdict
    return verdicts.take(prose.tokens.positions)
