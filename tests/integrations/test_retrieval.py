import pickle
from dataclasses import replace

import pytest
from langchain_core.documents import Document as LangChainDocument
from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.ingestion.pipeline import get_transformation_hash

from spacy_sentseg import Segmenter
from spacy_sentseg.integrations.langchain import ThaiTextSplitter
from spacy_sentseg.integrations.llama_index import ThaiNodeParser

# Each chunk also occurs earlier than where it stands, so searching for it finds the wrong place.
TEXT = "  " + "ร้านเปิดทุกวัน\n\n" * 12


def expected(overlap):
    """Three sentences fit in a chunk."""
    return list(range(2, len(TEXT) - 16, 32 if overlap else 48))


@pytest.mark.parametrize("overlap", [0, 20])
def test_langchain_keeps_metadata_and_true_offsets(overlap):
    source = LangChainDocument(TEXT, metadata={"tags": ["shop"]})
    found = ThaiTextSplitter(50, overlap).split_documents([source, LangChainDocument(" \n")])
    assert [d.metadata for d in found] == [
        {"tags": ["shop"], "start_index": start} for start in expected(overlap)
    ]
    assert all(TEXT.startswith(d.page_content, d.metadata["start_index"]) for d in found)
    assert found[0].metadata["tags"] is not source.metadata["tags"]


def test_langchain_settings_are_honoured():
    splitter = ThaiTextSplitter(
        100, length_function=lambda t: 2 * len(t), strip_whitespace=False, add_start_index=False
    )
    assert splitter.split_text(TEXT) == Segmenter().chunks(TEXT, 50)
    assert splitter.create_documents([TEXT])[0].metadata == {}


@pytest.mark.parametrize("overlap", [0, 20])
def test_llama_index_keeps_metadata_links_and_true_offsets(overlap):
    source = Document(text=TEXT, metadata={"file": "shop.txt"})
    parser = pickle.loads(pickle.dumps(ThaiNodeParser(chunk_size=50, chunk_overlap=overlap)))
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[source])
    assert [node.start_char_idx for node in nodes] == expected(overlap)
    for node in nodes:
        assert TEXT[node.start_char_idx : node.end_char_idx] == node.text
        assert (node.metadata, node.ref_doc_id) == ({"file": "shop.txt"}, source.id_)
    assert nodes[0].next_node.node_id == nodes[1].node_id


def test_llama_index_settings_survive_serialising():
    parser = ThaiNodeParser(chunk_size=50, threshold=0.2)
    saved = {k: v for k, v in parser.to_dict().items() if k != "id_func"}
    assert ThaiNodeParser.from_dict(saved).to_dict() == parser.to_dict()
    assert parser.to_dict() != ThaiNodeParser(chunk_size=50).to_dict()


def cache_key(parser):
    return get_transformation_hash([], parser)


def weighing(weight):
    return ThaiNodeParser(chunk_size=100, length=lambda text: weight * len(text))


def test_a_lambda_survives_pickling_and_is_never_dropped_in_silence():
    parser = weighing(2)
    for copy in (pickle.loads(pickle.dumps(parser)), parser):
        nodes = copy.get_nodes_from_documents([Document(text=TEXT)])
        assert [node.start_char_idx for node in nodes] == expected(0)
    saved = {k: v for k, v in parser.to_dict().items() if k != "id_func"}
    assert cache_key(ThaiNodeParser.from_dict(saved, length=parser.length)) == cache_key(parser)
    with pytest.raises(ValueError, match="pass length="):
        ThaiNodeParser.from_dict(saved)


def test_the_cache_key_follows_the_length_the_settings_and_the_weights(tmp_path):
    parsers = [weighing(2), weighing(3), ThaiNodeParser(), ThaiNodeParser(abbreviations=["ft."])]
    # These two agree on every short text.
    parsers += [ThaiNodeParser(length=lambda t: min(len(t), 900))]
    parsers += [ThaiNodeParser(length=lambda t: min(len(t), 901))]
    for margin in (8, 9):
        replace(Segmenter().engine.model, margin=margin).save(tmp_path / "mine.sentseg")
        parsers.append(ThaiNodeParser(model=str(tmp_path / "mine.sentseg")))
    assert len(set(map(cache_key, parsers))) == len(parsers)
    again = [weighing(2), ThaiNodeParser(), ThaiNodeParser(length=lambda t: min(len(t), 900))]
    assert list(map(cache_key, again)) == [cache_key(parsers[n]) for n in (0, 2, 4)]


def test_abbreviations_reach_both_adapters():
    text, parser = "It is ten kilogr. Nobody lifts it. So", ThaiNodeParser(chunk_size=36)
    text = f"We tried hard. {text}"
    parser.abbreviations = ["kilogr."]
    chunks = ["We tried hard.", "It is ten kilogr. Nobody lifts it.", "So"]
    assert [node.text for node in parser.get_nodes_from_documents([Document(text=text)])] == chunks
    assert ThaiTextSplitter(36, abbreviations=["kilogr."]).split_text(text) == chunks
    assert ThaiTextSplitter(36).split_text(text) != chunks
    with pytest.raises(ValueError, match="to that Segmenter"):
        ThaiTextSplitter(segmenter=Segmenter(), abbreviations=["kilogr."])


def both_adapters(text, metadata, **settings):
    """Each adapter's chunks, as text and metadata."""
    splitter = ThaiTextSplitter(add_start_index=False, **settings)
    yield [(d.page_content, d.metadata) for d in splitter.create_documents([text], [metadata])]
    source = Document(text=text, metadata=metadata)
    nodes = ThaiNodeParser(**settings).get_nodes_from_documents([source])
    yield [(node.text, node.metadata) for node in nodes]


PAGE = "Read this first.\n\n# Shop\n\n## Hours\n\nWe open at nine.\n\n## Prices\n\nAll is cheap."


def test_headings_reach_the_metadata_as_one_string():
    for found in both_adapters(PAGE, {"page": 1}, chunk_size=36):
        assert [metadata for _, metadata in found] == [
            {"page": 1},
            {"page": 1, "headings": "Shop > Hours"},
            {"page": 1, "headings": "Shop > Prices"},
        ]


def test_the_users_own_headings_are_kept():
    for found in both_adapters(PAGE, {"headings": "mine"}, chunk_size=36):
        assert [metadata for _, metadata in found] == [{"headings": "mine"}] * 3
    nodes = ThaiNodeParser(chunk_size=36, include_metadata=False)([Document(text=PAGE)])
    assert [node.metadata for node in nodes] == [{}] * 3


def test_both_adapters_can_give_one_sentence_a_chunk():
    for found in both_adapters(PAGE, {}, pack=False):
        assert [text for text, _ in found] == PAGE.split("\n\n")
    assert cache_key(ThaiNodeParser(pack=False)) != cache_key(ThaiNodeParser())


@pytest.mark.parametrize("adapter", [ThaiTextSplitter, ThaiNodeParser])
def test_a_bad_overlap_fails_at_once(adapter):
    with pytest.raises(ValueError, match="overlap"):
        adapter(chunk_size=10, chunk_overlap=10)
