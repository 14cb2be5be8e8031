"""Corpus readers and a batcher for `spacy train`. Labels travel by character offset."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..corpora import Passage, read
from ..corpora.docbin import doc_of
from ..training import supply
from .annotations import PASSAGE_KEY

Reader = Callable[[Language], Iterator[Example]]


def example_of(passage: Passage, predicted: Doc, reference: Doc) -> Example:
    reference.user_data[PASSAGE_KEY] = passage
    return Example(predicted, reference)


def make_corpus(
    path: Path | None, format: str | None = None, augment: bool = False, gold_words: bool = False
) -> Reader:
    """`spacy_sentseg.Corpus.v1`: any format of `sentseg convert`, with soft and partial labels.

    With `gold_words` the pipeline gets the corpus's own tokens and tags, not raw text.
    """
    if augment and gold_words:
        raise ValueError("augment rewrites the text, so it cannot be used with gold_words")
    rng = supply.seeded_rng()

    def examples(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ValueError("The corpus has no path: pass --paths.train and --paths.dev")
        passages = read(path, format)
        for passage in supply.rewritten(passages, rng) if augment else passages:
            reference = doc_of(passage, nlp.vocab)
            if gold_words:
                words, tags = [t.text for t in reference], [t.tag_ for t in reference]
                spaces = [bool(token.whitespace_) for token in reference]
                predicted = Doc(nlp.vocab, words=words, spaces=spaces, tags=tags)
            else:
                predicted = nlp.make_doc(passage.text)
            yield example_of(passage, predicted, reference)

    return examples


def make_mixture(
    gold: Path | None,
    short: Path | None = None,
    labelled: Path | None = None,
    labelled_length: int = 2_000_000,
    short_share: float = supply.SHORT_SHARE,
    native: Path | None = None,
) -> Reader:
    """`spacy_sentseg.Mixture.v1`: each epoch is the gold text, some short sentences, and the next
    `labelled_length` characters of model-labelled text, all written afresh. `native` is labelled
    text that keeps its own spacing.

    Making Docs would take longer than training on them, so the examples hold empty ones. They can
    train `thai_sentseg` and nothing else.
    """
    rng = supply.seeded_rng()
    taught = supply.endless_damaged(labelled, rng) if labelled else None

    def examples(nlp: Language) -> Iterator[Example]:
        joined, everyday, own = (list(read(path)) if path else [] for path in (gold, short, native))
        passages = supply.labelled_epoch(joined, everyday, own, rng, short_share)
        if taught:
            passages += supply.take(taught, labelled_length)
        if not passages:
            raise ValueError("The mixture is empty: give it a gold or a labelled path")
        rng.shuffle(passages)
        return (example_of(passage, Doc(nlp.vocab), Doc(nlp.vocab)) for passage in passages)

    return examples


def make_batcher(
    size: int = 8000, buffer: int = 2000
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """`spacy_sentseg.LengthBatcher.v1`: about `size` characters of examples of like length."""
    rng = supply.seeded_rng()

    def length(example: Example) -> int:
        return len(example.reference.user_data.get(PASSAGE_KEY, example.reference).text)

    return lambda examples: supply.by_length(examples, length, rng, size=size, buffer=buffer)
