"""`sentseg adapt`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..corpora import corpus_files, read
from ..files import list_files, refuse_overwrite
from .options import CorpusFormatOption, EncodingOption
from .progress import log_progress


def adapt(
    sentences: Annotated[
        Path, Argument(help="Your sentences, one a line, or any labelled corpus.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.")],
    unlabelled: Annotated[
        Path | None, Option(help="Raw text of the same kind, for cross-view training.")
    ] = None,
    model: Annotated[str, Option("--model", "-m", help="fast, or a model file.")] = "fast",
    epochs: Annotated[int, Option(min=1)] = 10,
    format: CorpusFormatOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Fine-tune a model on your own sentences, and choose its threshold."""
    from ..runtime.model_file import FILE_NAME, ModelFile
    from ..training.adapt import adapt as fine_tune

    if output.is_dir():
        output /= FILE_NAME
    raw_files = list_files(unlabelled) if unlabelled else []
    refuse_overwrite(output, [*corpus_files(sentences, format)[0], *raw_files, Path(model)])
    log_progress()
    start = ModelFile.load(model)
    passages = read(sentences, format, encoding)
    result = fine_tune(start, passages, unlabelled, encoding=encoding, n_epochs=epochs)
    result.model.save(output)
    echo(f"On {result.after.gold} held-out boundaries, which also chose the new threshold:")
    for name, counts, threshold in (
        ("before", result.before, start.threshold),
        ("after", result.after, result.model.threshold),
    ):
        echo(
            f"{name:6}  precision {counts.precision:6.1%}  recall {counts.recall:6.1%}  "
            f"F1 {counts.f1:6.1%}  threshold {threshold}"
        )
    echo(f"Wrote {output}")
