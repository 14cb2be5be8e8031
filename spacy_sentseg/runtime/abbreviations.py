"""Abbreviations that cannot be told from their shape. All are given without their last dot."""

import re
from functools import lru_cache

from ..text.clean import clean

_ENGLISH_TITLES = (
    "Mr Mrs Ms Messrs Dr Prof Assoc Asst Rev Gen Col Lt Capt Sgt Sen Rep Gov Mt vs e.g i.e cf"
)
_THAI_TITLES = "ดร ผศ รศ นพ พญ ทพ ทพญ ภก ภญ"
_DOTTED_TITLES = "น.ส ด.ช ด.ญ ม.ร.ว ม.ล ม.จ"
_THAI_RANKS = r"(?:พล\.(?:[ตรอ]\.)?|[พรส]\.[ตอจ]\.|[พร]\.)[อทต]"
_BEFORE_A_TITLE = "โดย กับ และ ของ จาก ว่า คือ ให้ มี ที่ ได้ พบ เชิญ แก่ ต่อ ถึง ซึ่ง ทาง ด้าน อาจารย์"
_WORD_LIKE = frozenset(
    [
        "โทร",
        "เสธ",
        "etc",
        "inc",
        "ltd",
        "corp",
        "co",
        "jr",
        "sr",
        "st",
        "no",
        "vol",
        "fig",
        "eq",
        "ch",
        "sec",
        "tab",
        "pp",
        "approx",
        "dept",
        "govt",
        "est",
        "tel",
        "al",
        "ave",
        "rd",
        "jan",
        "feb",
        "mar",
        "apr",
        "jun",
        "jul",
        "aug",
        "sep",
        "sept",
        "oct",
        "nov",
        "dec",
    ]
)
_WORDS = {"may", "me", "ok", "us"}
"""These end sentences far more often than they stand for a longer word."""
_CYRILLIC = re.compile("[Ѐ-ӿ]")


def _any_of(words: str) -> str:
    return "|".join(map(re.escape, words.split()))


# Many Thai words end as a title is spelled, such as กรุงเทพ and อุดร.
_TITLE = re.compile(
    rf"(?:\A(?:{_any_of(_ENGLISH_TITLES)})"
    rf"|(?:\A|\.|{_any_of(_BEFORE_A_TITLE)})(?:{_any_of(_THAI_TITLES)})"
    rf"|{_any_of(_DOTTED_TITLES)}|{_THAI_RANKS})\Z"
)


@lru_cache(maxsize=4096)
def is_title(word: str) -> bool:
    """Whether it ends in a title, which a name always follows."""
    return _TITLE.search(word) is not None


@lru_cache(maxsize=4096)
def is_abbreviation(word: str) -> bool:
    """For a word that is spelled like any other."""
    last = word.rpartition(".")[2]
    if (len(last) < 3 and last != word) or len(word) == 1 or word.lower() in _WORD_LIKE:
        return True
    if "." in word or word.lower() in _WORDS:
        return False
    cyrillic = _CYRILLIC.match(word)
    if not cyrillic and not word.isascii():
        return False
    import sentencex

    return len(sentencex.segment("ru" if cyrillic else "en", f"See {word}. Xyz is here")) == 1


@lru_cache(maxsize=64)
def pattern_of(abbreviations: tuple[str, ...]) -> re.Pattern[str]:
    """Finds a user's own abbreviations in clean text, as given or with a capital first."""
    words = {clean([word]).text[1:].removesuffix(".") for word in abbreviations}
    words |= {word[0].upper() + word[1:] for word in words}
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-zเ-ไั])(?:{choices})\.")
