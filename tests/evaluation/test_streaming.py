from typer.testing import CliRunner

from spacy_sentseg.cli import app
from spacy_sentseg.corpora.passage import Passage
from spacy_sentseg.evaluation.metrics import Counts
from spacy_sentseg.evaluation.streaming import score_stream


def test_delay_counts_the_characters_read_past_a_sentence():
    def three_at_a_time(characters):
        held = ""
        for character in characters:
            held += character
            if len(held) == 5:
                yield held[:3]
                held = held[3:]
        yield held

    result = score_stream(three_at_a_time, [Passage.from_sentences(["ab", "cd ef"])])
    assert result.seconds >= 0
    assert result[:2] == (Counts(true_positives=1, predicted=2, gold=1), [2, 2])


def test_the_command_sets_streaming_beside_batch(tmp_path):
    gold = tmp_path / "gold.txt"
    gold.write_text("Is it late?\nYes!\n")
    result = CliRunner().invoke(app, ["evaluate-stream", str(gold), "--look-ahead", "32"])
    rows = [line.replace("|", " ").split() for line in result.output.splitlines()[2:]]
    assert rows[1].pop().endswith("%")
    assert rows == [["split", "100.0"], ["32", "100.0", "0.0", "4", "4", "4"]]
