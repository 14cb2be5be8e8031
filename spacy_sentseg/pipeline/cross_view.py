"""`spacy_sentseg.CrossView.v1`, the `[training.before_update]` step of cross-view training."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..corpora.docbin import words_of
from ..corpora.passage import Passage
from ..training import supply

_BUFFER = 2000


def make_cross_view(
    path: Path | None,
    component: str = "thai_sentseg",
    n_batches: int = 1,
    batch_length: int = 8000,
    drop_rate: float = 0.3,
    dropout: float = 0.5,
    use_marginals: bool = False,
    weight: float = 1.0,
) -> Callable[[Language, dict[str, Any]], None]:
    """Before each labelled batch, train on `n_batches` (the paper's B) of unlabelled text.

    `path` is a file or folder of raw text, which is streamed. `batch_length` is in characters.
    """
    from ..network.cvt import CrossViewSettings

    settings = CrossViewSettings(
        drop_rate=drop_rate, dropout=dropout, use_marginals=use_marginals, weight=weight
    )

    def unlabelled() -> Iterator[list[Passage]]:
        if path is None:
            raise ValueError("Cross-view training needs unlabelled text: pass --paths.raw")
        rng = supply.seeded_rng()
        pieces = supply.endless_unlabelled(path, rng)
        yield from supply.by_length(
            pieces, lambda piece: len(piece.text), rng, size=batch_length, buffer=_BUFFER
        )

    batches = unlabelled()

    def before_update(nlp: Language, _: dict[str, Any]) -> None:
        pipe: Any = nlp.get_pipe(component)
        for _batch in range(n_batches):
            passages = next(batches)
            if pipe.reads_tokens:
                passages = [replace(p, words=words_of(nlp.make_doc(p.text))) for p in passages]
            pipe.update_unlabelled(passages, settings)

    return before_update
