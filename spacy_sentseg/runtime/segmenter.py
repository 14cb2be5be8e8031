"""Split text into sentences, with neither spaCy nor torch."""

import os
from collections.abc import AsyncIterable, AsyncIterator, Collection, Iterable, Iterator
from functools import cache
from itertools import starmap

from ..text.clean import Newlines
from .chunking.limit import Length, Limit
from .chunks import chunk
from .engine import Engine, Scores
from .fingerprint import fingerprint
from .model_file import BUNDLED, ModelFile
from .schedule import LOOK_AHEAD
from .segmenter_settings import check_settings, saved_settings
from .sentences import join_sentences, sentences_of, spans_of
from .span import ChunkSpan, Span
from .stream import MAX_LENGTH, Streamer, astream, stream
from .stream_judge import StreamSettings
from .text_scorer import TextScorer

MAX_THREADS = 256


@cache
def _bundled_engine(name: str) -> Engine:
    return Engine(ModelFile.load(name))


def load_engine(model: str | os.PathLike[str]) -> Engine:
    """A process loads each bundled model once."""
    return _bundled_engine(model) if model in BUNDLED else Engine(ModelFile.load(model))


class Segmenter:
    """A Thai sentence splitter. It can be shared by threads, forked and pickled.

    `model` is "fast", "accurate" or a path. A sentence starts wherever its probability reaches
    `threshold`; a lower one gives clauses. With `newlines="auto"` each line break is judged by the
    lines around it; "split" cuts at every one and "ignore" reads each as a space. No sentence ends
    at the dot of one of the `abbreviations`. A setting that is not given is that of the saved
    pipeline, if `model` is one, or else the default. `threads` share long or many texts.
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
        self.newlines: Newlines = (
            (saved.get("newlines") or self.engine.model.newlines) if newlines is None else newlines
        )
        if abbreviations is None:
            abbreviations = saved.get("abbreviations") or self.engine.model.abbreviations
        check_settings(threshold, self.newlines, abbreviations)
        self.abbreviations = tuple(sorted(abbreviations))
        self.threshold = self.engine.model.threshold if threshold is None else float(threshold)
        self.threads = threads

    def __reduce__(self) -> tuple[object, ...]:
        settings = self.threshold, self.newlines, self.threads, self.abbreviations
        state = {"_fingerprint": fingerprint(self.engine.model)}  # caches go by the pickle
        return type(self), (self._name or self.engine, *settings), state

    def split(self, text: str) -> list[str]:
        """Sentences that join back to `text`. Whitespace stays with the sentence before it."""
        return sentences_of(text, self._scorer.one(text, self.threshold))

    def split_many(self, texts: Iterable[str]) -> Iterator[list[str]]:
        return starmap(sentences_of, self._scorer.many(_many(texts), self.threshold))

    def spans(self, text: str) -> list[Span]:
        return spans_of(text, self._scorer.one(text, self.threshold))

    def spans_many(self, texts: Iterable[str]) -> Iterator[list[Span]]:
        return starmap(spans_of, self._scorer.many(_many(texts), self.threshold))

    def scores(self, text: str) -> Scores:
        """Every place where a sentence could start, however unlikely."""
        return self._scorer.one(text, 0.0)

    def scores_many(self, texts: Iterable[str], at_least: float = 0.0) -> Iterator[Scores]:
        return (scores for _, scores in self._scorer.many(_many(texts), at_least))

    def read(self, fragments: Iterable[str]) -> Iterator[tuple[Span, str]]:
        """The spans and sentences of one text of any length, without holding it in memory."""
        return join_sentences(self.read_scores(fragments, self.threshold))

    def read_scores(
        self, fragments: Iterable[str], at_least: float = 0.0
    ) -> Iterator[tuple[str, Scores]]:
        """One text, part by part, each with its scores by offsets from the part's own start."""
        return ((part.text, part.scores) for part in self._scorer.read(fragments, at_least))

    def chunks(
        self,
        text: str,
        max_length: int = 500,
        length: Length = len,
        overlap: int = 0,
        pack: bool = True,
    ) -> list[str]:
        """Whole sentences, packed so that `length(chunk) <= max_length`.

        Chunks end between sections and blocks where they can, and a longer sentence is cut at its
        likeliest inner boundary. Each chunk repeats the end of the one before, up to a length of
        `overlap`; with none, they join to `text`. With `pack=False` no chunk holds two sentences.
        """
        return [piece for _, piece in self.read_chunks([text], max_length, length, overlap, pack)]

    def chunk_spans(
        self,
        text: str,
        max_length: int = 500,
        length: Length = len,
        overlap: int = 0,
        pack: bool = True,
    ) -> list[ChunkSpan]:
        """The offsets of `chunks`, each with the `headings` above it."""
        return [span for span, _ in self.read_chunks([text], max_length, length, overlap, pack)]

    def chunk_spans_many(
        self,
        texts: Iterable[str],
        max_length: int = 500,
        length: Length = len,
        overlap: int = 0,
        pack: bool = True,
    ) -> Iterator[list[ChunkSpan]]:
        """`chunk_spans` of each text. It batches, so use it for many short texts."""
        limit = Limit(max_length, length, overlap, pack)
        return (
            [span for span, _ in chunk(parts, self.threshold, limit)]
            for parts in self._scorer.read_many(_many(texts), 0.0)
        )

    def read_chunks(
        self,
        fragments: Iterable[str],
        max_length: int = 500,
        length: Length = len,
        overlap: int = 0,
        pack: bool = True,
    ) -> Iterator[tuple[ChunkSpan, str]]:
        """The spans and chunks of one text of any length, without holding it in memory."""
        limit = Limit(max_length, length, overlap, pack)
        return chunk(self._scorer.read(fragments, 0.0), self.threshold, limit)

    def streamer(
        self,
        look_ahead: int = LOOK_AHEAD,
        max_length: int = MAX_LENGTH,
        first_length: int | None = None,
    ) -> Streamer:
        """Takes a text by `push` while it arrives, and gives each sentence soon after its end.

        A doubtful boundary waits for up to `look_ahead` visible characters. A sentence longer than
        `max_length` comes in pieces, so that endless text still yields. With `first_length`, the
        first piece ends within that many visible characters, so that speech can start sooner.
        """
        return self._streamer(look_ahead, max_length, first_length, keeps_gaps=False)

    def stream(
        self,
        fragments: Iterable[str],
        look_ahead: int = LOOK_AHEAD,
        max_length: int = MAX_LENGTH,
        first_length: int | None = None,
    ) -> Iterator[str]:
        """The sentences that a `streamer` finds. Whitespace stays with the sentence before it."""
        streamer = self._streamer(look_ahead, max_length, first_length, keeps_gaps=True)
        return stream(streamer, fragments)

    def astream(
        self,
        fragments: AsyncIterable[str],
        look_ahead: int = LOOK_AHEAD,
        max_length: int = MAX_LENGTH,
        first_length: int | None = None,
    ) -> AsyncIterator[str]:
        """`stream` for asyncio. The network runs in a worker thread."""
        streamer = self._streamer(look_ahead, max_length, first_length, keeps_gaps=True)
        return astream(streamer, fragments)

    def _streamer(
        self, look_ahead: int, max_length: int, first_length: int | None, *, keeps_gaps: bool
    ) -> Streamer:
        lengths = look_ahead, Limit(max_length), first_length
        return Streamer(StreamSettings(self._scorer, self.threshold, *lengths, keeps_gaps))

    @property
    def _scorer(self) -> TextScorer:
        return TextScorer(self.engine, self.newlines, self.abbreviations, self.threads)


def _many(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise TypeError(f"texts must be an iterable of str, not one {type(texts).__name__}")
    return texts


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
