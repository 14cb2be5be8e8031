"""`sentseg evaluate`."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..corpora import Passage, corpus_files, read
from ..files import STANDARD_STREAM, plain_name, to_json, write_lines
from .options import (
    AbbreviationsOption,
    CorpusFormatOption,
    EncodingOption,
    JsonOption,
    NewlinesOption,
    OutputOption,
    ThresholdOption,
    make_segmenter,
    wants_json,
)
from .tables import table

if TYPE_CHECKING:
    from ..evaluation.report import Result


class Transcript(Enum):
    no_spaces = "no-spaces"
    spaced_words = "spaced-words"


def _by_source(passages: Iterable[Passage]) -> dict[str, list[Passage]]:
    sets: dict[str, list[Passage]] = {}
    for passage in passages:
        sets.setdefault(re.split("[/_]", passage.source)[0], []).append(passage)
    return sets


def _named(paths: list[Path]) -> dict[str, Path]:
    """Sets go by their file's stem, or by their whole path where that would be ambiguous."""
    by_stem = {plain_name(path.absolute()).stem: path for path in paths}
    return by_stem if len(by_stem) == len(paths) else {str(path): path for path in paths}


def _percent(value: float, interval: tuple[float, float] | None = None) -> str:
    bounds = f" ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})" if interval else ""
    return f"{100 * value:.1f}{bounds}"


def _table(results: dict[str, "Result"], sets: list[str]) -> Iterator[str]:
    rows = []
    for name in sets:
        for system, result in results.items():
            counts = result.counts[name]
            f1 = _percent(counts.f1, result.intervals.get(name))
            rows.append([name, system, _percent(counts.precision), _percent(counts.recall), f1])
    if len(sets) > 1:
        for system, result in results.items():
            rows.append(["mean", system, "", "", _percent(result.mean_f1, result.mean_interval)])
    return table(["Set", "System", "Precision", "Recall", "F1"], rows, n_labels=2)


def evaluate(
    paths: Annotated[list[Path], Argument(help="Gold files, or folders of them: a set a file.")],
    model: Annotated[
        list[str],
        Option("--model", "-m", help="fast, accurate, a model file or a pipeline. Repeatable."),
    ] = ["fast"],  # noqa: B006
    threshold: ThresholdOption = None,
    newlines: NewlinesOption = None,
    abbreviations: AbbreviationsOption = None,
    format: CorpusFormatOption = None,
    encoding: EncodingOption = "utf-8",
    pool: Annotated[bool, Option("--pool", help="Score each folder as one set.")] = False,
    peers: Annotated[bool, Option(help="Also score crfcut and cutting at every space.")] = True,
    intervals: Annotated[bool, Option("--intervals", help="Add 95% bootstrap intervals.")] = False,
    sat_protocol: Annotated[
        bool, Option("--sat-protocol", help="Prepare and count as SaT's published figures do.")
    ] = False,
    remove_spaces: Annotated[
        float, Option(min=0, max=1, help="The share of boundary spaces to remove, such as 0.11.")
    ] = 0.0,
    transcript: Annotated[
        Transcript | None, Option(help="Write the text as a speech recogniser does.")
    ] = None,
    only_unspaced: Annotated[
        bool, Option("--only-unspaced", help="Count only where no space comes before the cut.")
    ] = False,
    by_source: Annotated[
        bool, Option("--by-source", help="A set for each first word of the passages' sources.")
    ] = False,
    seed: Annotated[int, Option(min=0, help="For --intervals and --remove-spaces.")] = 0,
    json: JsonOption = False,
    output: OutputOption = STANDARD_STREAM,
) -> None:
    """Score sentence boundaries against gold: precision, recall and F1."""
    from ..corpora.spacing import with_spaced_words, without_spaces
    from ..evaluation import report
    from ..evaluation.peers import crfcut, every_space
    from ..evaluation.scoring import System

    files = [file for path in paths for file in corpus_files(path, format)[0]]
    named = _named(paths if pool else files)
    sets = {name: list(read(path, format, encoding)) for name, path in named.items()}
    if by_source:
        sets = _by_source(passage for passages in sets.values() for passage in passages)
    if transcript:
        rewrite = without_spaces if transcript is Transcript.no_spaces else with_spaced_words
        sets = {name: list(map(rewrite, passages)) for name, passages in sets.items()}
    systems: dict[str, System] = {
        name: make_segmenter(name, threshold, newlines, abbreviations).split_many for name in model
    }
    if peers:
        systems |= {"crfcut": crfcut, "every space": every_space}
    results = report.evaluate(
        systems,
        sets,
        use_intervals=intervals,
        use_sat_protocol=sat_protocol,
        spaces_removed=remove_spaces,
        only_unspaced=only_unspaced,
        seed=seed,
    )
    if wants_json(json, output):
        write_lines([to_json({name: r.to_dict() for name, r in results.items()})], output)
    else:
        write_lines(_table(results, list(sets)), output)
