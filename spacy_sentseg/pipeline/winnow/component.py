"""`thai_sentseg_winnow`: the system of Charoenpornsawat and Sornlertlamvanich 2001."""

import gzip
import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples

from ...corpora.passage import Passage
from ...files import atomic_write
from ...runtime.engine import Scores
from ...runtime.model_file import ModelFileError, unpacked_limit
from ..annotations import add_extension, set_starts
from ..labels import is_labelled, labels_of
from ..network_pipe import refuse_parsed
from . import spaces
from .learner import MEMORY, Winnow
from .raw_winnow import RawWinnow
from .trigram import TrigramTagger

FILE_NAME = "winnow.json.gz"


class WinnowSegmenter(Pipe):
    """`initialize` counts the trigram model, and each `update` teaches Winnow."""

    is_trainable = True
    model = None  # spaCy's training loop then knows that no optimizer is wanted

    def __init__(
        self,
        name: str = "thai_sentseg_winnow",
        *,
        memory: int = MEMORY,
        overwrite: bool = False,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        add_extension()
        self.name, self.overwrite, self.scorer = name, overwrite, scorer
        self._winnow = Winnow(memory)
        self._tagger: TrigramTagger | None = None

    @property
    def system(self) -> RawWinnow:
        if self._tagger is None:
            raise ValueError(
                f"'{self.name}' has no weights. Train it on POS-tagged sentences: "
                "python -m spacy project run train-winnow"
            )
        return RawWinnow(self._tagger, self._winnow)

    def __call__(self, doc: Doc) -> Doc:
        refuse_parsed([doc], self.name, "thai_sentseg_winnow")
        starts = self.system.predict([Passage(doc.text)])[0].starts
        scores = Scores(np.array(list(starts), np.int64), np.array(list(starts.values())))
        set_starts(doc, scores, threshold=0.5, overwrite=self.overwrite)
        return doc

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        validate_get_examples(get_examples, "WinnowSegmenter.initialize")
        self._tagger = TrigramTagger.fit(labels_of(eg.reference) for eg in get_examples())
        self._winnow = Winnow(self._winnow.memory)

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        """The loss is the number of spaces that Winnow got wrong."""
        examples = list(examples)
        validate_examples(examples, "WinnowSegmenter.update")
        system, losses = self.system, {} if losses is None else losses
        passages = filter(is_labelled, (labels_of(example.reference) for example in examples))
        tagged = (p if any(w.pos for w in p.words) else system.tagger.tag(p) for p in passages)
        losses[self.name] = losses.get(self.name, 0) + system.winnow.learn(*spaces.examples(tagged))
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self._tagger is None:
            return b""
        state = {"tagger": self._tagger.to_dict(), "winnow": self._winnow.to_dict()}
        return gzip.compress(json.dumps(state).encode(), compresslevel=1, mtime=0)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if bytes_data:
            try:
                with gzip.open(io.BytesIO(bytes_data)) as file:
                    state = json.loads(file.read(unpacked_limit(len(bytes_data))))
                self._winnow = Winnow.from_dict(state["winnow"])
                self._tagger = TrigramTagger.from_dict(state["tagger"])
            except Exception as error:  # damage shows as any kind of error
                raise ModelFileError(f"The saved '{self.name}' is damaged ({error})") from error
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with atomic_write(Path(path, FILE_NAME)) as file:
            file.write(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, FILE_NAME).read_bytes())
