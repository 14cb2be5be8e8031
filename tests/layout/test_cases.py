"""Inputs of the kinds that users of splitters report. Their labels are model-labelled."""

import json
from pathlib import Path

import pytest

from spacy_sentseg import Segmenter
from spacy_sentseg.evaluation.cases import passes, pieces_of


def failures(name, segmenter):
    lines = (Path(__file__).parents[1] / "data" / name).read_text("utf-8").splitlines()
    cases = map(json.loads, lines)
    return [pieces_of(case, segmenter) for case in cases if not passes(case, segmenter)]


def test_every_plain_case(bundled):
    assert failures("cases.jsonl", bundled) == []


def test_at_least_80_of_the_83_hard_cases():
    failed = failures("hard_cases.jsonl", Segmenter())
    assert len(failed) <= 3, failed


@pytest.mark.parametrize(
    "wrong",
    [{"sentences": ["A cab. The end."]}, {"no_cut": ["cab. The"]}, {"cut_before": ["end."]}],
)
def test_a_case_can_fail(wrong):
    assert not passes({"text": "A cab. The end.", **wrong}, Segmenter())
