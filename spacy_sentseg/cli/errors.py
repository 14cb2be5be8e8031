"""Turn the errors that a user can mend into one line on standard error."""

import os
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from ..files import one_line
from .guard import guard_inputs

EXTRAS = {
    "torch": "train",
    "torchcrf": "train",
    "onnx": "train",
    "huggingface_hub": "teacher",
    "safetensors": "teacher",
    "spacy_thai": "pos",
    "pyspark": "spark",
    "pandas": "spark",
    "pyarrow": "spark",
    "langchain_text_splitters": "langchain",
    "llama_index": "llama-index",
    "pycrfsuite": "baselines",
    "sklearn": "baselines",
    "scipy": "baselines",
    "matplotlib": "baselines",
}
"""The extra that brings each optional module."""

_CLOSED_PIPE_STATUS = 141  # what a shell reports for a program that SIGPIPE ended


def missing_module(name: str) -> str:
    extra = f"[{EXTRAS[name]}]" if name in EXTRAS else ""
    return f"the module {name} is missing; install it with: pip install 'spacy-sentseg{extra}'"


def _describe(error: Exception) -> str:
    if isinstance(error, ModuleNotFoundError) and error.name:
        return missing_module(error.name.partition(".")[0])
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


class PlainErrors(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        guard_inputs(self)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # Python flushes standard output once more as it exits, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(_CLOSED_PIPE_STATUS) from None
        except (ValueError, OSError, ModuleNotFoundError) as error:
            typer.echo(f"Error: {one_line(_describe(error))}", err=True)
            raise typer.Exit(1) from None
