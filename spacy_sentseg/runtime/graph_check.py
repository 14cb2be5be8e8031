"""Refuse an ONNX graph that could read a file or repeat itself, before ONNX Runtime sees it.

Serving has no protobuf library, so this walks the wire format. The numbers are onnx.proto's.
"""

from collections.abc import Iterator

_CHILDREN = {
    "model": {7: "graph"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {4: "operator", 5: "attribute", 7: "domain"},
    "attribute": {5: "tensor", 10: "tensor", 22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
    "tensor": {},
}
_REFUSED = {
    ("model", 20): "training graphs",
    ("model", 25): "functions",
    ("attribute", 6): "a loop or a branch",
    ("attribute", 11): "a loop or a branch",
    ("tensor", 13): "external data",
}
_DATA_LOCATION = ("tensor", 14)
_DOMAINS = (b"", b"ai.onnx", b"com.microsoft")
_LOADING_OPERATORS = (b"EPContext", b"Snpe")
_FIXED_SIZES = {1: 8, 5: 4}
_MAX_FIELDS = 500_000


def check_graph(graph: bytes) -> None:
    """Raises ValueError, unless it is one feed-forward graph that holds all its weights."""
    waiting, n_fields = [("model", memoryview(graph))], 0
    while waiting:
        kind, message = waiting.pop()
        for number, value in _fields(message):
            if (n_fields := n_fields + 1) > _MAX_FIELDS:
                raise ValueError("its network has too many parts")
            if (kind, number) in _REFUSED:
                raise ValueError(f"its network has {_REFUSED[kind, number]}")
            if (kind, number) == _DATA_LOCATION and value:
                raise ValueError("its network has external data")
            if isinstance(value, int) or not (child := _CHILDREN[kind].get(number)):
                continue
            if child in _CHILDREN:
                waiting.append((child, value))
            elif value not in _DOMAINS if child == "domain" else value in _LOADING_OPERATORS:
                raise ValueError(f"its network uses the {child} {bytes(value[:40])!r}")


def _fields(message: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        number, wire_type = divmod(tag, 8)
        if not 0 < number < 2**29 or wire_type not in (0, 2, *_FIXED_SIZES):
            raise ValueError("its network is not ONNX")
        size, at = (_FIXED_SIZES[wire_type], at) if wire_type % 2 else _varint(message, at)
        if wire_type == 0:
            yield number, size
        elif at + size > len(message):
            raise ValueError("its network is cut short")
        else:
            yield number, message[at : at + size]
            at += size


def _varint(message: memoryview, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(message[start : start + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, start + index + 1
    raise ValueError("its network is not ONNX")
