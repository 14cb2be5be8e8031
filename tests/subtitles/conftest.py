import json

import pytest

from spacy_sentseg import Segmenter
from spacy_sentseg.subtitles.cue_files import cue_file_lines
from spacy_sentseg.subtitles.cues import text_of
from spacy_sentseg.subtitles.recut import CueLimits, recut
from spacy_sentseg.subtitles.tracks import read_track


class Bench:
    """Takes a file's text, or the value of a JSON file."""

    def __init__(self, path):
        self.path, self.segmenter = path, Segmenter()

    def read(self, content):
        text = content if isinstance(content, str) else json.dumps(content)
        self.path.write_bytes(text.encode())
        return read_track(self.path)

    def recut(self, content, line_length=42, n_lines=2, duration=7000, pause=1000):
        limits = CueLimits(line_length, n_lines, duration, pause)
        return recut(self.read(content), self.segmenter, limits)

    def cues(self, content, **limits):
        return self.plain(self.recut(content, **limits))

    def write(self, content, format, **limits):
        return "\n".join(cue_file_lines(self.recut(content, **limits), format))

    @staticmethod
    def plain(track):
        return [(cue.start, cue.end, "\n".join(map(text_of, cue.lines))) for cue in track.cues]

    @staticmethod
    def srt(*cues):
        def stamp(ms):
            return f"00:{ms // 60000:02}:{ms // 1000 % 60:02},{ms % 1000:03}"

        return "".join(
            f"{number}\n{stamp(start)} --> {stamp(end)}\n{text}\n\n"
            for number, (start, end, text) in enumerate(cues, 1)
        )


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("subtitles") / "in")
