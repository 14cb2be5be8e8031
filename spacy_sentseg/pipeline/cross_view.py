"""`spacy_sentseg.CrossView.v1`, the `[training.before_update]` step of cross-view training."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from spacy.language import Language

from ..corpora.docbin import words_of
from ..corpora.passage import Passage
from ..files import list_files
from ..training import supply

_BUFFER = 2000
_COUNTED_LENGTH = 2_000_000
_CHARACTERS_PER_BYTE = 4
"""Enough for a compressed file too."""


def raw_sample(path: Path) -> list[Passage]:
    """The raw text from which a vocabulary is counted. A small corpus comes once, and no more."""
    pieces = supply.endless_unlabelled(path, Random(0))
    most = _CHARACTERS_PER_BYTE * sum(file.stat().st_size for file in list_files(Path(path)))
    return list({p.text: p for p in supply.take(pieces, min(most, _COUNTED_LENGTH))}.values())


def with_words(passages: list[Passage], nlp: Language) -> list[Passage]:
    return [replace(p, words=words_of(nlp.make_doc(p.text))) for p in passages]


def make_cross_view(
    path: Path | None,
    component: str = "thai_sentseg",
    n_batches: int = 1,
    batch_length: int = 8000,
    drop_rate: float = 0.3,
    dropout: float = 0.5,
    use_marginals: bool = False,
    directional: bool = False,
    weight: float = 1.0,
    n_joined: int = 1,
) -> Callable[[Language, dict[str, Any]], None]:
    """Before each labelled batch, train on `n_batches` (the paper's B) of unlabelled text.

    `path` is a file or folder of raw text, which is streamed. `batch_length` is in characters.
    Each `n_joined` documents are joined by spaces, which gives boundaries that are known.
    """
    from ..network.cvt import CrossViewSettings

    settings = CrossViewSettings(
        drop_rate=drop_rate,
        dropout=dropout,
        use_marginals=use_marginals,
        directional=directional,
        weight=weight,
    )

    if n_joined < 1:
        raise ValueError(f"n_joined must be 1 or more, not {n_joined!r}")

    def unlabelled() -> Iterator[list[Passage]]:
        if path is None:
            raise ValueError("Cross-view training needs unlabelled text: pass --paths.raw")
        rng = supply.seeded_rng()
        pieces = supply.endless_unlabelled(path, rng, n_joined=n_joined)
        yield from supply.by_length(
            pieces, lambda piece: len(piece.text), rng, size=batch_length, buffer=_BUFFER
        )

    batches = unlabelled()

    def before_update(nlp: Language, _: dict[str, Any]) -> None:
        pipe: Any = nlp.get_pipe(component)
        for _batch in range(n_batches):
            passages = next(batches)
            if pipe.reads_tokens:
                passages = with_words(passages, nlp)
            pipe.update_unlabelled(passages, settings)

    return before_update
