"""The corpus folder that every later step of the workflow reads."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from random import Random

from ..corpora import Passage, open_data, read, read_raw, write_jsonl
from .raw_text import varied_passages

TRAIN, DEV, SHORT, RAW = "train.jsonl", "dev.jsonl", "short.jsonl", "raw.jsonl.gz"


def prepare_corpus(data: Path, raw: Path, corpus: Path, weights: Mapping[str, float]) -> None:
    if not all(weight > 0 for weight in weights.values()):
        raise ValueError(f"every weight must be above 0: {weights}")
    gold = [*open_data.ntrex(data), *open_data.flores_dev(data), *open_data.tud(data)]
    train = [passage for passage in gold if not open_data.is_held_out(passage)]
    short = [p for p in open_data.short_sentences(data) if not open_data.is_held_out(p)]
    write_jsonl(train, corpus / TRAIN)
    write_jsonl(filter(open_data.is_held_out, gold), corpus / DEV)
    write_jsonl(short, corpus / SHORT)
    # The raw corpora have little everyday speech, so the teacher also gets to explain these.
    shuffled = iter(Random(0).sample(short, len(short)))
    chats = [
        Passage(" ".join(sentence.text.rstrip("? ") for sentence in group), source="short")
        for group in iter(lambda: list(islice(shuffled, 12)), [])
    ]
    write_jsonl(varied_passages([*read_raw(raw), *chats], weights), corpus / RAW)


def gold_and_short(corpus: Path) -> tuple[list[Passage], list[Passage]]:
    return list(read(corpus / TRAIN)), list(read(corpus / SHORT))
