"""The settings of the paper's network. Importing them needs no torch."""

from dataclasses import dataclass, fields
from typing import Any, Literal, get_args, get_origin

from ..text.features import Column, UnitName


@dataclass(frozen=True, kw_only=True)
class NetworkSettings:
    """The defaults are Table 5's for Thai, without POS tags. An n-gram width of 0 omits it."""

    unit: UnitName = "words"
    n_tags: int = 2
    min_word_count: int = 2
    """C_word."""
    min_ngram_count: int = 2
    """C_ngram."""
    use_pos: bool = False
    use_ngrams: bool = True
    use_attention: bool = True
    word_width: int = 64
    tag_width: int = 32
    """Of a POS tag, and of a token type."""
    word_ngram_width: int = 16
    tag_ngram_width: int = 8
    projection_width: int = 0
    """Of a ReLU layer between the local structure and its LSTM. Without n-grams it is a CNN."""
    lstm_width: int = 25
    upper_lstm_width: int = 25
    n_upper_layers: int = 2
    attention_width: int = 50
    distant_projection_width: int = 64
    upper_projection_width: int = 25
    upper_at: Literal["tokens", "spaces", "candidates"] = "tokens"
    """Where the distant structure and the high-level module run. Other tokens get a linear head.

    Candidates are the tokens to which that head gives a chance of `candidate_chance` or more.
    """
    candidate_chance: float = 0.03
    local_dropout: float = 0.3
    dropout: float = 0.15

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if get_origin(field.type) is Literal:
                valid, wanted = value in get_args(field.type), f"one of {get_args(field.type)}"
            elif field.type is bool:
                valid, wanted = isinstance(value, bool), "true or false"
            elif field.type is float:
                valid, wanted = type(value) in (int, float) and 0 <= value < 1, "from 0 to below 1"
            else:
                least = 0 if field.name.endswith("ngram_width") or not field.default else 1
                valid, wanted = type(value) is int and value >= least, f"an integer from {least}"
            if not valid:
                raise ValueError(f"{field.name} must be {wanted}, not {value!r}")
        if self.use_pos and self.unit != "given":
            raise ValueError("POS tags come with the Doc's tokens, so use_pos needs unit = 'given'")
        if self.upper_at == "candidates" and (self.n_tags != 2 or not self.candidate_chance):
            raise ValueError(
                "upper_at = 'candidates' needs two tags, and a candidate_chance above 0"
            )

    @classmethod
    def from_dict(cls, settings: dict[str, Any]) -> "NetworkSettings":
        names = [field.name for field in fields(cls)]
        if unknown := sorted(settings.keys() - names):
            raise ValueError(f"Unknown network settings {unknown}. They are: {', '.join(names)}")
        return cls(**settings)

    @property
    def widths(self) -> dict[Column, int]:
        """The embedding width of each feature column, unigrams first."""
        unigrams = {Column("word", 1): self.word_width, Column("type", 1): self.tag_width}
        if self.use_pos:
            unigrams[Column("pos", 1)] = self.tag_width
        ngrams = {
            Column(channel, order): width
            for channel, _ in unigrams
            for order in (2, 3)
            if (width := self.word_ngram_width if channel == "word" else self.tag_ngram_width)
        }
        return unigrams | ngrams if self.use_ngrams else unigrams
