import shutil

import pytest

from spacy_sentseg import Segmenter
from spacy_sentseg.integrations.spark import sentences
from spacy_sentseg.research.speed.spark_job import local_session
from spacy_sentseg.runtime.model_file import ModelFile


@pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")
def test_the_column_matches_split_and_keeps_nulls(tmp_path):
    path = tmp_path / "own.sentseg"
    ModelFile.load("fast").save(path)
    segmenter = Segmenter(path, newlines="split")
    path.unlink()  # as on a worker, which cannot see the driver's files

    texts = [None, None, "ฉันถึงบ้าน\nแล้วค่ะ", None, "", "Is it late? Yes."]
    spark, batch_size = local_session(), "spark.sql.execution.arrow.maxRecordsPerBatch"
    spark.conf.set(batch_size, 2)
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    rows = frame.select(sentences("text", segmenter)).collect()
    spark.conf.unset(batch_size)
    assert [row[0] for row in rows] == [None if t is None else segmenter.split(t) for t in texts]
