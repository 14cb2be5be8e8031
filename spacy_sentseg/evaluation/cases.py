"""Small cases that each say how one text is to be cut."""

from typing import Any

from ..runtime.segmenter import Segmenter

_FRAGMENT = 3


def pieces_of(case: dict[str, Any], segmenter: Segmenter) -> list[str]:
    """By the case's `method`: "chunks", "stream", or by default `split`."""
    text, method = case["text"], case.get("method")
    if method == "chunks":
        return segmenter.chunks(text, case["max_length"])
    if method == "stream":
        starts = range(0, len(text), _FRAGMENT)
        return list(segmenter.stream(text[start : start + _FRAGMENT] for start in starts))
    return segmenter.split(text)


def passes(case: dict[str, Any], segmenter: Segmenter) -> bool:
    """A case gives its trimmed `sentences`, or only what is certain.

    Each string of `no_cut` lies inside one piece, and each of `cut_before` begins one.
    """
    pieces = pieces_of(case, segmenter)
    if "sentences" in case:
        return [piece.strip() for piece in pieces] == case["sentences"]
    whole = (any(part in piece for piece in pieces) for part in case.get("no_cut", ()))
    cut = (any(p.lstrip().startswith(part) for p in pieces) for part in case.get("cut_before", ()))
    return all(whole) and all(cut)
