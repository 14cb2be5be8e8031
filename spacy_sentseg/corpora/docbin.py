"""spaCy's DocBin."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ..files import InputError, open_bytes, write_bytes
from .offsets import inner_starts
from .passage import Passage, Word, source_name

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab


def words_of(doc: "Doc") -> tuple[Word, ...]:
    return tuple(Word(t.idx, t.idx + len(t), t.tag_ or t.pos_) for t in doc)


def passage_of(doc: "Doc", source: str = "") -> Passage:
    """Partial if some word's `is_sent_start` is unknown, unless only the starts are marked."""
    text, marks = doc.text, _marks(doc)
    words = [token for token in doc if not token.text.isspace()]
    inner = {marks[token.i] for token in words[1:]}
    starts = inner_starts(text, ((token.idx, 1.0) for token in doc if marks[token.i]))
    partial = None in inner and (False in inner or not starts)
    if partial:
        noes = {token.idx: 0.0 for token in words[1:] if marks[token.i] is False}
        starts = dict(sorted((noes | starts).items()))
    return Passage(text, starts, partial, words_of(doc), source)


def _marks(doc: "Doc") -> list[bool | None]:
    """Whether each token starts a sentence, or None where that is unknown."""
    if "sents" in doc.user_hooks:
        starts = {sentence.start for sentence in doc.sents}
        return [token.i in starts for token in doc]
    marks = [token.is_sent_start for token in doc]
    if not doc.has_annotation("DEP"):
        return marks
    if all(token.head.i == token.i for token in doc) and marks != [t.has_dep() for t in doc]:
        return marks  # labels with no heads, beside marks that do not come from them
    return _marks_of_parse(doc)


def _marks_of_parse(doc: "Doc") -> list[bool | None]:
    """spaCy marks every token of a parsed Doc, even where the parse has gaps and shows nothing."""
    rooted = [False] * len(doc)
    children: list[list[int]] = [[] for _ in doc]
    arcs = [0] * (len(doc) + 1)
    reached = []
    for token in doc:
        if token.head.i != token.i:
            children[token.head.i].append(token.i)
            arcs[min(token.i, token.head.i) + 1] += 1
            arcs[max(token.i, token.head.i) + 1] -= 1
        elif token.dep_.upper() == "ROOT":
            reached.append(token.i)
    while reached:
        rooted[index := reached.pop()] = True
        reached += children[index]
    marks: list[bool | None] = []
    after_rooted, joined = True, True
    for token, n_arcs in zip(doc, accumulate(arcs), strict=False):
        joined &= n_arcs > 0  # to the word before, across any whitespace
        if token.text.isspace():
            marks.append(None)
        else:
            marks.append(False if joined else (rooted[token.i] and after_rooted) or None)
            after_rooted, joined = rooted[token.i], True
    return marks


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
