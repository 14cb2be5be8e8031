"""Start a transformer from XLM-R, its vocabulary cut down to Thai and what Thai text borrows."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import torch
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]
from torch import Tensor

from ...network.transformer import MAX_TOKENS, Transformer, TransformerSettings
from ...text.subwords import UNKNOWN_CHARACTER, UNKNOWN_EMOJI, Subwords

_ALWAYS_KEPT = re.compile(f"▁?(?:[!-~“”‘’–—•{UNKNOWN_EMOJI}]|.*[ก-๎].*)?")
_STAND_INS = {UNKNOWN_CHARACTER: "<unk>", "…": "...", "▁…": "▁...", "ำ": "า"}
_N_SPECIAL = 3
_DECOMPOSED_AM = "\u0e4d\u0e32"
"""XLM-R spells SARA AM so, and our text never does."""
_LAYER_NAMES = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "hidden": "intermediate.dense",
    "output": "output.dense",
    "output_norm": "output.LayerNorm",
}


def cut_vocabulary(model: bytes, texts: Iterable[str], n_pieces: int) -> Subwords:
    """Keep Thai, ASCII and the pieces most used in `texts`."""
    full = SentencePieceProcessor(model_proto=model)
    proto = ModelProto.FromString(model)
    kept = {i for i, p in enumerate(proto.pieces) if _ALWAYS_KEPT.fullmatch(p.piece)}
    kept.update(range(_N_SPECIAL))
    for index, _ in Counter(i for text in texts for i in full.encode(text)).most_common():
        if len(kept) < n_pieces:
            kept.add(index)
    sources = {proto.pieces[i].piece.replace(_DECOMPOSED_AM, "ำ"): i for i in sorted(kept)}
    for piece, stand_in in _STAND_INS.items():
        sources.setdefault(piece, full.piece_to_id(stand_in))

    small = ModelProto()
    small.normalizer_spec.name = "identity"
    small.normalizer_spec.add_dummy_prefix = False
    small.normalizer_spec.remove_extra_whitespaces = False
    small.pieces.extend(proto.pieces[:_N_SPECIAL])
    for piece, index in list(sources.items())[_N_SPECIAL:]:
        # Eighths add up exactly in float32, so a cut never depends on the text far before it.
        small.pieces.add(piece=piece, score=round(proto.pieces[index].score * 8) / 8)
    return Subwords(small.SerializeToString())


def embedding_rows(model: bytes, subwords: Subwords) -> list[int]:
    """Each piece's row in XLM-R's embedding table."""
    full = SentencePieceProcessor(model_proto=model)
    ids = [
        full.piece_to_id(piece.replace("ำ", _DECOMPOSED_AM))
        or full.piece_to_id(_STAND_INS.get(piece, piece))
        for piece in subwords.pieces
    ]
    # The table orders the special pieces differently, and has a padding row among them.
    return [(3, 0, 2)[i] if i < _N_SPECIAL else i + 1 for i in ids]


def from_weights(
    weights: Mapping[str, Tensor], *, rows: list[int], n_layers: int, n_heads: int
) -> Transformer:
    """At most the lowest `n_layers` of a RoBERTa-style checkpoint, under a new head."""
    source = {name.removeprefix("roberta."): value for name, value in weights.items()}
    n_layers = min(n_layers, sum(name.endswith("intermediate.dense.weight") for name in source))
    hidden_width, width = source["encoder.layer.0.intermediate.dense.weight"].shape
    network = Transformer(
        TransformerSettings(
            n_pieces=len(rows),
            width=width,
            head_width=width // n_heads,
            n_heads=(n_heads,) * n_layers,
            hidden_widths=(hidden_width,) * n_layers,
            dropout=0.0,  # it sees most text once
        )
    )
    state = network.state_dict()
    state["pieces.weight"] = source["embeddings.word_embeddings.weight"][rows]
    state["types.weight"][:] = source["embeddings.token_type_embeddings.weight"][0]
    state["positions.weight"] = source["embeddings.position_embeddings.weight"][2 : MAX_TOKENS + 4]
    state["head.weight"] *= 0.1
    state["head.bias"] = torch.tensor([1.5, -1.5])
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = source[f"embeddings.LayerNorm.{part}"]
        for n in range(n_layers):
            state[f"layers.{n}.query_key_value.{part}"] = torch.cat(
                [
                    source[f"encoder.layer.{n}.attention.self.{name}.{part}"]
                    for name in ("query", "key", "value")
                ]
            )
            for ours, theirs in _LAYER_NAMES.items():
                state[f"layers.{n}.{ours}.{part}"] = source[f"encoder.layer.{n}.{theirs}.{part}"]
    network.load_state_dict(state)
    return network


def load_xlmr(
    name: str, vocabulary: Subwords | Iterable[str], *, n_pieces: int, n_layers: int
) -> tuple[Transformer, Subwords]:
    """`name` is a model on the Hugging Face Hub, or a folder with the same files.

    `vocabulary` is the pieces to keep, or the texts that choose `n_pieces` of them.
    """
    from huggingface_hub import hf_hub_download
    from safetensors.torch import load_file

    def fetch(file: str) -> Path:
        return Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))

    model = fetch("sentencepiece.bpe.model").read_bytes()
    if not isinstance(vocabulary, Subwords):
        vocabulary = cut_vocabulary(model, vocabulary, n_pieces)
    rows = embedding_rows(model, vocabulary)
    n_heads = json.loads(fetch("config.json").read_bytes())["num_attention_heads"]
    weights = load_file(fetch("model.safetensors"))
    return from_weights(weights, rows=rows, n_layers=n_layers, n_heads=n_heads), vocabulary
