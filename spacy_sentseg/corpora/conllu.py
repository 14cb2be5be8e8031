"""CoNLL-U. `# newdoc` and `# newpar` open a passage."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..files import InputError
from .line_groups import LineGroup, read_line_groups
from .offsets import locate
from .passage import Passage, Word, source_name

_COMMENT = re.compile(r"#\s*(newdoc|newpar|text(?=\s*=))\b(?:\s+id)?\s*=?(.*)")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")


def _sentence(path: Path, rows: LineGroup, text: str | None) -> Passage:
    """The words are the surface tokens: a multiword token stands for its parts."""
    forms, tags, spaced = [], [], []
    expected, covered = 1, 0
    for number, line in rows:
        columns = line.rstrip().split("\t")
        if len(columns) != 10:
            cause = f"expected 10 columns with tabs between, but found {len(columns)}"
            raise InputError.at(path, number, cause)
        match = _ID.fullmatch(columns[0].strip())
        if match and match[2] == ".":  # an empty node
            continue
        if not match or int(match[1]) != expected:
            cause = f"expected word {expected} of the sentence, but the ID is {columns[0]!r}"
            raise InputError.at(path, number, cause)
        if expected > covered:
            forms.append(columns[1])
            tags.append("" if columns[3] == "_" else columns[3])
            spaced.append(columns[1] + ("" if "SpaceAfter=No" in columns[9].split("|") else " "))
        if match[2]:
            covered = int(match[3])
        else:
            expected += 1
    text = (text or "".join(spaced)).strip()
    try:
        places = list(locate(text, forms))
    except ValueError as error:
        raise InputError.at(path, rows[0][0], f"the words differ from # text: {error}") from None
    return Passage(text, words=tuple(Word(*at, tag) for at, tag in zip(places, tags, strict=True)))


def read_conllu(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    sentences: list[Passage] = []
    source = source_name(path, 1)
    for group in read_line_groups(path, encoding):
        comments = {m[1]: m[2].strip() for _, line in group if (m := _COMMENT.fullmatch(line))}
        if sentences and ("newdoc" in comments or "newpar" in comments):
            yield Passage.join(sentences, source=source)
            sentences = []
        if "newdoc" in comments:
            source = comments["newdoc"] or source_name(path, group[0][0])
        if rows := [row for row in group if not row[1].startswith("#")]:
            sentences.append(_sentence(path, rows, comments.get("text")))
        elif "text" in comments:
            raise InputError.at(path, group[-1][0], "the sentence has no word lines")
    if sentences:
        yield Passage.join(sentences, source=source)
