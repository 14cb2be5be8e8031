"""The corpus folder that every later step of the workflow reads."""

import logging
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import batched
from pathlib import Path
from random import Random

from ...corpora import Passage, read, read_raw, write_jsonl
from ...training.supply import labelled_epoch
from . import open_data
from .raw_text import varied_passages, weight_of

logger = logging.getLogger(__name__)

TRAIN, DEV = "train.jsonl", "dev.jsonl"
"""Gold sentences, joined with one space."""
NATIVE, NATIVE_DEV = "native.jsonl", "native_dev.jsonl"
"""Model-labelled text that has its own spacing and line breaks."""
MANUALS_DEV = "manuals_dev.jsonl"
"""The paragraphs of software manuals that their low weight leaves out of training."""
SHORT, RAW = "short.jsonl", "raw.jsonl.gz"


def _corpus(data: Path, name: str, reader: Callable[[Path], Iterable[Passage]]) -> list[Passage]:
    if (data / name).is_dir():
        return list(reader(data))
    logger.info("%s is not in %s, so the models will not learn from it", name, data)
    return []


def _weighted(passages: Iterable[Passage], weights: Mapping[str, float]) -> list[Passage]:
    """Each passage comes as often, on average, as its weight says."""
    rng = Random(0)
    return [p for p in passages for _ in range(int(weight_of(p, weights) + rng.random()))]


def prepare_labelled(data: Path, corpus: Path, weights: Mapping[str, float]) -> None:
    load = partial(_corpus, data)
    gold = load("ntrex", open_data.ntrex) + load("flores", open_data.flores_dev)
    gold += load("ud_thai_tud", open_data.tud)
    if not gold:
        raise ValueError(f"{data} holds no gold sentences: run `sentseg fetch` first")
    manuals = load("msdocs", open_data.msdocs)
    train = _weighted([p for p in gold if not open_data.is_held_out(p)] + manuals, weights)
    learned = {passage.text for passage in train}
    native = load("native", open_data.native) + load("written", open_data.written)
    short = load("short_sentences", open_data.short_sentences)
    write_jsonl(train, corpus / TRAIN)
    write_jsonl(_weighted(native, weights), corpus / NATIVE)
    write_jsonl((p for p in short if not open_data.is_held_out(p)), corpus / SHORT)
    write_jsonl(filter(open_data.is_held_out, gold), corpus / DEV)
    write_jsonl(_native_part(data, "dev"), corpus / NATIVE_DEV)
    write_jsonl((p for p in manuals if p.text not in learned), corpus / MANUALS_DEV)


def _native_part(data: Path, part: str) -> Iterable[Passage]:
    return open_data.native(data, part) if (data / "native").is_dir() else ()


def prepare_raw(data: Path, raw: Path, corpus: Path, weights: Mapping[str, float]) -> None:
    """The raw corpora have little everyday speech, so the short sentences join them."""
    short = list(read(corpus / SHORT))
    shuffled = Random(0).sample(short, len(short))
    chats = [
        Passage(" ".join(sentence.text.rstrip("? ") for sentence in group), source="short")
        for group in batched(shuffled, 12, strict=False)
    ]
    held_out = [p.text for part in ("dev", "test") for p in _native_part(data, part)]
    write_jsonl(varied_passages([*read_raw(raw), *chats], weights, held_out), corpus / RAW)


def labelled_text(corpus: Path, rng: Random) -> list[Passage]:
    """One epoch of every labelled corpus."""
    gold, short, native = (list(read(corpus / name)) for name in (TRAIN, SHORT, NATIVE))
    return labelled_epoch(gold, short, native, rng)


def development_sets(corpus: Path) -> list[list[Passage]]:
    """The held-out gold documents and, if there are any, held-out native text and manuals."""
    names = (DEV, NATIVE_DEV, MANUALS_DEV)
    return [passages for name in names if (passages := list(read(corpus / name)))]
