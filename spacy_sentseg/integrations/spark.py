"""A Spark column function."""

import pickle
from collections.abc import Collection
from functools import lru_cache

import pandas as pd
from pyspark.sql import Column
from pyspark.sql.functions import pandas_udf
from pyspark.sql.types import ArrayType, StringType

from ..runtime.segmenter import Segmenter
from .choice import chosen


@lru_cache(maxsize=4)
def _load(pickled: bytes) -> Segmenter:
    """Spark unpickles a function for every task. Its model is unpickled here, once a worker."""
    return pickle.loads(pickled)


def sentences(
    column: Column | str,
    segmenter: Segmenter | None = None,
    *,
    abbreviations: Collection[str] | None = None,
) -> Column:
    """Each string's sentences as an array, and null for null. A model file goes to the workers."""
    pickled = pickle.dumps(chosen(segmenter, abbreviations))

    def split_sentences(texts: pd.Series) -> pd.Series:
        found = _load(pickled).split_many(texts.dropna().tolist())
        return pd.Series([next(found) if known else None for known in texts.notna()], dtype=object)

    # PySpark's stubs lack the form that goes by type hints, which is the one it recommends.
    udf = pandas_udf(split_sentences, ArrayType(StringType()))  # type: ignore[call-overload]
    return udf(column)
