"""Punctuation marks on a Doc: the extensions, their scorer, and a reader of IWSLT's format."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example

from ...corpora import Passage, read
from ...evaluation.mark_scores import NO_MARK, count_marks
from ...evaluation.sequences import SEQUENCE_LENGTH, excerpt, sequences
from ..annotations import extension_key

MARK, PUNCTUATED = "punct", "punctuated"


def add_extensions() -> None:
    if not Token.has_extension(MARK):
        Token.set_extension(MARK, default=NO_MARK)
    if not Doc.has_extension(PUNCTUATED):
        Doc.set_extension(PUNCTUATED, default=None)


def _token_spans(doc: Doc) -> list[list[int]]:
    return doc.to_array([IDX, LENGTH]).view(np.int64).cumsum(axis=1).tolist()


def marks_of(doc: Doc) -> dict[int, str]:
    """The label of each mark, by the offset at which it goes."""
    labels = (
        (end, doc.user_data.get(extension_key(MARK, start), NO_MARK))
        for start, end in _token_spans(doc)
    )
    return {end: label for end, label in labels if label != NO_MARK}


def has_marks(doc: Doc) -> bool:
    """Whether any token's mark was set, if only to none. Otherwise they are all unknown."""
    return any(extension_key(MARK, start) in doc.user_data for start, _ in _token_spans(doc))


def set_marks(doc: Doc, marks: Mapping[int, str]) -> None:
    for start, end in _token_spans(doc):
        doc.user_data.pop(extension_key(MARK, start), None)
        if end in marks:
            doc.user_data[extension_key(MARK, start)] = marks[end]


def gold_marks(passage: Passage) -> dict[int, str]:
    return {word.end: word.label for word in passage.words if word.label != NO_MARK}


def score_marks(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    found, gold = {}, {}
    for number, example in enumerate(eg for eg in examples if has_marks(eg.reference)):
        found.update({(number, at): x for at, x in marks_of(example.predicted).items()})
        gold.update({(number, at): x for at, x in marks_of(example.reference).items()})
    return {f"punct_{name}_f": counts.f1 for name, counts in count_marks(found, gold).items()}


def make_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_sentseg.PunctuationScorer.v1`."""
    return score_marks


def make_corpus(
    path: Path | None,
    format: str = "iwslt",
    length: int | None = SEQUENCE_LENGTH,
    limit: int | None = None,
) -> Callable[[Language], Iterator[Example]]:
    """`spacy_sentseg.PunctuationCorpus.v1`: sequences of `length` words, or else whole passages.

    With a `limit`, only so many words are read from the start of the corpus.
    """

    def passages() -> Iterator[Passage]:
        if path is None:
            raise ValueError("The corpus has no path: pass --paths.train and --paths.dev")
        left = limit
        for passage in read(path, format):
            if not passage.words or not all(word.label for word in passage.words):
                raise ValueError(f"{passage.source} lacks the mark that follows each word")
            if left is not None:
                if left <= 0:
                    return
                passage, left = excerpt(passage, 0, left), left - len(passage.words)
            yield from [passage] if length is None else sequences(passage, length)

    def examples(nlp: Language) -> Iterator[Example]:
        for passage in passages():
            text = passage.text  # a word may be empty, and only carry a mark
            spans = [(word.start, word.end) for word in passage.words if word.end > word.start]
            predicted = Doc(
                nlp.vocab,
                words=[text[start:end] for start, end in spans],
                spaces=[text[end : end + 1] == " " for _, end in spans],
            )
            reference = predicted.copy()
            set_marks(reference, gold_marks(passage))
            reference.user_data.setdefault(extension_key(MARK, 0), NO_MARK)
            yield Example(predicted, reference)

    return examples
