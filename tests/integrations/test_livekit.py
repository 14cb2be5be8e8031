import asyncio

import pytest
from livekit.agents import APIConnectOptions, tts

from spacy_sentseg.integrations.livekit import ThaiSentenceTokenizer

SENTENCES = ["ห้องยังว่างอยู่ค่ะ!", "ต้องการ**จองเลย**ไหมคะ?", "ดิฉันรอคำตอบอยู่นะคะ"]
REPLY = " ".join(SENTENCES)


class Silence(tts.TTS):
    """Records what it is asked to say."""

    def __init__(self):
        capabilities = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=capabilities, sample_rate=8000, num_channels=1)
        self.said = asyncio.Queue()

    def synthesize(self, text, *, conn_options=None):
        self.said.put_nowait(text)
        return SilentStream(tts=self, input_text=text, conn_options=APIConnectOptions())


class SilentStream(tts.ChunkedStream):
    async def _run(self, output_emitter):
        output_emitter.initialize(
            request_id="silence", sample_rate=8000, num_channels=1, mime_type="audio/pcm"
        )
        output_emitter.push(bytes(1600))


def test_livekit_speaks_the_first_sentence_before_the_reply_ends():
    async def speak():
        voice = Silence()
        adapter = tts.StreamAdapter(tts=voice, sentence_tokenizer=ThaiSentenceTokenizer())
        async with adapter.stream() as stream:
            for character in REPLY[:-5]:
                stream.push_text(character)
            first = await asyncio.wait_for(voice.said.get(), 60)
            stream.push_text(REPLY[-5:])
            stream.end_input()
            assert [audio async for audio in stream]
        return [first, *(voice.said.get_nowait() for _ in range(voice.said.qsize()))]

    assert asyncio.run(speak()) == SENTENCES


def test_a_flush_ends_a_segment_and_closing_drops_the_rest():
    async def run():
        stream = ThaiSentenceTokenizer().stream(language="th")
        for text in (REPLY, "", "พบแล้วค่ะ"):
            stream.push_text(text)
            stream.flush()
        stream.push_text("ถูกขัดจังหวะ")
        await stream.aclose()
        with pytest.raises(RuntimeError, match="closed"):
            stream.push_text("อีก")
        return [token async for token in stream]

    tokens = asyncio.run(run())
    assert [token.token for token in tokens] == [*SENTENCES, "พบแล้วค่ะ"]
    assert [token.segment_id == tokens[0].segment_id for token in tokens] == [1, 1, 1, 0]


def test_the_forms_of_a_token():
    text = REPLY + "\n\n\n"
    assert ThaiSentenceTokenizer().tokenize(text) == SENTENCES
    assert "".join(ThaiSentenceTokenizer(retain_format=True).tokenize(text)) == text
    assert ThaiSentenceTokenizer(speakable=True).tokenize(text)[1] == "ต้องการจองเลยไหมคะ?"


@pytest.mark.parametrize("bad", [{"first_length": 0}, {"speakable": True, "retain_format": True}])
def test_bad_settings_fail_at_once(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        ThaiSentenceTokenizer(**bad)
