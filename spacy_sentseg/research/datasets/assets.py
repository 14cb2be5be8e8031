"""Fetch the corpora that a manifest lists, and verify each against its checksum."""

import hashlib
import json
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import urlsplit

from ...files import InputError, atomic_write, open_bytes, write_bytes
from .benchmark_sets import benchmark_lines

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 1 << 20


class FetchError(ValueError):
    """An asset could not be had, or is not what the manifest describes."""


class UnavailableError(FetchError):
    """There is nowhere to get an asset from. The message says why."""


@dataclass(frozen=True)
class Asset:
    """A file of the data folder, which comes from `url`, `file` or `benchmark`.

    With none of them it is a derived sample, which only a local source folder can give.
    """

    path: str
    sha256: str
    url: str = ""
    file: str = ""
    """A file beside the manifest."""
    benchmark: str = ""
    """A benchmark set, which is built from the assets listed before it."""
    pack: bool = False
    """The origin is plain and the copy is gzipped. `sha256` is that of the plain content."""

    def __post_init__(self) -> None:
        path = PurePosixPath(self.path)
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise ValueError(f"the path {self.path!r} is not inside the data folder")
        if self.url and urlsplit(self.url).scheme not in ("http", "https"):
            raise ValueError(f"the URL {self.url!r} is not http or https")

    def is_under(self, name: str) -> bool:
        return PurePosixPath(self.path).is_relative_to(name)


def read_manifest(path: Path) -> list[Asset]:
    try:
        return [Asset(**entry) for entry in json.loads(path.read_bytes())]
    except (TypeError, ValueError) as error:
        raise InputError.at(path, None, f"not a list of assets ({error})") from None


def select(assets: list[Asset], names: list[str]) -> list[Asset]:
    """The assets that are, or lie in, the named files and folders. No name selects all."""
    for name in names:
        if not any(asset.is_under(name) for asset in assets):
            folders = dict.fromkeys(PurePosixPath(asset.path).parts[0] for asset in assets)
            raise FetchError(f"the manifest has no {name}; it has {', '.join(folders)}")
    return [asset for asset in assets if not names or any(map(asset.is_under, names))]


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK_BYTES), b"")


@contextmanager
def _local(asset: Asset, folder: Path) -> Iterator[Iterable[bytes]]:
    path = folder / asset.path
    with open_bytes(path) if asset.pack else path.open("rb") as file:
        yield _blocks(file)


@contextmanager
def _origin(asset: Asset, data: Path, manifest: Path) -> Iterator[Iterable[bytes]]:
    if asset.benchmark:
        try:
            yield (f"{line}\n".encode() for line in benchmark_lines(asset.benchmark, data))
        except FileNotFoundError:
            raise UnavailableError("built from a corpus that has not been fetched") from None
    elif asset.file:
        yield [(manifest.parent / asset.file).read_bytes()]
    else:
        with urllib.request.urlopen(asset.url, timeout=_TIMEOUT_SECONDS) as response:
            yield _blocks(response)


def is_verified(asset: Asset, data: Path) -> bool:
    digest = hashlib.sha256()
    try:
        with _local(asset, data) as blocks:
            for block in blocks:
                digest.update(block)
    except (FileNotFoundError, InputError):
        return False
    return digest.hexdigest() == asset.sha256


def fetch(asset: Asset, data: Path, *, manifest: Path, source: Path | None = None) -> bool:
    """See that `data` holds a verified copy. Returns whether it had to be fetched.

    With `source`, nothing is downloaded. A damaged copy is removed first, unless there is nowhere
    to get another.
    """
    if is_verified(asset, data):
        return False
    target, other = data / asset.path, (source or data) / asset.path
    folder = source if other.exists() and other.resolve() != target.resolve() else None
    if folder or asset.file or asset.benchmark or (asset.url and not source):
        target.unlink(missing_ok=True)
    elif target.exists():
        raise FetchError(f"{asset.path}: wrong checksum, and no other copy; give --source FOLDER")
    elif source:
        raise UnavailableError(f"not in {source}")
    else:
        raise UnavailableError("no upstream file, so only from --source FOLDER")
    digest = hashlib.sha256()
    try:
        with ExitStack() as stack:
            origin = _local(asset, folder) if folder else _origin(asset, data, manifest)
            blocks = stack.enter_context(origin)
            file = stack.enter_context((write_bytes if asset.pack else atomic_write)(target))
            for block in blocks:
                digest.update(block)
                file.write(block)
            if digest.hexdigest() != asset.sha256:
                raise FetchError(f"wrong checksum: {digest.hexdigest()}, not {asset.sha256}")
    except UnavailableError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        where = f" (from {folder or asset.url})" if folder or asset.url else ""
        raise FetchError(f"{asset.path}{where}: {error}") from None
    return True
