import asyncio

import pytest
from pipecat.frames import frames
from pipecat.processors.aggregators.llm_text_processor import LLMTextProcessor
from pipecat.tests.utils import SleepFrame, run_test

from spacy_sentseg.integrations.pipecat import ThaiTextAggregator

SENTENCES = ["ร้านเปิดแล้วครับ!", "จะรับ**กาแฟร้อน**เหมือนเดิมไหมครับ?", "วันนี้มีขนมปังอบใหม่ด้วยนะครับ"]


def test_a_pipeline_gets_sentences_and_none_of_an_interrupted_reply():
    reply = " ".join(SENTENCES)
    sent = [
        frames.LLMTextFrame("ถูกขัดจังหวะ"),
        SleepFrame(0.1),
        frames.InterruptionFrame(),
        SleepFrame(0.1),
        *(frames.LLMTextFrame(reply[start : start + 3]) for start in range(0, len(reply), 3)),
        frames.LLMFullResponseEndFrame(),
    ]
    processor = LLMTextProcessor(text_aggregator=ThaiTextAggregator())
    received, _ = asyncio.run(run_test(processor, frames_to_send=sent, start_timeout=60))
    assert [f.text for f in received if isinstance(f, frames.AggregatedTextFrame)] == SENTENCES


@pytest.mark.parametrize("speakable, expected", [(False, "**ได้ครับ!** รอนะ"), (True, "ได้ครับ! รอนะ")])
def test_a_flush_gives_all_that_is_held_as_one(speakable, expected):
    async def run():
        aggregator = ThaiTextAggregator(speakable=speakable)
        assert [found async for found in aggregator.aggregate("**ได้ครับ!** รอนะ ")] == []
        assert aggregator.text.text == "**ได้ครับ!** รอนะ"
        assert (await aggregator.flush()).text == expected
        assert await aggregator.flush() is None

    asyncio.run(run())


@pytest.mark.parametrize("method", ["reset", "handle_interruption"])
def test_nothing_more_comes_of_a_reply_that_is_dropped_midway(method):
    async def run():
        aggregator, found = ThaiTextAggregator(), []
        async for sentence in aggregator.aggregate(" ".join(SENTENCES)):
            found.append(sentence.text)
            await getattr(aggregator, method)()
        assert found == SENTENCES[:1]
        assert await aggregator.flush() is None

    asyncio.run(run())
