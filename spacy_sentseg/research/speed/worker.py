"""Time one Python interface, in a process of its own so that its memory is its own.

This runs as a script and uses the package's public names, so that it can time another checkout.
"""

import json
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

Splitter = Callable[[list[str]], Iterable[object]]

_ONE_TEXT_A_CALL = ("split", "crfcut", "chunks", "stream")
_OUR_TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy_sentseg.ThaiTokenizer.v1"}}}
_WARM_UP_LENGTH = 600
_FRAGMENT_LENGTH = 4
"""A stream arrives in pieces about as long as a language model's tokens."""


def _pipeline(config: dict, model: str) -> Splitter:
    import spacy

    nlp = spacy.blank("th", config=config)
    nlp.add_pipe("thai_sentseg", config={"pretrained": model})
    nlp.max_length = sys.maxsize
    return lambda texts: (list(doc.sents) for doc in nlp.pipe(texts))


def _fragments(text: str) -> Iterable[str]:
    return (text[at : at + _FRAGMENT_LENGTH] for at in range(0, len(text), _FRAGMENT_LENGTH))


def _llama_index(model: str) -> Splitter:
    from llama_index.core import Document

    from spacy_sentseg.integrations.llama_index import ThaiNodeParser

    parser = ThaiNodeParser(model=model)
    return lambda texts: [parser.get_nodes_from_documents([Document(text=t) for t in texts])]


def _load(interface: str, model: str, cores: int) -> Splitter:
    if interface == "crfcut":
        from spacy_sentseg.evaluation.peers import crfcut

        return crfcut
    if interface == "nlp.pipe":
        return _pipeline({}, model)
    if interface == "nlp.pipe, our tokenizer":
        return _pipeline(_OUR_TOKENIZER, model)
    if interface == "XLM-R float32":
        from spacy_sentseg.training.export import reference_xlmr

        return reference_xlmr().split_many
    if interface == "LlamaIndex":
        return _llama_index(model)
    from spacy_sentseg import Segmenter

    segmenter = Segmenter(model, threads=cores)
    if interface == "split":
        return lambda texts: map(segmenter.split, texts)
    if interface == "chunks":
        return lambda texts: map(segmenter.chunks, texts)
    if interface == "stream":
        return lambda texts: (list(segmenter.stream(_fragments(text))) for text in texts)
    if interface == "LangChain":
        from spacy_sentseg.integrations.langchain import ThaiTextSplitter

        adapter = ThaiTextSplitter(segmenter=segmenter)
        return lambda texts: [adapter.create_documents(list(texts))]
    return segmenter.split_many


def time_interface(
    interface: str, texts: list[str], model: str, cores: int, min_seconds: float
) -> dict[str, list[float]]:
    """The seconds of each pass over the texts, and of each call that takes a single text."""
    splitter = _load(interface, model, cores)
    # The second text is one long sentence, for which chunks load the word list.
    list(splitter([texts[-1][:_WARM_UP_LENGTH], "ก" * _WARM_UP_LENGTH]))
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
