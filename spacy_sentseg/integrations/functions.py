"""Pickle and compare users' functions, lambdas among them."""

import hashlib
import io
from collections.abc import Callable
from types import CodeType
from typing import Any
from uuid import uuid4

import cloudpickle


class ByValue:
    """Pickles with the standard library, and unpickles as the function itself."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._pickled = cloudpickle.dumps(function)

    def __reduce__(self) -> tuple[Any, ...]:
        return cloudpickle.loads, (self._pickled,)


class _PlacelessPickler(cloudpickle.Pickler):
    """Leaves out the file and line at which code was written."""

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, CodeType):
            return tuple, ((obj.co_code, obj.co_consts, obj.co_names),)
        return super().reducer_override(obj)


def function_digest(function: Callable[..., Any]) -> str:
    """Of its code and the values that it holds. One that cannot be pickled equals no other."""
    buffer = io.BytesIO()
    try:
        # A function that can be imported is pickled by its name alone.
        _PlacelessPickler(buffer).dump((function, getattr(function, "__code__", None)))
    except Exception:  # an object may refuse with any error
        return uuid4().hex
    return hashlib.sha256(buffer.getvalue()).hexdigest()
