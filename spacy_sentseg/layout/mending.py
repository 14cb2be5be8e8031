"""Mend the Thai that PDF files give. Each repair keeps the length of the text.

Doubled marks are left to `text.clean`, which finds them at less cost.
"""

import re

from .page import HIDDEN

# Thai fonts keep shifted forms of these letters and marks at U+F700 to U+F71A.
_SHIFTED = "ฐิีึื่้๊๋์่้๊๋์ญัํ็่้๊๋์ฺุู"
_UNSHIFTED = dict(enumerate(_SHIFTED, 0xF700))
_MARKS = "ัิ-ฺ็-๎"

_AM = f"ำ{HIDDEN}"
_PRIVATE = re.compile("[\uf700-\uf71a]")
_GAP = re.compile(rf" [ {_MARKS}ะาำ](?<=[ก-๎]..)(?:(?<! )|[{_MARKS}ะาำ])")


def mend(text: str) -> str:
    if _PRIVATE.search(text):
        text = text.translate(_UNSHIFTED)
    return _GAP.sub(_closed, text).replace("ำา", _AM)


def _closed(gap: re.Match[str]) -> str:
    """No word begins with these. Before า, the space is all that is left of the ring of ำ."""
    return gap[0].replace(" ", HIDDEN).replace("า", "ำ")
