"""The systems that ours are shown beside."""

from collections.abc import Iterable, Iterator


def every_space(texts: Iterable[str]) -> Iterator[list[str]]:
    return (text.split() for text in texts)


def crfcut(texts: Iterable[str]) -> Iterator[list[str]]:
    """PyThaiNLP's default sentence splitter, which needs python-crfsuite."""
    from pythainlp.tokenize import sent_tokenize

    return (sent_tokenize(text, engine="crfcut") for text in texts)  # type: ignore[misc]
