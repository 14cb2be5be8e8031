"""A model as one file: a zip of its manifest, vocabulary and ONNX graph. Nothing in it is code."""

import hashlib
import io
import json
import os
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..files import atomic_write
from ..text.clean import Newlines
from ..text.features import Column, Featurizer
from ..text.subwords import Subwords
from ..text.vocabulary import Lexicon, Ngrams
from .decode import Transitions
from .fork_guard import no_fork
from .model_error import ModelFileError, one_line

FORMAT_VERSION = 1
BUNDLED = ("fast", "accurate")
FILE_NAME = "model.sentseg"
"""What a model is called inside a saved component's folder."""
MAX_BYTES = 2**31
"""ONNX's own limit on a graph."""

_MANIFEST, _CHECKSUMS, _GRAPH = "manifest.json", "checksums.json", "network.onnx"
_MAX_MEMBERS = 32
_OPTIONAL = {"newlines": "auto", "abbreviations": ()}
"""The manifest leaves these out while they have their defaults."""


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
    newlines: Newlines = "auto"
    abbreviations: tuple[str, ...] = ()
    """With `threshold`, what a component inherits from the pipeline that is its `pretrained`."""

    @property
    def digest(self) -> str:
        """Of everything in the model. A loaded one has it already, from its checksums."""
        if "_digest" not in vars(self):
            vars(self)["_digest"] = hashlib.sha256(self._members()[_CHECKSUMS]).hexdigest()
        return vars(self)["_digest"]

    def _members(self) -> dict[str, bytes]:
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
        manifest |= {k: getattr(self, k) for k, v in _OPTIONAL.items() if getattr(self, k) != v}
        members = {_MANIFEST: json.dumps(manifest, indent=1).encode(), _GRAPH: self.graph}
        if isinstance(featurizer.words, Subwords):
            members["subwords.model"] = featurizer.words.model
        else:
            members["words.json"] = json.dumps(featurizer.words.entries).encode()
        for column, ngrams in featurizer.ngrams.items():
            members[_ngram_name(column)] = ngrams.keys.astype("<i8").tobytes()
        members[_CHECKSUMS] = json.dumps(_checksums(members), indent=1).encode()
        return members

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, data in self._members().items():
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
        return _read(io.BytesIO(data), len(data), "The saved model")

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
        return _read(path, path.stat().st_size, str(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelFile.from_bytes, (self.to_bytes(),)


@cache
def _bundled(name: str) -> ModelFile:
    path = Path(__file__).parents[1] / "models" / f"{name}.sentseg"
    if not path.is_file():
        raise ModelFileError(f"{path} is missing: install spacy-sentseg again")
    return _read(path, path.stat().st_size, str(path), trusted=True)


def unpacked_limit(packed_size: int) -> int:
    """Weights and vocabularies shrink far less than this allows."""
    return min(MAX_BYTES, 2**24 + 20 * packed_size)


def _ngram_name(column: Column) -> str:
    return f"{column.channel}_{column.order}grams.int64"


def _checksums(members: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}


def _unpack(file: Path | io.BytesIO, size: int) -> dict[str, bytes]:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        if len(members) > _MAX_MEMBERS:
            raise ValueError(f"it holds more than {_MAX_MEMBERS} files")
        if sum(member.file_size for member in members) > (limit := unpacked_limit(size)):
            raise ValueError(f"it unpacks to more than {limit} bytes")
        # zipfile inflates no more than it is asked for, but other methods ignore that bound.
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise ValueError("it is packed by a method other than deflate")
        found = {}
        for member in members:
            with archive.open(member) as stream:
                found[member.filename] = stream.read(member.file_size)
        return found


def _read(file: Path | io.BytesIO, size: int, name: str, *, trusted: bool = False) -> ModelFile:
    """A bundled model is `trusted`: the tests check it, so loading only needs the zip's CRCs."""
    try:
        with no_fork():
            members = _unpack(file, size)
            manifest = json.loads(members[_MANIFEST])
            if manifest["format_version"] > FORMAT_VERSION:
                raise ModelFileError(
                    f"it has format version {manifest['format_version']}, and this release reads "
                    f"up to {FORMAT_VERSION}: upgrade spacy-sentseg"
                )
            checksums = members.pop(_CHECKSUMS)
            if not trusted and json.loads(checksums) != _checksums(members):
                raise ValueError("its checksums do not match")
            model = _parse(manifest, members)
            if not trusted:
                from .model_check import check_model

                check_model(model)
    except PermissionError:
        raise
    except ModelFileError as error:
        raise ModelFileError(f"{name} cannot be used: {error}") from error
    except Exception as error:  # damage shows as any kind of error, in zipfile and beyond
        cause = one_line(error)
        raise ModelFileError(f"{name} is damaged, or is not a sentseg model ({cause})") from error
    vars(model)["_digest"] = hashlib.sha256(checksums).hexdigest()
    return model


def _parse(manifest: dict[str, Any], members: dict[str, bytes]) -> ModelFile:
    columns = tuple(Column(*column) for column in manifest["columns"])
    ngrams = {
        column: Ngrams(np.frombuffer(members[_ngram_name(column)], "<i8"))
        for column in dict.fromkeys(columns)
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
        transitions=Transitions(*(np.array(p, float) for p in transitions))
        if transitions
        else None,
        newlines=manifest.get("newlines", "auto"),
        abbreviations=tuple(manifest.get("abbreviations", ())),
        **{k: manifest[k] for k in ("architecture", "settings", "threshold", "window", "margin")},
    )
