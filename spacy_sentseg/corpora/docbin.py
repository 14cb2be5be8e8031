"""spaCy's DocBin."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import InputError, open_bytes
from .blocks import source_name
from .offsets import inner_starts
from .passage import Passage, Word

if TYPE_CHECKING:
    from spacy.tokens import Doc


def _docs(path: Path) -> Iterator["Doc"]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with open_bytes(path) as file:
        content = file.read()
    try:
        yield from DocBin().from_bytes(content).get_docs(Vocab())
    except Exception as error:  # spaCy does not validate, so damage shows as any kind of error
        cause = f"not a whole DocBin ({type(error).__name__})"
        raise InputError.at(path, None, cause) from error


def read_docbin(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    """A passage for each Doc, partial if any word's `is_sent_start` is unknown.

    The format is binary, so `encoding` has no effect.
    """
    for number, doc in enumerate(_docs(path), 1):
        if not doc.has_annotation("SENT_START"):
            raise InputError.at(path, None, f"document {number} has no sentence boundaries set")
        text = doc.text
        partial = any(token.is_sent_start is None and not token.is_space for token in doc)
        known = (t for t in doc if t.is_sent_start or (partial and t.is_sent_start is not None))
        yield Passage(
            text,
            inner_starts(text, ((token.idx, float(bool(token.is_sent_start))) for token in known)),
            partial,
            tuple(Word(t.idx, t.idx + len(t), t.tag_ or t.pos_) for t in doc),
            source_name(path, number),
        )
