"""Fine-tune XLM-R on the gold data. Its labels then teach the bundled models."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import torch

from ..corpora.passage import Passage
from .augment import augment, excerpts, small_talk
from .finetune import boundary_loss, finetune, make_batches, save_transformer
from .xlmr import load_xlmr

SHORT_SHARE = 0.12
"""Short sentences make nearly every space a boundary, so they get this share of the text."""


def gold_epoch(gold: Sequence[Passage], short: Sequence[Passage], rng: Random) -> list[Passage]:
    """The gold text cut and written afresh, with some everyday sentences."""
    passages = [part for passage in gold for part in excerpts(passage, rng, max_length=480)]
    by_corpus = defaultdict(list)
    for sentence in short:
        by_corpus[sentence.source.split("/")[0]].append(sentence)
    pools = list(by_corpus.values())
    wanted = SHORT_SHARE * sum(len(passage.text) for passage in passages)
    while pools and wanted > 0:
        passages.append(small_talk(rng.choices(pools, list(map(len, pools)))[0], rng))
        wanted -= len(passages[-1].text)
    return [augment(passage, rng) for passage in passages]


def train_teacher(
    gold: Sequence[Passage],
    short: Sequence[Passage],
    raw: Iterable[str],
    output: Path,
    *,
    base: str = "FacebookAI/xlm-roberta-base",
    n_layers: int = 10,
    n_frozen: int = 3,
    n_pieces: int = 8000,
    n_epochs: int = 3,
    learn_rate: float = 1e-4,
) -> None:
    """`raw` only chooses which of the pieces that are not Thai to keep."""
    rng = Random(0)
    torch.manual_seed(0)
    network, subwords = load_xlmr(base, raw, n_pieces=n_pieces, n_layers=n_layers)
    data = [
        batch
        for _ in range(n_epochs)
        for batch in make_batches(gold_epoch(gold, short, rng), subwords, rng)
    ]
    checkpoint = output.with_suffix(".checkpoint")
    finetune(
        network,
        data,
        lambda batch: boundary_loss(network(batch.features, batch.lengths), batch.targets),
        learn_rate=learn_rate,
        n_frozen=n_frozen,
        checkpoint=checkpoint,
    )
    save_transformer(network, subwords, output)
    checkpoint.unlink(missing_ok=True)
