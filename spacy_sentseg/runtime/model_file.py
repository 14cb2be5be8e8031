"""A model as one file: a zip of its manifest, vocabulary and ONNX graph. Nothing in it is code."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..files import atomic_write
from ..text.features import Column, Featurizer
from ..text.subwords import Subwords
from ..text.vocabulary import Lexicon, Ngrams
from .decode import Transitions

FORMAT_VERSION = 1
BUNDLED = ("fast", "accurate")
FILE_NAME = "model.sentseg"
"""What a model is called inside a saved component's folder."""
MAX_BYTES = 2**31
"""ONNX's own limit on a graph."""

_MANIFEST, _CHECKSUMS, _GRAPH = "manifest.json", "checksums.json", "network.onnx"


class ModelFileError(ValueError):
    """A model file is missing, damaged, or of a newer format."""


@dataclass(frozen=True, kw_only=True)
class ModelFile:
    architecture: Literal["tagger", "transformer"]
    settings: dict[str, Any]
    """The network's, for fine-tuning."""
    featurizer: Featurizer
    graph: bytes
    transitions: Transitions | None = None
    threshold: float = 0.5
    window: int = 256
    """The most tokens that the network reads at once."""
    margin: int = 16
    """The least context, in tokens, on each side of a token in a longer paragraph."""

    def to_bytes(self) -> bytes:
        featurizer = self.featurizer
        manifest = {
            "format_version": FORMAT_VERSION,
            "architecture": self.architecture,
            "settings": self.settings,
            "unit": featurizer.unit,
            "columns": featurizer.columns,
            "tags": featurizer.tags.entries,
            "transitions": self.transitions and [part.tolist() for part in self.transitions],
            "threshold": self.threshold,
            "window": self.window,
            "margin": self.margin,
        }
        members = {_MANIFEST: json.dumps(manifest, indent=1).encode(), _GRAPH: self.graph}
        if isinstance(featurizer.words, Subwords):
            members["subwords.model"] = featurizer.words.model
        else:
            members["words.json"] = json.dumps(featurizer.words.entries).encode()
        for column, ngrams in featurizer.ngrams.items():
            members[_ngram_name(column)] = ngrams.keys.astype("<i8").tobytes()
        members[_CHECKSUMS] = json.dumps(_checksums(members), indent=1).encode()
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in members.items():
                # A bare ZipInfo has a fixed date. Floats hardly shrink, and load faster stored.
                floats = name == _GRAPH and self.architecture == "tagger"
                method = zipfile.ZIP_STORED if floats else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), data, method)
        return buffer.getvalue()

    def save(self, path: Path) -> None:
        with atomic_write(path) as file:
            file.write(self.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "ModelFile":
        return _read(io.BytesIO(data), "The saved model")

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> "ModelFile":
        """A bundled model's name, a model file, or the folder of a saved component or pipeline."""
        if not isinstance(source, str | os.PathLike):
            raise TypeError(f"model must be one of {BUNDLED} or a path, not {source!r}")
        if source in BUNDLED:
            return _bundled(source)
        path = Path(source)
        if path.is_dir():
            found = [*path.glob(FILE_NAME), *path.glob(f"*/{FILE_NAME}")]
            if len(found) != 1:
                raise ModelFileError(f"{path} holds {len(found)} {FILE_NAME} files; name one file")
            path = found[0]
        if not path.is_file():
            raise ModelFileError(f"model {str(source)!r} is neither a file nor one of {BUNDLED}")
        return _read(path, str(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelFile.from_bytes, (self.to_bytes(),)


@cache
def _bundled(name: str) -> ModelFile:
    return ModelFile.load(Path(__file__).parents[1] / "models" / f"{name}.sentseg")


def _ngram_name(column: Column) -> str:
    return f"{column.channel}_{column.order}grams.int64"


def _checksums(members: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}


def _read(file: Path | io.BytesIO, name: str) -> ModelFile:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES} bytes")
            members = {member: archive.read(member) for member in archive.namelist()}
        manifest = json.loads(members[_MANIFEST])
        if manifest["format_version"] > FORMAT_VERSION:
            raise ModelFileError(
                f"{name} has format version {manifest['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}: upgrade spacy-sentseg"
            )
        if json.loads(members.pop(_CHECKSUMS)) != _checksums(members):
            raise ValueError("its checksums do not match")
        return _parse(manifest, members)
    except (ModelFileError, PermissionError):
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise ModelFileError(f"{name} is damaged, or is not a sentseg model ({error})") from error


def _parse(manifest: dict[str, Any], members: dict[str, bytes]) -> ModelFile:
    columns = tuple(Column(*column) for column in manifest["columns"])
    ngrams = {
        column: Ngrams(np.frombuffer(members[_ngram_name(column)], "<i8"))
        for column in columns
        if column.order > 1
    }
    words = (
        Subwords(members["subwords.model"])
        if manifest["unit"] == "subwords"
        else Lexicon(json.loads(members["words.json"]))
    )
    transitions = manifest["transitions"]
    return ModelFile(
        featurizer=Featurizer(manifest["unit"], words, columns, ngrams, Lexicon(manifest["tags"])),
        graph=members[_GRAPH],
        transitions=transitions and Transitions(*map(np.array, transitions)),
        **{k: manifest[k] for k in ("architecture", "settings", "threshold", "window", "margin")},
    )
