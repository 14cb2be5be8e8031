"""`sentseg workflow`: the steps of project.yml that are not spaCy's own commands."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .progress import log_progress

app = typer.Typer(
    help="The steps that build the bundled models. Long ones resume when run again.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Corpus = Annotated[Path, Argument(help="The folder that `prepare` wrote.")]
Network = Annotated[Path, Argument(help="A transformer: a model file or a working copy (.pt).")]
Labels = Annotated[Path, Argument(help="A folder of model-labelled shards.")]
Output = Annotated[Path, Argument(help="The file to write.")]


app.callback()(log_progress)


@app.command()
def prepare(
    data: Annotated[Path, Argument(help="The folder that `sentseg fetch` filled.")],
    corpus: Annotated[Path, Argument(help="The folder to write.")],
    raw: Annotated[Path | None, Option(help="Unlabelled text. Default: DATA/raw.")] = None,
    weight: Annotated[
        list[str] | None,
        Option(help="NAME=WEIGHT: how early raw files whose names start so are used. Default: 1."),
    ] = None,
    repeat: Annotated[
        list[str] | None,
        Option(help="NAME=TIMES: how often an epoch holds that labelled corpus. Default: 1."),
    ] = None,
) -> None:
    """Write the training, development and raw text that the other steps read."""
    from ..research.datasets.prepare import prepare_labelled, prepare_raw

    weights, repeats = _weights(weight), _weights(repeat)
    prepare_labelled(data, corpus, repeats)
    prepare_raw(data, raw or data / "raw", corpus, weights)


def _weights(pairs: list[str] | None) -> dict[str, float]:
    weights = {name: float(value) for name, _, value in (p.partition("=") for p in pairs or ())}
    if not all(weight > 0 for weight in weights.values()):
        raise ValueError(f"every weight must be above 0: {weights}")
    return weights


@app.command()
def teacher(
    corpus: Corpus,
    output: Output,
    base: Annotated[str, Option(help="A Hub name or a folder.")] = "FacebookAI/xlm-roberta-base",
    student: Annotated[str | None, Option(help="A model whose subwords to read.")] = None,
    layers: int = 10,
    frozen: int = 3,
    epochs: Annotated[float, Option(min=0.01, help="It may be a fraction.")] = 1,
    learn_rate: float = 8e-4,
    rank: Annotated[int, Option(min=0, help="Of the changes learned. 0 trains every weight.")] = 32,
) -> None:
    """Fine-tune XLM-R on the labelled text."""
    from ..research.distil.teacher import train_teacher

    train_teacher(
        corpus,
        output,
        base=base,
        student=student,
        n_layers=layers,
        n_frozen=frozen,
        n_epochs=epochs,
        learn_rate=learn_rate,
        rank=rank,
    )


@app.command()
def label(
    corpus: Corpus,
    network: Network,
    labels: Labels,
    characters: Annotated[int, Option(min=1, help="How much text to label.")],
    threads: Annotated[int | None, Option(min=1, help="Default: every core.")] = None,
) -> None:
    """Label the raw text with a transformer."""
    from ..research.distil.label import label_corpus

    label_corpus(corpus, network, labels, n_characters=characters, n_threads=threads)


@app.command()
def prune(
    corpus: Corpus,
    network: Network,
    output: Output,
    weights: Annotated[int, Option(min=1, help="How many weights the layers keep.")],
) -> None:
    """Remove the heads and neurons that a transformer needs least."""
    from ..research.distil.prune import prune_file

    prune_file(corpus, network, output, n_weights=weights)


@app.command()
def distil_accurate(
    corpus: Corpus,
    start: Annotated[str, Argument(help="accurate, a model file like it, or a working copy.")],
    labels: Labels,
    output: Output,
    learn_rate: float = 1.2e-4,
    frozen: int = 0,
) -> None:
    """Train a pruned transformer on its teacher's labels and the labelled text."""
    from ..research.distil.students import distil_transformer

    distil_transformer(corpus, start, labels, output, learn_rate=learn_rate, n_frozen=frozen)


@app.command()
def distil_fast(
    config: Annotated[Path, Argument(help="A spaCy config that holds the network's settings.")],
    corpus: Corpus,
    network: Network,
    labels: Labels,
    output: Output,
    start: Annotated[str | None, Option(help="A model whose weights to begin with.")] = None,
    epochs: Annotated[int, Option(min=1)] = 8,
    learn_rate: float = 3e-3,
    hint_weight: float = 1.0,
) -> None:
    """Teach the paper's network a transformer's labels and hints."""
    from spacy.util import load_config

    from ..network.settings import NetworkSettings
    from ..research.distil.students import distil_tagger

    settings = load_config(config)["components"]["thai_sentseg"]["model"]["settings"]
    distil_tagger(
        NetworkSettings.from_dict(settings),
        corpus,
        network,
        labels,
        output,
        start=start,
        n_epochs=epochs,
        learn_rate=learn_rate,
        hint_weight=hint_weight,
    )


@app.command()
def release(
    corpus: Corpus,
    model: Annotated[Path, Argument(help="A trained pipeline, a model file or a .pt transformer.")],
    output: Output,
    average_with: Annotated[str | None, Option(help="What MODEL was fine-tuned from.")] = None,
) -> None:
    """Write a model file, with its threshold chosen on the held-out documents."""
    from ..research.distil.release import release_model

    typer.echo(
        f"{output}: threshold {release_model(corpus, model, output, average_with).threshold}"
    )


@app.command()
def orchid_samples(
    orchid: Annotated[Path, Argument(help="ORCHID, in UTF-8.")],
    folder: Annotated[Path, Argument(help="The folder to write.")],
) -> None:
    """Write 100, 1,000 and all of the ORCHID sentences that the benchmark does not use."""
    from ..research.datasets.orchid_sample import write_samples

    write_samples(orchid, folder)


@app.command()
def chart(
    scores: Annotated[Path, Argument(help="From `sentseg evaluate --sat-protocol --json`.")],
    timings: Annotated[Path, Argument(help="From `sentseg benchmark --json`.")],
    output: Output,
) -> None:
    """Draw accuracy on PUD against speed, as SVG."""
    from ..research.speed.chart import draw_chart

    draw_chart(json.loads(scores.read_bytes()), json.loads(timings.read_bytes()), output)
