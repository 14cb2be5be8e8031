"""What a speed depends on, besides the code."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

_VECTOR_FLAGS = {
    "avx": "AVX",
    "avx2": "AVX2",
    "avx_vnni": "AVX-VNNI",
    "avx512f": "AVX-512",
    "avx512_vnni": "AVX-512 VNNI",
    "amx_int8": "AMX",
    "asimd": "NEON",
    "asimddp": "NEON dot product",
    "i8mm": "I8MM",
    "sve": "SVE",
}


def describe_processor(cpuinfo: str) -> str:
    """Its name and vector instructions, from the text of Linux's /proc/cpuinfo."""
    name = re.search(r"model name\s*: (.*)", cpuinfo)
    flags = set(cpuinfo.split())
    vectors = ", ".join(title for flag, title in _VECTOR_FLAGS.items() if flag in flags)
    return f"{name[1] if name else platform.machine()} ({vectors or 'vector instructions unknown'})"


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    processor = describe_processor(info.read_text() if info.exists() else "")
    libraries = ", ".join(f"{n} {version(n)}" for n in ("onnxruntime", "spacy", "pythainlp"))
    return f"{processor}, {platform.system()}, Python {platform.python_version()}, {libraries}"
