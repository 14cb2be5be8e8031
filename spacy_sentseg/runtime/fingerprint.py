"""A cache key for all that decides where a model cuts, other than the user's settings."""

import hashlib
from functools import cache
from pathlib import Path

from .model_file import ModelFile

_SERVING = ("text", "layout", "runtime", "integrations")


def fingerprint(model: ModelFile) -> str:
    """It changes with the weights and with the rules, and is the same on every machine."""
    return f"{model.digest[:32]}-{_rules_digest()[:32]}"


@cache
def _rules_digest() -> str:
    """Of the source itself, since a version number misses an edit between releases."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for folder in _SERVING:
        for path in sorted((package / folder).rglob("*"), key=Path.as_posix):
            if path.suffix in (".py", ".txt"):
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
