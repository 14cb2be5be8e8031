"""Which segmenter an adapter uses."""

from collections.abc import Collection

from ..runtime.segmenter import Segmenter


def chosen(segmenter: Segmenter | None, abbreviations: Collection[str] | None) -> Segmenter:
    if segmenter is None:
        return Segmenter(abbreviations=abbreviations)
    if abbreviations is not None:
        raise ValueError("With a segmenter of your own, give the abbreviations to that Segmenter")
    return segmenter
