"""`spacy_sentseg.ThaiTokenizer.v1`: dictionary words, fast and lossless."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..text.words import split_words


class ThaiTokenizer(DummyTokenizer):
    """As in spaCy's other languages, one space after a word is that word's trailing whitespace."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        words: list[str] = []
        spaces: list[bool] = []
        for word in split_words(text):
            if word == " " and words:
                spaces[-1] = True
            else:
                words.append(word)
                spaces.append(False)
        return Doc(self.vocab, words=words, spaces=spaces)


def make_tokenizer() -> Callable[[Language], ThaiTokenizer]:
    return lambda nlp: ThaiTokenizer(nlp.vocab)
