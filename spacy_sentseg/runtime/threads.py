"""Share work between threads. ONNX Runtime and NumPy release the interpreter's lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor


def map_in_threads[T, U](
    function: Callable[[T], U], items: Iterable[T], threads: int
) -> Iterator[U]:
    """In order, reading only a little ahead. The pool ends with the call, so a fork is safe."""
    return _pooled(function, items, threads) if threads > 1 else map(function, items)


def _pooled[T, U](function: Callable[[T], U], items: Iterable[T], threads: int) -> Iterator[U]:
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[U]] = deque()
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
