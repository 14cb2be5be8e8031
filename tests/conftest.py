import io
from pathlib import Path
from random import Random

import pytest
import sentencepiece
from hypothesis import settings

from spacy_sentseg import Segmenter
from spacy_sentseg.corpora import Passage, read
from spacy_sentseg.research.datasets.open_data import FLOOR_PERCENT, is_held_out

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the corpora are not beside the checkout")
    return path


@pytest.fixture(scope="session")
def floor_passages():
    """The model-labelled passages that the bundled models never learn from."""
    path = Path(__file__).parents[1] / "spacy_sentseg" / "training" / "written.jsonl.gz"
    return [passage for passage in read(path) if is_held_out(passage, FLOOR_PERCENT)]


@pytest.fixture(scope="session")
def toy_passages():
    """Made-up talk in which a sentence ends at a polite particle, and not at other spaces."""
    rng = Random(0)
    parts = (
        ("วันนี้ ", "ถ้าฝนไม่ตก ", "เมื่อวาน", ""),
        ("ผม", "เรา", "แม่", "ครู"),
        ("ซื้อ", "ขาย", "อยากได้"),
        ("ข้าว", "ปลา 3 ตัว", "หนังสือ และ ปากกา", "กาแฟ"),
        ("ครับ", "ค่ะ"),
    )
    return [
        Passage.from_sentences(
            ["".join(map(rng.choice, parts)) for _ in range(rng.randint(2, 5))], source=f"toy/{n}"
        )
        for n in range(60)
    ]


@pytest.fixture(scope="session")
def toy_xlmr(tmp_path_factory, toy_passages):
    """A folder like XLM-R's, with a few random weights."""
    from transformers import XLMRobertaConfig, XLMRobertaModel, set_seed

    folder, texts = tmp_path_factory.mktemp("xlmr"), [passage.text for passage in toy_passages]
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*texts, "...", "😊", "น้ำ"]),
        model_writer=pieces,
        vocab_size=64,
        character_coverage=1.0,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    config = XLMRobertaConfig(
        vocab_size=66, hidden_size=16, num_hidden_layers=4, num_attention_heads=2,
        intermediate_size=32, initializer_range=0.1,
    )  # fmt: skip
    set_seed(0)
    XLMRobertaModel(config).save_pretrained(folder)
    (folder / "sentencepiece.bpe.model").write_bytes(pieces.getvalue())
    return folder


@pytest.fixture(scope="session", params=["fast", "accurate"])
def bundled(request):
    return Segmenter(request.param)
