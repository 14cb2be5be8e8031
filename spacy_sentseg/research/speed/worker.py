"""Time one Python interface, in a process of its own so that its memory is its own."""

import json
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from ...evaluation.peers import crfcut

Splitter = Callable[[list[str]], Iterable[object]]

_ONE_TEXT_A_CALL = ("split", "crfcut")
_OUR_TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy_sentseg.ThaiTokenizer.v1"}}}
_WARM_UP_LENGTH = 500


def _pipeline(config: dict, model: str) -> Splitter:
    import spacy

    nlp = spacy.blank("th", config=config)
    nlp.add_pipe("thai_sentseg", config={"pretrained": model})
    nlp.max_length = sys.maxsize
    return lambda texts: (list(doc.sents) for doc in nlp.pipe(texts))


def _load(interface: str, model: str, cores: int) -> Splitter:
    if interface == "crfcut":
        return crfcut
    if interface == "nlp.pipe":
        return _pipeline({}, model)
    if interface == "nlp.pipe, our tokenizer":
        return _pipeline(_OUR_TOKENIZER, model)
    if interface == "XLM-R float32":
        from ...training.export import reference_xlmr

        return reference_xlmr().split_many
    from ...runtime.segmenter import Segmenter

    segmenter = Segmenter(model, threads=cores)
    if interface == "split":
        return lambda texts: map(segmenter.split, texts)
    return segmenter.split_many


def time_interface(
    interface: str, texts: list[str], model: str, cores: int, min_seconds: float
) -> dict[str, list[float]]:
    """The seconds of each pass over the texts, and of each call that takes a single text."""
    splitter = _load(interface, model, cores)
    list(splitter([texts[-1][:_WARM_UP_LENGTH]]))
    passes: list[float] = []
    calls = []
    while not passes or sum(passes) < min_seconds:
        started = last = time.perf_counter()
        for _ in splitter(texts):
            if interface in _ONE_TEXT_A_CALL:
                now = time.perf_counter()
                calls.append(now - last)
                last = now
        passes.append(time.perf_counter() - started)
    return {"passes": passes, "calls": calls}


if __name__ == "__main__":
    print(json.dumps(time_interface(**json.loads(Path(sys.argv[1]).read_bytes()))))
