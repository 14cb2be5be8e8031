"""`punct_restorer`: the paper's network with the tags O, COMMA, PERIOD and QUESTION."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ...corpora.iwslt import LABELS, SENTENCE_ENDS
from ...corpora.passage import Passage, Word
from ...evaluation.mark_scores import NO_MARK
from ...evaluation.sequences import SEQUENCE_LENGTH
from ...network.settings import NetworkSettings
from ...runtime.decode import viterbi
from ...runtime.engine import Scores
from ..annotations import add_extension, set_starts
from ..network_pipe import NetworkPipe, refuse_parsed
from .marks import PUNCTUATED, add_extensions, has_marks, marks_of, set_marks
from .spoken_words import Chunk, Restored, chunks, restore

if TYPE_CHECKING:
    from ...network.cvt import CrossViewSettings
    from ...training.bridge import Trainer

TRAIN_COMMAND = "python -m spacy project run train-punctuation"

_TASK = {"unit": "given", "n_tags": len(LABELS)}
_MARGIN = 40
_GOES_ON = [LABELS.index(label) for label in LABELS if label not in SENTENCE_ENDS]


class PunctuationRestorer(NetworkPipe):
    """Cuts `doc.text` into words itself, so it works after any tokenizer."""

    word_labels = LABELS
    reads_tokens = False
    remedy = (
        f"TED's licence forbids bundling them. Train them with `{TRAIN_COMMAND}`, "
        "and give the folder that it writes as `pretrained` or --model"
    )

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "punct_restorer",
        *,
        pretrained: str | None = None,
        pos_model: str = "en_core_web_sm",
        overwrite: bool = False,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        add_extension()
        add_extensions()
        cfg = {"pretrained": pretrained, "pos_model": pos_model, "overwrite": overwrite}
        super().__init__(vocab, model, name, scorer=scorer, **cfg)

    @cached_property
    def _pos_tagger(self) -> Language:
        """Loaded only by a network with `use_pos`."""
        return spacy.load(self.cfg["pos_model"], exclude=["parser", "senter", "ner", "lemmatizer"])

    def _tags(self, words: list[str]) -> list[str]:
        tagger = self._pos_tagger
        parts = (words[at : at + 1000] for at in range(0, len(words), 1000))
        docs = tagger.pipe((Doc(tagger.vocab, words=part) for part in parts), batch_size=8)
        return [token.tag_ for doc in docs for token in doc]

    def _passage(self, found: Sequence[Chunk], marks: Mapping[int, str], use_pos: bool) -> Passage:
        """The words end to end, since a space before each would hide its type from the network."""
        texts = [word for chunk in found for word in chunk.words]
        labels = [NO_MARK] * len(texts)
        for chunk, n_words in zip(found, accumulate(len(c.words) for c in found), strict=True):
            labels[n_words - 1] = marks.get(chunk.end, NO_MARK)
        edges = list(accumulate(map(len, texts), initial=0))
        tags = self._tags(texts) if use_pos else [""] * len(texts)
        return Passage("".join(texts), words=tuple(map(Word, edges, edges[1:], tags, labels)))

    def _labelled(self, examples: Iterable[Example], use_pos: bool) -> list[Passage]:
        passages = []
        for example in (eg for eg in examples if has_marks(eg.reference)):
            marks = marks_of(example.reference)
            if unknown := set(marks.values()).difference(LABELS):
                raise ValueError(f"token._.punct must be one of {LABELS}, not {unknown.pop()!r}")
            passages.append(self._passage(chunks(example.reference.text), marks, use_pos))
        return passages

    def _passages(self, examples: Iterable[Example]) -> list[Passage]:
        return self._labelled(examples, self._file.settings["use_pos"])

    def _new_trainer(self, examples: Iterable[Example], unlabelled: list[Passage]) -> "Trainer":
        settings = NetworkSettings.from_dict(_TASK | self.model.attrs["settings"])
        if settings.unit != "given" or settings.upper_at != "tokens":
            raise ValueError(f"'{self.name}' needs unit = 'given' and upper_at = 'tokens'")
        passages = self._labelled(examples, settings.use_pos)
        if all(word.label == NO_MARK for passage in passages for word in passage.words):
            raise ValueError(
                f"No example sets token._.punct, so there are no weights: {self.remedy}"
            )
        from ...training.bridge import Trainer

        passages += self._spoken(unlabelled, settings.use_pos)
        trainer = Trainer.new(self.model, settings, passages, LABELS)
        trainer.file = replace(trainer.file, window=SEQUENCE_LENGTH, margin=_MARGIN)
        return trainer

    def update_unlabelled(self, passages: Sequence[Passage], settings: "CrossViewSettings") -> None:
        super().update_unlabelled(self._spoken(passages, self._file.settings["use_pos"]), settings)

    def _spoken(self, passages: Sequence[Passage], use_pos: bool) -> list[Passage]:
        return [self._passage(chunks(passage.text), {}, use_pos) for passage in passages]

    def punctuate(self, texts: Sequence[str]) -> list[Restored]:
        """Each text is taken to be whole, so its last word ends a sentence."""
        engine = self.engine
        model, found = engine.model, [chunks(text) for text in texts]
        assert model.transitions is not None
        passages = [self._passage(row, {}, model.settings["use_pos"]) for row in found]
        tokens = model.featurizer.tokenize([p.text for p in passages], [p.words for p in passages])
        emissions, first, restored = engine.emissions(tokens), 0, []
        for text, row, passage in zip(texts, found, passages, strict=True):
            own, first = emissions[first : first + len(passage.words)], first + len(passage.words)
            own[-1:, _GOES_ON] = -np.inf
            tags = viterbi(own, model.transitions) if row else []
            lasts = accumulate(len(chunk.words) for chunk in row)
            restored.append(restore(text, row, [LABELS[tags[last - 1]] for last in lasts]))
        return restored

    def predict(self, docs: Iterable[Doc]) -> list[Restored]:
        docs = list(docs)
        refuse_parsed(docs, self.name, "punct_restorer")
        return self.punctuate([doc.text for doc in docs])

    def set_annotations(self, docs: Iterable[Doc], results: Sequence[Restored]) -> None:
        for doc, (text, marks, starts) in zip(docs, results, strict=True):
            doc._.set(PUNCTUATED, text)
            set_marks(doc, marks)
            scores = Scores(np.array(starts, dtype=np.int64), np.ones(len(starts)))
            set_starts(doc, scores, threshold=0.5, overwrite=self.cfg["overwrite"])
