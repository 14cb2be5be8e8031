"""Abbreviations that cannot be told from their shape. All are given without their last dot."""

import re
from functools import lru_cache

from ..text.clean import clean

_THAI_TITLES = "ดร ผศ รศ นพ พญ ทพ ทพญ ภก ภญ น.ส ด.ช ด.ญ ม.ร.ว ม.ล ม.จ"
_ENGLISH_TITLES = "Mr Mrs Ms Dr Prof Assoc Asst Rev Gen Col Lt Capt Sgt Sen Gov Mt vs e.g i.e cf"
_THAI_RANKS = r"(?:พล\.(?:[ตรอ]\.)?|[พรส]\.[ตอจ]\.|[พร]\.)[อทต]"
_WORD_LIKE = (
    "โทร เสธ etc inc ltd corp co jr sr st no vol fig pp approx dept est tel al ave rd "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)


def _any_of(words: str) -> str:
    return "|".join(map(re.escape, words.split()))


NEVER_LAST = re.compile(
    rf"(?:(?<![A-Za-z.])(?:{_any_of(_ENGLISH_TITLES)}|[A-Z])"
    rf"|{_any_of(_THAI_TITLES)}|{_THAI_RANKS})\Z"
)
"""Matches a word that ends in a title or an initial, which a name always follows."""


def is_abbreviation(word: str) -> bool:
    """For a word that is spelled like any other."""
    return "." in word or word.lower() in _WORD_LIKE.split() or NEVER_LAST.search(word) is not None


@lru_cache(maxsize=64)
def pattern_of(abbreviations: tuple[str, ...]) -> re.Pattern[str]:
    """Finds a user's own abbreviations in clean text, as given or with a capital first."""
    words = {clean([word]).text[1:].removesuffix(".") for word in abbreviations}
    words |= {word[0].upper() + word[1:] for word in words}
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-zเ-ไั])(?:{choices})\.")
