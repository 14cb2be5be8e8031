"""Full stops, question marks and exclamation marks, and what can be known about each."""

import re
from typing import NamedTuple

from ..text.characters import EMOJI, Ints
from .abbreviations import is_abbreviation, is_title
from .neighbours import CLOSERS, OPENERS

_STOP = re.compile(
    rf"""([.?!…][.?!…]*+(?: \.(?![^ "”\n]))*+)(["'{re.escape(CLOSERS)}]*+)(?: ?[{EMOJI}])*+"""
    rf"""(?![0-9A-Za-z])(?=( ?)(["'{re.escape(OPENERS)}¿¡]*+)(.{{0,48}}))"""
)
_LETTER = r"[^\W\d_ก-๛]"
_WORD_BACKWARDS = re.compile(
    rf"[ก-๎][ก-๎.]*+|\d++|{_LETTER}(?:{_LETTER}|[.'’\u0eb1-\u0ecd])*+"
    r"|[\u0eb1-\u0ecd][\u0e81-\u0ecd.]*+"
)
_THAI = re.compile("[ก-๎]")
_SPELLED_OUT = re.compile(r"[ก-๎]*[ะ-ูเ-ไ็-์][ก-๎]*")
OPENING_WORD = re.compile(
    r"(?:The|An?|This|That|These|Those|There|Here|It|Its|I|We|You|He|She|They|My|Our|Your|His|Her|"
    r"Their|But|And|So|Yet|However|Then|Now|If|When|While|After|Before|As|In|On|At|For|With|What|"
    r"Why|How|Who|Where|Did|Do|Does|Is|Are|Was|Were|Can|Please|Some|Many|Most|Both)(?![\w.-])"
)
_ENGLISH = re.compile(r"[A-Z][a-z']*+(?:,? [a-z]|, [A-Z]|[.?!]| I\b)")
_AFTERTHOUGHT = re.compile(r"อิอิ|ฮ่า|ฮา\b|แฮ่|เพราะ|[\d^>=_]")
_PRONOUN = re.compile(r"(?:i|we|you|he|she|they|it|then|but)\b")
_SPEECH_TAG = re.compile(
    r"(?:[A-Z][\w.]* ){1,3}(?:said|says|asked|asks|replied|shouted|cried|whispered|added|wrote)\b"
    r"(?! that|,? [\"“])"
    r"|[ก-๎]{0,16}?(?:ถาม|ตะโกน|บอก|พูด|กล่าว|ตอบ|กระซิบ|อุทาน)(?![ก-๎]*+ ?[\"“]|[ก-๎]*?ว่า)"
    r"|แล้ว(?:ก็|จึง|มอง|เดิน|หัน|ยิ้ม|วิ่ง)|พลาง|พร้อม(?:กับ|ทั้ง)|ก่อนจะ|ด้วย(?:น้ำ)?เสียง|ซึ่ง"
)
_AFTER_A_NAME = ("จะ", "ซึ่ง", "และ", "ของ", "เป็น", "ได้", "ที่")
_AFTER_A_SOUND = ("มาจาก", "ออกมา", "ขึ้นมา", "ดังขึ้น", "ดังมา", "ซึ่ง")
_AFTER_A_HEARD_SOUND = (*_AFTER_A_SOUND, "จาก", "ขึ้น", "จน", "ที่", "อยู่")
_SOUND = re.compile(r"(?:เสียง|ดัง|ร้อง)\S* \Z")


class Stop(NamedTuple):
    end: int
    """The position of a cut after it, past any closing quotes and emoji."""
    mark: str
    closers: str
    word: str
    """The letters or digits just before the mark, up to 16."""
    is_thai: bool
    is_short_form: bool
    is_bare_dot: bool
    before: str
    """A few characters of the paragraph before `word`."""
    spaced: bool
    openers: str
    after: str
    """The next few words of the paragraph, past the space and any opening quotes."""

    @property
    def stands_apart(self) -> bool:
        """Whether the word is a short one between spaces, as an initial or a sound is."""
        return self.before.endswith(" ") and len(self.word) <= 5

    @property
    def is_in_a_thai_sentence(self) -> bool:
        """For a word that is not Thai. Unless English goes on, it may be only a name."""
        return (
            not self.is_thai
            and _THAI.search(self.before) is not None
            and not _ENGLISH.match(self.after)
        )

    @property
    def before_capital(self) -> bool:
        """Or before a letter of a script, other than Thai, that has no capitals."""
        first = self.after[:1]
        has_no_case = first.isalpha() and not first.islower() and not _THAI.match(first)
        return has_no_case or (first.islower() and self.after[1:2].isupper())


def find_stops(text: str, positions: Ints) -> list[Stop]:
    stops = []
    for match in _STOP.finditer(text):
        mark, closers, space, openers, after = match.groups()
        if not after:
            continue
        start = match.start()
        context = text[max(0, start - 32) : start].rpartition("\n")[2]
        found = _WORD_BACKWARDS.match(context[:-17:-1])
        word = found[0][::-1] if found else ""
        is_thai = "ก" <= word[:1] <= "๎"
        before = context[: len(context) - len(word)][-16:]
        short = mark == "." and word != "" and not word.isdigit()
        if short and is_thai:
            short = _is_thai_short_form(word, start, positions)
        elif short:  # letters just after a number are its suffix, as in 1990s
            short = is_abbreviation(word) and ("." in word or not before[-1:].isdigit())
        facts = is_thai, short, mark == "." and not closers
        stops.append(
            Stop(match.end(), mark, closers, word, *facts, before, bool(space), openers, after)
        )
    return stops


def _is_thai_short_form(word: str, end: int, positions: Ints) -> bool:
    """No space comes before a Thai abbreviation, so the last token stands for the last word."""
    if len(word) < 3 or "." in word[-4:]:
        return True
    piece = word[positions.item(positions.searchsorted(end) - 1) - end :]
    return len(piece) < 3 or not _SPELLED_OUT.fullmatch(piece) or is_abbreviation(piece)


def follows_title(stop: Stop) -> bool:
    return stop.is_bare_dot and is_title(stop.word)


def follows_item_number(stop: Stop) -> bool:
    return (
        stop.is_bare_dot
        and stop.word.isdigit()
        and (
            not stop.spaced
            or (
                len(stop.word) <= 2
                and stop.before[-1:] in ("", " ")
                and bool(_THAI.match(stop.after))
            )
        )
    )


def precedes_speech_tag(stop: Stop) -> bool:
    quoted = stop.closers[-1:] in ('"', "”", "'", "’") and not stop.openers
    return quoted and stop.mark != "." and _SPEECH_TAG.match(stop.after) is not None


def is_part_of_a_name(stop: Stop) -> bool:
    if not _may_be_a_name(stop):
        return False
    if not stop.is_thai:
        return stop.after.startswith(_AFTER_A_NAME)
    is_heard = _SOUND.search(stop.before) is not None
    return stop.after.startswith(_AFTER_A_HEARD_SOUND if is_heard else _AFTER_A_SOUND)


def _may_be_a_name(stop: Stop) -> bool:
    """Or a sound: a short word that stands apart, in the middle of Thai."""
    if stop.mark != "!" or not _THAI.match(stop.after):
        return False
    return stop.stands_apart if stop.is_thai else stop.word[:1].isupper()


def abbreviation_goes_on(stop: Stop) -> bool:
    if not stop.is_bare_dot or not stop.is_short_form:
        return False
    if not stop.spaced or stop.after[0].isdigit() or stop.after[0].islower():
        return True
    if stop.is_thai:
        return False
    if not stop.before_capital:
        return len(stop.word) == 1
    is_plain_word = stop.word.islower() and "." not in stop.word and len(stop.word) > 1
    return not (is_plain_word and stop.word.isascii()) and not OPENING_WORD.match(stop.after)


def parts_two_quotes(stop: Stop) -> bool:
    return bool(stop.closers) and stop.spaced and stop.openers[:1] in ('"', "“")


def ends_a_question_or_cry(stop: Stop) -> bool:
    if stop.mark[0] not in "?!" or stop.closers or not stop.word or stop.word.isdigit():
        return False
    if stop.after[0].islower():
        return stop.spaced and stop.word.islower() and not stop.before_capital
    if _THAI.search(stop.before + stop.word) and (
        stop.openers == "(" or _AFTERTHOUGHT.match(stop.after)
    ):
        return False
    if stop.before_capital and stop.is_in_a_thai_sentence:
        return False
    return not _may_be_a_name(stop) and (stop.spaced or len(stop.mark) == 1)


def ends_a_word(stop: Stop) -> bool:
    if not (stop.is_bare_dot and stop.spaced and stop.word) or stop.word.isdigit():
        return False
    if stop.is_short_form or stop.is_in_a_thai_sentence or (stop.is_thai and stop.stands_apart):
        return False
    return not stop.after[0].islower() or _PRONOUN.match(stop.after) is not None


def ends_a_foreign_sentence(stop: Stop) -> bool:
    if stop.is_thai or stop.is_in_a_thai_sentence or not stop.spaced:
        return False
    if not stop.before_capital:
        return bool(stop.closers) and not stop.openers and stop.after[0].isdigit()
    if stop.word.isdigit() and len(stop.word) <= 2 and _THAI.search(stop.before + stop.after):
        return stop.before[-2:-1].islower()  # or else it is the number of an item
    if stop.mark.replace(" ", "") in ("...", "..", "…"):  # it may only be a pause
        return bool(stop.word) and stop.after[:2] not in ("I ", "I'", "I’") and not stop.openers
    return stop.openers != "(" or not stop.closers
