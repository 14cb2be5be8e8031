"""Where a cue or a line may break at all. The segmenter chooses among these places."""

import re
from itertools import accumulate

from ..text.clean import clean
from ..text.words import split_words

SPEAKER_MARK = r"(?:[-–—](?![-\d])|>>+) ?"
INSIDE_SYLLABLE = r"(?<=[เ-ไั])|(?=[ะ-ฺๅ็-๎])"

_FIRST, _LAST = "[ก-ฮเ-ไ]", "[ก-ฺๅ-๎]"
_CHINESE_OR_JAPANESE = re.compile("(?<=[\u3001\u3002\u3041-\u9fff])(?=[\u4e00-\u9fff])")
_BREAK = re.compile(
    rf"""(?!{INSIDE_SYLLABLE})(?:
        (?<=[ ])(?![ๆฯ,;:?!%)\]}}”’])           # after a space
      | (?<={_LAST}|[\w?!…,;:)\]”%])(?={_FIRST})  # before a Thai word
      | (?<=\.)(?={_FIRST})(?![ก-๎]{{1,3}}\.)     # after a full stop, but not inside พ.ศ.
      | (?<={_LAST})(?=[A-Za-z\d(\[“])            # after a Thai word
    )""",
    re.VERBOSE,
)


def word_starts(text: str) -> list[int]:
    """The offsets after 0 where a word starts. Marks stay with the word that they belong to."""
    cleaned = clean([text])
    opening = re.match(f" (?:{SPEAKER_MARK})?", cleaned.text)
    positions = {
        position
        for position in accumulate(map(len, split_words(cleaned.text)))
        if _BREAK.match(cleaned.text, position)
    }
    positions.update(found.start() for found in _CHINESE_OR_JAPANESE.finditer(cleaned.text))
    first = opening.end() if opening else 0
    inner = sorted(position for position in positions if first < position < len(cleaned.text))
    return cleaned.origins[inner].tolist()
