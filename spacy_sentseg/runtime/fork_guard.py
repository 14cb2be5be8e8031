"""Make a fork wait until no other thread is loading or running a model.

A child has only the thread that forked, so a lock that another held in ONNX Runtime would stay
locked for good. Each thread has a lock of its own, which only a fork ever competes for.
"""

import os
import threading
from typing import Any
from weakref import WeakSet

_locks: WeakSet[Any] = WeakSet()
_registry = threading.RLock()


class _Thread(threading.local):
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.held: list[Any] = []
        with _registry:
            _locks.add(self.lock)


_thread = _Thread()


def no_fork() -> Any:
    """`with no_fork():` holds off other threads' forks. The block must not wait for a thread."""
    return _thread.lock


def _close() -> None:
    held = _thread.held
    _registry.acquire()
    held.append(_registry)
    for lock in list(_locks):
        lock.acquire()
        held.append(lock)


def _open() -> None:
    while _thread.held:
        _thread.held.pop().release()


def _start_afresh() -> None:
    """The child drops the locks, on which threads that it lacks may have been waiting."""
    global _locks, _registry, _thread
    _locks, _registry = WeakSet(), threading.RLock()
    _thread = _Thread()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close, after_in_parent=_open, after_in_child=_start_afresh)
