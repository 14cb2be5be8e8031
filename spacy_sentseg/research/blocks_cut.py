"""Count the blocks that would fit in a chunk, and are cut all the same."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import count

from ..runtime.segmenter import Segmenter

CHUNK_LENGTH, LONGEST_BLOCK = 500, 400

_CODE = "Fenced code"
_CHAPTER = "หมวด|ส่วนที่|บทเฉพาะกาล"
BLOCKS = {
    "markdown_human": {
        _CODE: r"(?ms)^```.*?^```",
        "Headings, with the first word under them": r"(?m)^#{1,6} .+\n\s*[^\s#]",
    },
    "markdown_translated": {"Table rows": r"(?m)^\|.*\|"},
    "constitutions": {
        "Legal sections": rf"(?ms)^มาตรา .*?(?=\s*^(?:มาตรา |{_CHAPTER}))",
        "Legal sections, with any chapter heading after them": r"(?ms)^มาตรา .*?(?=\s*^มาตรา )",
    },
}
"""For each corpus, the name and the pattern of each kind of block."""
_STEP = "# Run step {0}. Is it done?\nresult = run(step={0})\n"


def with_code(text: str) -> str:
    """Code of 1 to 8 steps after every third paragraph, for a corpus whose own was removed."""
    numbers = count(1)

    def insert(gap: re.Match[str]) -> str:
        n_blocks, left = divmod(next(numbers), 3)
        steps = "\n".join(map(_STEP.format, range(n_blocks % 8 + 1)))
        return gap[0] if left else f"{gap[0]}```python\n{steps}```\n\n"

    return text if "```" in text else re.sub("\n\n+", insert, text)


def blocks_cut(
    segmenter: Segmenter, texts: list[str], patterns: dict[str, str]
) -> Iterator[tuple[str, str]]:
    cut: dict[str, list[bool]] = {name: [] for name in patterns}
    for text in texts:
        starts: dict[str, list[int]] = {}
        for name, pattern in patterns.items():
            page = with_code(text) if name == _CODE else text
            for block in re.finditer(pattern, page):
                if len(block[0]) <= LONGEST_BLOCK:
                    if page not in starts:
                        starts[page] = [s.start for s in segmenter.chunk_spans(page, CHUNK_LENGTH)]
                    last = starts[page][bisect_right(starts[page], block.end() - 1) - 1]
                    cut[name].append(last > block.start())
    return ((f"{name}, cut", f"{sum(found)} of {len(found)}") for name, found in cut.items())
