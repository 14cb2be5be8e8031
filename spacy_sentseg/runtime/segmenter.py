"""Split text into sentences, with neither spaCy nor torch."""

import os
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np

from ..text.clean import Newlines
from .blocks import BLOCK_LENGTH, Block, blocks, text_blocks
from .chunks import Length, Limit, chunk
from .engine import Engine, Scores
from .fingerprint import fingerprint
from .model_file import BUNDLED, ModelFile
from .settings import check_settings, saved_settings
from .span import Span
from .stream import LOOK_AHEAD, MAX_LENGTH, Stream

MAX_THREADS = 256
_MAX_GROUP = 1024

T = TypeVar("T")
U = TypeVar("U")


@cache
def _bundled_engine(name: str) -> Engine:
    return Engine(ModelFile.load(name))


def load_engine(model: str | os.PathLike[str]) -> Engine:
    """A process loads each bundled model once."""
    return _bundled_engine(model) if model in BUNDLED else Engine(ModelFile.load(model))


class Segmenter:
    """A Thai sentence splitter. It can be shared by threads, forked and pickled.

    `model` is "fast", "accurate" or a path. A sentence starts wherever its probability reaches
    `threshold`, by default the model's own; a lower one gives clauses. With `newlines="auto"` blank
    lines and list items split and the model judges other line breaks; "split" cuts at every line
    break and "ignore" reads each as a space. `threads` share the work of long or many texts.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Engine = "fast",
        threshold: float | None = None,
        newlines: Newlines | None = None,
        threads: int = 1,
        abbreviations: Collection[str] | None = None,
    ) -> None:
        if isinstance(threads, bool) or not isinstance(threads, int):
            raise TypeError(f"threads must be an integer, not {threads!r}")
        if not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {threads}")
        self._name = model if model in BUNDLED else None
        self.engine = model if isinstance(model, Engine) else load_engine(model)
        if self.engine.model.featurizer.unit == "given":
            raise ValueError(
                "This model reads a Doc's own tokens, so it runs only in a spaCy pipeline"
            )
        saved = {} if self._name or isinstance(model, Engine) else saved_settings(model)
        if threshold is None:
            threshold = saved.get("threshold")
        if newlines is None:
            newlines = saved.get("newlines") or "auto"
        if abbreviations is None:
            abbreviations = saved.get("abbreviations") or ()
        check_settings(threshold, newlines, abbreviations)
        self.abbreviations = tuple(sorted(abbreviations))
        self.threshold = self.engine.model.threshold if threshold is None else float(threshold)
        self.newlines = newlines
        self.threads = threads

    def __reduce__(self) -> tuple[object, ...]:
        settings = self.threshold, self.newlines, self.threads, self.abbreviations
        state = {"_fingerprint": fingerprint(self.engine.model)}  # caches go by the pickle
        return type(self), (self._name or self.engine, *settings), state

    def split(self, text: str) -> list[str]:
        """Sentences that join back to `text`. Whitespace stays with the sentence before it."""
        return next(self.split_many([text]))

    def split_many(self, texts: Iterable[str]) -> Iterator[list[str]]:
        return (
            [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
            if text
            else []
            for text, cuts, _ in self._cuts(texts)
        )

    def spans(self, text: str) -> list[Span]:
        return next(self.spans_many([text]))

    def spans_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        return (
            list(map(Span, [0, *cuts], [*cuts, len(text)], [1.0, *chances])) if text else []
            for text, cuts, chances in self._cuts(texts)
        )

    def scores(self, text: str) -> Scores:
        """Every place where a sentence could start, however unlikely."""
        return next(self.scores_many([text]))

    def scores_many(self, texts: Iterable[str], at_least: float = 0.0) -> Iterator[Scores]:
        return (scores for _, scores in self._by_text(_many(texts), at_least))

    def read(self, fragments: Iterable[str]) -> Iterator[tuple[Span, str]]:
        """The spans and sentences of one text of any length, without holding it in memory."""
        start, probability = 0, 1.0
        parts: list[str] = []
        for own, scores in self.read_scores(fragments, self.threshold):
            done = 0
            for cut, chance in zip(*(column.tolist() for column in scores), strict=True):
                sentence = "".join((*parts, own[done:cut]))
                yield Span(start, start + len(sentence), probability), sentence
                start, probability, parts, done = start + len(sentence), chance, [], cut
            parts.append(own[done:])
        if sentence := "".join(parts):
            yield Span(start, start + len(sentence), probability), sentence

    def read_scores(
        self, fragments: Iterable[str], at_least: float = 0.0
    ) -> Iterator[tuple[str, Scores]]:
        """One text, part by part, each with its scores by offsets from the part's own start."""
        for block, scores in self._by_block(blocks(fragments), at_least):
            yield block.text[block.begin : block.end], scores

    def chunks(
        self, text: str, max_length: int = 500, length: Length = len, overlap: int = 0
    ) -> list[str]:
        """Whole sentences, packed so that `length(chunk) <= max_length`.

        A longer sentence is cut at its likeliest inner boundary. Each chunk repeats the last
        sentences of the one before, up to a length of `overlap`; with none, they join to `text`.
        """
        return [piece for _, piece in self.read_chunks([text], max_length, length, overlap)]

    def chunk_spans(
        self, text: str, max_length: int = 500, length: Length = len, overlap: int = 0
    ) -> list[Span]:
        return [span for span, _ in self.read_chunks([text], max_length, length, overlap)]

    def read_chunks(
        self,
        fragments: Iterable[str],
        max_length: int = 500,
        length: Length = len,
        overlap: int = 0,
    ) -> Iterator[tuple[Span, str]]:
        """The spans and chunks of one text of any length, without holding it in memory."""
        limit = Limit(max_length, length, overlap)
        return chunk(self.read_scores(fragments), self.threshold, limit)

    def stream(
        self, fragments: Iterable[str], look_ahead: int = LOOK_AHEAD, max_length: int = MAX_LENGTH
    ) -> Iterator[str]:
        """The sentences of one text while it arrives, however it is fragmented.

        Each comes once at most `look_ahead` + 16 visible characters have followed it. One that is
        longer than `max_length` characters comes in pieces, so that endless text still yields.
        """
        return Stream(self.scores_many, self.threshold, look_ahead, max_length).run(fragments)

    def astream(
        self,
        fragments: AsyncIterable[str],
        look_ahead: int = LOOK_AHEAD,
        max_length: int = MAX_LENGTH,
    ) -> AsyncIterator[str]:
        """`stream` for asyncio. The network runs in a worker thread."""
        return Stream(self.scores_many, self.threshold, look_ahead, max_length).arun(fragments)

    def _cuts(self, texts: Iterable[str]) -> Iterator[tuple[str, list[int], list[float]]]:
        return (
            (text, offsets.tolist(), probabilities.tolist())
            for text, (offsets, probabilities) in self._by_text(_many(texts), self.threshold)
        )

    def _by_text(self, texts: Iterable[str], at_least: float) -> Iterator[tuple[str, Scores]]:
        waiting: deque[str] = deque()

        def all_blocks() -> Iterator[Block]:
            for text in texts:
                waiting.append(text)
                yield from text_blocks(text)

        parts, base = [], 0
        for block, scores in self._by_block(all_blocks(), at_least):
            if base or not block.is_last:
                parts.append((scores.offsets + base, scores.probabilities))
                base += block.end - block.begin
            if block.is_last:
                if parts:
                    scores = Scores(*map(np.concatenate, zip(*parts, strict=True)))
                    parts, base = [], 0
                yield waiting.popleft(), scores

    def _by_block(self, found: Iterable[Block], at_least: float) -> Iterator[tuple[Block, Scores]]:
        def score(group: list[Block]) -> list[tuple[Block, Scores]]:
            texts = [block.text for block in group]
            scored = self.engine.score(texts, self.newlines, at_least, self.abbreviations)
            return [(b, _own_part(b, scores)) for b, scores in zip(group, scored, strict=True)]

        mapped = (
            map(score, _groups(found))
            if self.threads == 1
            else _map_in_threads(score, _groups(found), self.threads)
        )
        for results in mapped:
            yield from results


def _many(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise TypeError(f"texts must be an iterable of str, not one {type(texts).__name__}")
    return texts


def _own_part(block: Block, scores: Scores) -> Scores:
    if block.is_last and not block.begin:
        return scores
    first, last = scores.offsets.searchsorted([block.begin, block.end])
    return Scores(scores.offsets[first:last] - block.begin, scores.probabilities[first:last])


def _groups(found: Iterable[Block]) -> Iterator[list[Block]]:
    group, size = [], 0
    for block in found:
        group.append(block)
        size += len(block.text)
        if size >= BLOCK_LENGTH or len(group) == _MAX_GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group


def _map_in_threads(function: Callable[[T], U], items: Iterable[T], threads: int) -> Iterator[U]:
    """In order, reading only a little ahead. The pool ends with the call, so a fork is safe."""
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[U]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def split(
    text: str,
    *,
    model: str | os.PathLike[str] = "fast",
    threshold: float | None = None,
    newlines: Newlines | None = None,
    strip: bool = False,
) -> list[str]:
    """The sentences of `text`. They join back to it, unless `strip` trims their whitespace.

    The other settings are those of `Segmenter`.
    """
    sentences = Segmenter(model, threshold, newlines).split(text)
    return list(filter(None, map(str.strip, sentences))) if strip else sentences
