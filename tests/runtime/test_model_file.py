import hashlib
import io
import json
import math
import struct
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from onnx import helper, numpy_helper

from spacy_sentseg import ModelFileError, Segmenter
from spacy_sentseg.runtime import session
from spacy_sentseg.runtime.engine import Engine
from spacy_sentseg.runtime.model_check import check_model
from spacy_sentseg.runtime.model_file import BUNDLED, FORMAT_VERSION, ModelFile
from spacy_sentseg.training.export import import_tagger, torch_network

VERSION_1 = Path(__file__).parents[1] / "data" / "format_1.sentseg"
with zipfile.ZipFile(VERSION_1) as _archive:
    MEMBERS = {name: _archive.read(name) for name in _archive.namelist()}
MANIFEST = json.loads(MEMBERS["manifest.json"])
TEXT = "ผมซื้อข้าวครับ แม่ขายกาแฟค่ะ 😊 3 " * 40


def packed(members, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def rewritten(name, change):
    return packed(MEMBERS | {name: change(MEMBERS[name])})


def signed(changes, **manifest):
    """A changed file whose checksums are right."""
    members = MEMBERS | {"manifest.json": json.dumps(MANIFEST | manifest).encode()} | changes
    del members["checksums.json"]
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    return packed(members | {"checksums.json": json.dumps(sums)})


def refused(data, cause):
    with pytest.raises(ModelFileError, match=cause) as caught:
        ModelFile.from_bytes(data)
    assert "\n" not in str(caught.value)


def splits_or_is_refused(data):
    try:
        assert "".join(Segmenter(Engine(ModelFile.from_bytes(data))).split(TEXT)) == TEXT
    except ModelFileError as error:
        assert "\n" not in str(error)


def graph_with(*nodes, **constants):
    """The toy graph, whose result the nodes take as `found` to `emissions`."""
    model = onnx.load_from_string(MEMBERS["network.onnx"])
    model.graph.node[-1].output[0] = "found"
    model.graph.node.extend(nodes)
    model.graph.output[0].type.tensor_type.ClearField("shape")
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in constants.items())
    return model


def holding(model):
    return signed({"network.onnx": model.SerializeToString()})


def node(operator, inputs, output="emissions", **attributes):
    return helper.make_node(operator, inputs.split(), [output], **attributes)


def test_a_file_of_format_1_still_gives_its_sentences(toy_passages):
    segmenter = Segmenter(VERSION_1)
    assert all(segmenter.split(passage.text) == passage.sentences for passage in toy_passages)


def test_a_file_of_format_1_can_still_be_trained():
    model = ModelFile.load(VERSION_1)
    tagger = import_tagger(model)
    assert tagger.crf.transitions.tolist() == model.transitions.between.tolist()
    tokens = model.featurizer.tokenize([TEXT])
    trained, served = Engine(model, torch_network(tagger)), Engine(model)
    assert np.allclose(trained.emissions(tokens), served.emissions(tokens), atol=1e-4)


def test_saving_again_changes_no_member():
    again = zipfile.ZipFile(io.BytesIO(ModelFile.load(VERSION_1).to_bytes()))
    with zipfile.ZipFile(VERSION_1) as original:
        assert again.read("checksums.json") == original.read("checksums.json")


@pytest.mark.parametrize(("name", "megabytes"), [("fast", 10), ("accurate", 45)])
def test_bundled_models_are_small(name, megabytes):
    path = Path(__file__).parents[2] / "spacy_sentseg" / "models" / f"{name}.sentseg"
    assert path.stat().st_size <= megabytes * 10**6


def test_a_newer_format_asks_for_an_upgrade():
    newer = rewritten("manifest.json", lambda _: json.dumps({"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(ModelFileError, match="upgrade"):
        ModelFile.from_bytes(newer)


def test_altered_weights_are_refused():
    with pytest.raises(ModelFileError, match="checksums"):
        ModelFile.from_bytes(rewritten("network.onnx", lambda data: data[:-1] + b"!"))


def test_any_damage_gives_a_clear_error_or_the_same_model():
    data, rng = VERSION_1.read_bytes(), Random(0)
    expected, n_refused = ModelFile.from_bytes(data).to_bytes(), 0
    for _ in range(1500):
        # A zip's structure is at its two ends.
        at = rng.choice((rng.randrange(len(data)), rng.randrange(200), -rng.randint(2, 700)))
        damaged = data[:at] + rng.choice((b"", rng.randbytes(1) + data[at + 1 :]))
        try:
            assert ModelFile.from_bytes(damaged).to_bytes() == expected
        except ModelFileError:
            n_refused += 1
    assert n_refused > 1000


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_models_pass_the_checks_that_loading_them_skips(name):
    model = ModelFile.load(name)
    check_model(model)
    assert model.digest == replace(model).digest  # so its checksums are right


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("threshold", [math.nan, 0, 1.5, "0.5", True, None]),
        ("window", [math.nan, 0, -1, 256.0, 10**9]),
        ("margin", [math.nan, -1, 127, 128]),
        ("architecture", ["other"]),
        ("newlines", ["keep"]),
        ("unit", ["letters"]),
        ("tags", [[1]]),
        ("columns", [[], [["type", 1], ["word", 1]], [["word", 1], ["type", 1], ["pos", 1]]]),
        ("setting", [[], {"lstm_width": 10**6}, {"dropout": math.nan}, {"n_tags": 2.0}]),
        ("transitions", [None, [[0], [0], [0]]]),
        ("transitions", [[[[0, 0], [0, x]], [0, 0], [0, 0]] for x in (math.nan, 1e9, -50)]),
    ],
)
def test_a_bad_value_in_the_manifest_is_named(name, values):
    for value in values:
        refused(signed({}, **{"settings" if name == "setting" else name: value}), name)


def test_ngram_keys_that_would_make_lookups_slow_or_wrong_are_refused():
    inverse = np.uint64(pow(0x9E3779B97F4A7C15, -1, 2**64))
    crowded = (np.arange(2000, dtype=np.uint64) * inverse).view(np.int64)
    for keys in (crowded[crowded >= 0], np.array([5, 5]), np.array([-1])):
        refused(signed({"word_2grams.int64": keys.astype("<i8").tobytes()}), "n-gram keys")


def test_a_zip_is_never_unpacked_far_beyond_its_size():
    bomb = packed({"network.onnx": bytes(2**25)}, zipfile.ZIP_DEFLATED)
    understated = bomb.replace(struct.pack("<I", 2**25), struct.pack("<I", 100))
    tracemalloc.start()
    refused(bomb, "unpacks to more")
    refused(understated, "CRC")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**21
    refused(packed(MEMBERS, zipfile.ZIP_BZIP2), "deflate")


@pytest.mark.parametrize("place", ["weight", "constant", "sparse", "branch", "function"])
def test_external_data_is_refused_wherever_it_is(place, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine").write_bytes(bytes(8))
    outside = onnx.TensorProto(name="x", data_type=1, dims=[2], data_location=1)
    outside.external_data.add(key="location", value="mine")
    model, constant = graph_with(), node("Constant", "", "x", value=outside)
    if place == "weight":
        model.graph.initializer.append(outside)
    elif place == "constant":
        model.graph.node.append(constant)
    elif place == "sparse":
        model.graph.sparse_initializer.add(values=outside)
    elif place == "branch":
        branch = helper.make_graph([constant], "branch", [], [])
        model.graph.node.append(node("If", "c", "x", then_branch=branch, else_branch=branch))
    else:
        model.functions.add(node=[constant])
    model.graph.node.append(node("Add", "found x"))
    refused(holding(model), {"branch": "a branch", "function": "functions"}.get(place, "external"))


def test_a_graph_that_cannot_serve_is_refused_on_loading():
    one = np.array([1])
    body = helper.make_graph([], "body", [], [])
    huge = [node("ConstantOfShape", "size", "x"), node("ReduceSum", "x", "y")]
    for model, cause in [
        (graph_with(node("Identity", "found", "other")), "cannot load"),
        (graph_with(node("Add", "found emissions")), "cannot load"),
        (graph_with(node("Loop", "found", body=body)), "a loop"),
        (graph_with(node("EPContext", "found", domain="com.microsoft")), "operator"),
        (graph_with(node("Scaler", "found", domain="ai.onnx.ml")), "domain"),
        (graph_with(node("ReduceSum", "found axes"), axes=one), "one row for each token"),
        (graph_with(node("Concat", "found found", axis=2)), "2 floats"),
        (graph_with(node("Add", "found x"), x=np.float32([np.nan])), "not finite"),
        (graph_with(node("Reshape", "found x"), x=np.array([1, 1, 2])), "fails when it runs"),
        (graph_with(*huge, node("Add", "found y"), size=one << 28), "fails when it runs"),
    ]:
        refused(holding(model), cause)
    more_words = json.dumps([f"{n}" for n in range(500)]).encode()
    refused(signed({"words.json": more_words}), "fails when it runs")


def test_a_graph_that_runs_on_and_on_is_stopped(monkeypatch):
    monkeypatch.setattr(session, "_TRIAL_SECONDS", 0.0)
    products = [node("MatMul", f"x{n} x{n}", f"x{n + 1}") for n in range(2000)]
    ends = node("ReduceSum", "x2000", "y"), node("Add", "found y")
    start = node("ConstantOfShape", "size", "x0")
    refused(holding(graph_with(start, *products, *ends, size=np.array([800, 800]))), "too long")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 300) | st.floats() | st.sampled_from(["word", ""]),
    lambda values: st.lists(values, max_size=3),
    max_leaves=5,
)


@settings(max_examples=150)
@given(st.data())
def test_any_value_anywhere_in_the_manifest_gives_sentences_or_one_line(data):
    parent = manifest = json.loads(MEMBERS["manifest.json"])
    while True:
        key = data.draw(
            st.sampled_from(list(parent) if type(parent) is dict else range(len(parent)))
        )
        if not (parent[key] and isinstance(parent[key], list | dict) and data.draw(st.booleans())):
            break
        parent = parent[key]
    parent[key] = data.draw(JSON)
    splits_or_is_refused(signed({}, **manifest))


@settings(max_examples=150)
@given(st.sampled_from(["network.onnx"] * 4 + list(MEMBERS)), st.randoms(use_true_random=True))
def test_any_change_to_a_member_gives_sentences_or_one_line(name, rng):
    data = bytearray(MEMBERS[name])
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data))
        data[at : at + rng.choice((1, 1, 1, 8))] = rng.randbytes(1)
    splits_or_is_refused(signed({name: bytes(data)}))
