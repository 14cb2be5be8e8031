"""What is timed, on which text, and against what."""

from typing import NamedTuple

DEFAULT_SIZE = 200_000
"""Characters of each kind of text."""

KINDS = ("tweets", "paragraphs", "book")

COMMAND = "sentseg split"
CRFCUT_COMMAND = "python -c crfcut"
CSV = "sentseg split, CSV"
JSON_LINES = "sentseg split, JSON Lines"
SUBTITLES = "sentseg subtitles"
ADAPT = "sentseg adapt"

OUTSIDE_SYSTEMS = ("crfcut", CRFCUT_COMMAND, "XLM-R float32")
MODULES = {
    "XLM-R float32": ["torch", "onnx"],
    ADAPT: ["torch", "torchcrf", "onnx"],
    "LangChain": ["langchain_text_splitters"],
    "LlamaIndex": ["llama_index"],
    "crfcut": ["pycrfsuite"],
    CRFCUT_COMMAND: ["pycrfsuite"],
}
"""The modules that an interface needs and that an installation may lack."""


class Job(NamedTuple):
    interface: str
    text: str
    cores: int = 1

    @property
    def label(self) -> str:
        return self.interface if self.cores == 1 else f"{self.interface}, {self.cores} cores"


def _beside(peer: str, interface: str, *texts: str) -> list[tuple[Job, Job]]:
    return [(Job(interface, text), Job(peer, text)) for text in texts]


def _beside_crfcut(interface: str) -> list[tuple[Job, Job]]:
    return _beside("crfcut", interface, *KINDS)


ROWS: dict[str, list[tuple[Job, Job]]] = {
    "split-many": _beside_crfcut("split_many"),
    "split": _beside_crfcut("split"),
    "message": _beside("crfcut", "split", "messages / 10"),
    "markdown": [(Job(name, "markdown"), Job("split", "book")) for name in ("split", "chunks")],
    "chunks": _beside("split", "chunks", "paragraphs", "book"),
    "stream": _beside("split", "stream", "tweets / 20", "book / 5"),
    "langchain": _beside("chunks", "LangChain", "tweets", "paragraphs", "book"),
    "llama-index": _beside("chunks", "LlamaIndex", "tweets", "paragraphs", "book"),
    "csv": _beside(COMMAND, CSV, "tweets / 100", "tweets x 10"),
    "json-lines": _beside(COMMAND, JSON_LINES, "tweets / 100", "tweets x 10"),
    "subtitles": _beside(COMMAND, SUBTITLES, "book / 100", "book"),
    "adapt": [(Job(ADAPT, "paragraphs / 4"), Job(ADAPT, "paragraphs / 20"))],
    "cli": [(Job(COMMAND, "book x 50"), Job("crfcut", "book"))],
    "spacy": _beside_crfcut("nlp.pipe"),
    "spacy-tokenizer": _beside_crfcut("nlp.pipe, our tokenizer"),
    "accurate": [(Job("accurate", "few paragraphs"), Job("XLM-R float32", "few paragraphs"))],
    "cold": [(Job(COMMAND, "one line"), Job(CRFCUT_COMMAND, "one line"))],
    "two-cores": [
        (Job("split_many", "paragraphs x 10", 2), Job("split_many", "paragraphs x 10")),
        (Job("split", "book x 10", 2), Job("split", "book x 10")),
        (Job("accurate", "book / 5", 2), Job("accurate", "book / 5")),
        (Job(COMMAND, "book x 50", 2), Job(COMMAND, "book x 50")),
    ],
    "ten-times": [
        (Job("split", "book x 10"), Job("split", "book")),
        (Job(COMMAND, "book x 50"), Job(COMMAND, "book x 5")),
    ],
}
"""Each row's jobs, each with the job that it is compared with."""
