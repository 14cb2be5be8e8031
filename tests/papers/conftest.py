import gzip
from random import Random

import pytest

from spacy_sentseg.corpora import read

THAI = (
    (("ผม/PPRS",), ("เรา/PPRS",), ("วันนี้/NCMN", "<space>/PUNC", "ครู/NCMN")),
    (("ซื้อ/VACT",), ("ขาย/VACT",)),
    (("ข้าว/NCMN",), ("ปลา/NCMN", "<space>/PUNC", "3/DCNM", "<space>/PUNC", "ตัว/CNIT")),
    (("ครับ/EAFF",), ("ค่ะ/EAFF",)),
)
ENGLISH = (
    "well/COMMA we/O like/O tea/PERIOD",
    "do/O you/O know/O why/QUESTION",
    "i/O think/O it/O 's/O good/PERIOD",
)


def orchid_lines(rng):
    for document in range(10):
        yield f"%TTitle: เรื่อง {document}"
        for paragraph in range(1, 5):
            yield f"#P{paragraph}"
            for number in range(1, 5):
                tokens = [token for part in THAI for token in rng.choice(part)]
                text = "".join(token.partition("/")[0] for token in tokens)
                yield from (f"#{number}", text.replace("<space>", " ") + "//", *tokens, "//")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """Made-up corpora, laid out as `sentseg fetch` lays out the real ones."""
    folder, rng = tmp_path_factory.mktemp("data"), Random(0)

    def talk(n_sentences):
        words = " ".join(rng.choices(ENGLISH, k=n_sentences)).split()
        return [word.replace("/", "\t") for word in words]

    files = {
        "orchid/orchid97.crp.utf.gz": orchid_lines(rng),
        "iwslt/train_rebuilt.tsv.gz": talk(200),
        "iwslt/dev2012.tsv.gz": talk(20),
        "iwslt/test2011.tsv": talk(20),
        "iwslt/ted_extra_unlabeled.txt.gz": ["well we like tea do you know why"] * 5,
    }
    for name, lines in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        content = "".join(f"{line}\n" for line in lines).encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return folder


@pytest.fixture(scope="session")
def tagged(data):
    return list(read(data / "orchid/orchid97.crp.utf.gz", "orchid"))
