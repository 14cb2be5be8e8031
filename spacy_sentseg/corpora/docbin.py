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
    from spacy.vocab import Vocab


def words_of(doc: "Doc") -> tuple[Word, ...]:
    return tuple(Word(t.idx, t.idx + len(t), t.tag_ or t.pos_) for t in doc)


def passage_of(doc: "Doc", source: str = "") -> Passage:
    """Partial if some word's `is_sent_start` is unknown, unless only the starts are marked."""
    text = doc.text
    marks = {token.is_sent_start for token in doc[1:] if not token.is_space}
    partial = None in marks and marks != {None, True}
    known = (t for t in doc if t.is_sent_start or (partial and t.is_sent_start is not None))
    starts = inner_starts(text, ((token.idx, float(bool(token.is_sent_start))) for token in known))
    return Passage(text, starts, partial, words_of(doc), source)


def read_docbin(path: Path, encoding: str = "utf-8") -> Iterator[Passage]:
    """A passage for each Doc. The format is binary, so `encoding` has no effect."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    with open_bytes(path) as file:
        content = file.read()
    try:
        for number, doc in enumerate(DocBin().from_bytes(content).get_docs(Vocab()), 1):
            if not doc.has_annotation("SENT_START"):
                raise InputError.at(path, None, f"document {number} has no sentence boundaries set")
            yield passage_of(doc, source_name(path, number))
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


def doc_of(passage: Passage, vocab: "Vocab") -> "Doc":
    """Keeps the text, the tags and the boundaries. Probabilities become yes or no."""
    from spacy.tokens import Doc

    tags = {word.start: word.pos for word in passage.words}
    starts: list[int] = []
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise(_token_edges(passage)):
        if passage.text[start:end] == " " and start not in tags and words and not spaces[-1]:
            spaces[-1] = True
        else:
            starts.append(start)
            words.append(passage.text[start:end])
            spaces.append(False)
    known = dict.fromkeys(passage.starts, False) | dict.fromkeys([0, *passage.boundaries], True)
    return Doc(
        vocab,
        words=words,
        spaces=spaces,
        tags=[tags.get(start, "") for start in starts],
        sent_starts=[known.get(start, None if passage.partial else False) for start in starts],
    )


def write_docbin(passages: Iterable[Passage], path: Path) -> None:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    docs, vocab = DocBin(attrs=["ORTH", "TAG", "SENT_START"]), Vocab()
    for passage in passages:
        if passage.partial and not passage.starts:
            raise ValueError(f"{passage.source} is unlabelled; write it as JSON Lines")
        docs.add(doc_of(passage, vocab))
    with write_bytes(path) as file:
        file.write(docs.to_bytes())
