"""`sentseg adapt`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from ..corpora import read
from ..files import InputError, refuse_overwrite
from .options import CorpusFormatOption, EncodingOption

if TYPE_CHECKING:
    from ..training.adapt import Adapted

_ENOUGH_BOUNDARIES = 30


def _track(steps: range) -> Iterable[int]:
    from rich import console, progress

    terminal = console.Console(stderr=True)
    hidden = not terminal.is_terminal
    return progress.track(steps, "Training", console=terminal, transient=True, disable=hidden)


def _report(result: "Adapted", *, is_changed: bool) -> Iterator[str]:
    from ..evaluation.bootstrap import gain_interval
    from ..evaluation.metrics import Counts

    before, after = sum(result.before, Counts()), sum(result.after, Counts())
    yield f"On {before.gold} boundaries that were kept out of training and chose nothing:"
    for name, counts in (("before", before), ("after", after))[: 1 + is_changed]:
        yield (
            f"{name:6}  found {counts.true_positives} of {counts.gold}, with "
            f"{counts.predicted - counts.true_positives} wrong cuts: F1 {100 * counts.f1:.1f}"
        )
    if not is_changed:
        yield "Adapting did not help on other held-out sentences, so the model is unchanged."
    elif len(result.before) > 1:
        low, high = (100 * end for end in gain_interval(result.before, result.after))
        gain = 100 * (after.f1 - before.f1)
        yield f"Change in F1: {gain:+.1f} (95% interval {low:+.1f} to {high:+.1f})"
        if low <= 0 <= high and before.gold >= _ENOUGH_BOUNDARIES:
            yield "The interval includes no change, so the difference may be chance."
    if before.gold < _ENOUGH_BOUNDARIES:
        yield "These are too few to tell how good the model is. Label 300 sentences or more."


def adapt(
    sentences: Annotated[
        Path, Argument(help="Your sentences, one a line, or any labelled corpus.")
    ],
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.")],
    unlabelled: Annotated[
        Path | None, Option(help="Raw text of the same kind, for cross-view training.")
    ] = None,
    model: Annotated[str, Option("--model", "-m", help="fast, accurate or a model file.")] = "fast",
    epochs: Annotated[int | None, Option(min=1, help="Default: 7, or 3 for accurate.")] = None,
    format: CorpusFormatOption = None,
    encoding: EncodingOption = "utf-8",
) -> None:
    """Fine-tune a model on your own sentences."""
    from ..runtime.model_file import FILE_NAME, ModelFile
    from ..training.adapt import adapt as fine_tune

    if output.is_dir():
        output /= FILE_NAME
        refuse_overwrite(output, filter(None, (sentences, unlabelled, Path(model))))
        if any(output.parent.glob(f"*/{FILE_NAME}")):
            cause = "it is a saved pipeline, which a second model would break; name a new file"
            raise InputError.at(output.parent, None, cause)
    if blocking := next(filter(Path.is_file, output.parents), None):
        raise InputError.at(output, None, f"{blocking} is a file, not a folder")
    start = ModelFile.load(model)
    passages = read(sentences, format, encoding)
    result = fine_tune(
        start, passages, unlabelled, encoding=encoding, n_epochs=epochs, track=_track
    )
    result.model.save(output)
    for line in _report(result, is_changed=result.model is not start):
        echo(line)
    echo(f"Wrote {output}")
