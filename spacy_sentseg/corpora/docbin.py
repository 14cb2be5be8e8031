"""spaCy's DocBin."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import InputError, open_bytes, write_bytes
from .blocks import source_name
from .offsets import inner_starts
from .passage import Passage, Word

if TYPE_CHECKING:
    from spacy.tokens import Doc


def _passage(doc: "Doc", source: str) -> Passage:
    text = doc.text
    partial = any(token.is_sent_start is None and not token.is_space for token in doc)
    known = (t for t in doc if t.is_sent_start or (partial and t.is_sent_start is not None))
    starts = inner_starts(text, ((token.idx, float(bool(token.is_sent_start))) for token in known))
    words = tuple(Word(t.idx, t.idx + len(t), t.tag_ or t.pos_) for t in doc)
    return Passage(text, starts, partial, words, source)


def read_docbin(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    """A passage for each Doc, partial if any word's `is_sent_start` is unknown.

    The format is binary, so `encoding` has no effect.
    """
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with open_bytes(path) as file:
        content = file.read()
    try:
        for number, doc in enumerate(DocBin().from_bytes(content).get_docs(Vocab()), 1):
            if not doc.has_annotation("SENT_START"):
                raise InputError.at(path, None, f"document {number} has no sentence boundaries set")
            yield _passage(doc, source_name(path, number))
    except InputError:
        raise
    except Exception as error:  # spaCy does not validate, so damage shows as any kind of error
        cause = f"not a whole DocBin ({type(error).__name__})"
        raise InputError.at(path, None, cause) from error


def _token_edges(passage: Passage) -> list[int]:
    """Where tokens meet: at the gold words, or else at dictionary words, and at each boundary."""
    from ..text.words import split_words

    if passage.words:
        edges = [at for word in passage.words for at in (word.start, word.end)]
    else:
        edges = list(accumulate(map(len, split_words(passage.text))))
    return sorted({0, *edges, *passage.starts, len(passage.text)})


def write_docbin(passages: Iterable[Passage], path: Path) -> None:
    """Keeps the text, the tags and the boundaries. Probabilities become yes or no."""
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    docs, vocab = DocBin(attrs=["ORTH", "TAG", "SENT_START"]), Vocab()
    for passage in passages:
        if passage.partial and not passage.starts:
            raise ValueError(f"{passage.source} is unlabelled; write it as JSON Lines")
        spans = list(pairwise(_token_edges(passage)))
        tags = {word.start: word.pos for word in passage.words}
        known = dict.fromkeys(passage.starts, False) | dict.fromkeys([0, *passage.boundaries], True)
        doc = Doc(
            vocab,
            words=[passage.text[start:end] for start, end in spans],
            spaces=[False] * len(spans),
            tags=[tags.get(start, "") for start, _ in spans],
            sent_starts=[
                known.get(start, None if passage.partial else False) for start, _ in spans
            ],
        )
        docs.add(doc)
    with write_bytes(path) as file:
        file.write(docs.to_bytes())
