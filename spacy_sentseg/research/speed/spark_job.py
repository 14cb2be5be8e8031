"""Time the Spark column function beside `split_many`."""

import os
import sys
from collections.abc import Callable
from time import perf_counter

from pyspark.sql import SparkSession, functions

from ...integrations.spark import sentences
from ...runtime.segmenter import Segmenter

_N_RUNS = 3


def local_session() -> SparkSession:
    """One core, this interpreter's workers, and nothing open beyond the loopback address."""
    os.environ.update(
        PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="localhost"
    )
    return (
        SparkSession.builder.master("local[1]")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate()
    )


def time_spark(texts: list[str], segmenter: Segmenter) -> dict[str, float]:
    """Characters a second on texts in memory, by the best of a few runs after a first."""
    frame = local_session().createDataFrame([(text,) for text in texts], "text string").cache()
    total = functions.sum(functions.size(sentences("text", segmenter)))
    ways: dict[str, Callable[[], int]] = {
        "split_many": lambda: sum(map(len, segmenter.split_many(texts))),
        "Spark": lambda: frame.select(total).collect()[0][0],
    }
    counts = {name: run() for name, run in ways.items()}
    if len(set(counts.values())) != 1:
        raise RuntimeError(f"the numbers of sentences differ: {counts}")
    size = sum(map(len, texts))
    return {name: size / min(_seconds(run) for _ in range(_N_RUNS)) for name, run in ways.items()}


def _seconds(run: Callable[[], int]) -> float:
    start = perf_counter()
    run()
    return perf_counter() - start
