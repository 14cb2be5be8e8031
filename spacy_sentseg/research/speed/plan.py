"""What is timed, on which text, and against what."""

from typing import NamedTuple

DEFAULT_SIZE = 200_000
"""Characters of each kind of text."""

KINDS = ("tweets", "paragraphs", "book")

COMMAND = "sentseg split"
CRFCUT_COMMAND = "python -c crfcut"


class Job(NamedTuple):
    interface: str
    text: str
    cores: int = 1

    @property
    def label(self) -> str:
        return self.interface if self.cores == 1 else f"{self.interface}, {self.cores} cores"


def _beside_crfcut(interface: str) -> list[tuple[Job, Job]]:
    return [(Job(interface, kind), Job("crfcut", kind)) for kind in KINDS]


ROWS: dict[str, list[tuple[Job, Job]]] = {
    "split-many": _beside_crfcut("split_many"),
    "split": _beside_crfcut("split"),
    "cli": [(Job(COMMAND, "book x 50"), Job("crfcut", "book"))],
    "spacy": _beside_crfcut("nlp.pipe"),
    "spacy-tokenizer": _beside_crfcut("nlp.pipe, our tokenizer"),
    "accurate": [(Job("accurate", "few paragraphs"), Job("XLM-R float32", "few paragraphs"))],
    "cold": [(Job(COMMAND, "one line"), Job(CRFCUT_COMMAND, "one line"))],
    "two-cores": [
        (Job("split_many", "paragraphs x 10", 2), Job("split_many", "paragraphs x 10")),
        (Job(COMMAND, "book x 50", 2), Job(COMMAND, "book x 50")),
    ],
    "ten-times": [
        (Job("split", "book x 10"), Job("split", "book")),
        (Job(COMMAND, "book x 50"), Job(COMMAND, "book x 5")),
    ],
}
"""Each row's jobs, each with the job that it is compared with."""
