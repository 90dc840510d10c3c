import av
import numpy as np
import pytest
from builders import RATE, voice

from clausula.formats.audio import AudioFile
from clausula.formats.reading import read_transcript
from clausula.records.errors import ClausulaError

CODECS = {
    "wav": "pcm_s16le",
    "aiff": "pcm_s16be",
    "mp3": "mp3",
    "flac": "flac",
    "m4a": "aac",
    "mp4": "aac",
    "webm": "libopus",
}
SOUND = voice([(0, 4)], 4)


def encoded(folder, ending):
    path = folder / f"talk.{ending}"
    with av.open(path, "w", options={"movflags": "faststart"} if ending == "mp4" else {}) as container:
        stream = container.add_stream(CODECS[ending], RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(SOUND[np.newaxis], "flt", "mono")
        frame.rate, frame.pts = RATE, 0
        container.mux(stream.encode(frame) + stream.encode(None))
    return path


def length(path):
    return sum(block.shape[1] for block in AudioFile(path).blocks()) / RATE


@pytest.mark.parametrize("ending", CODECS)
def test_a_whole_file_is_read_and_half_of_one_is_refused(ending, tmp_path):
    path = encoded(tmp_path, ending)
    assert length(path) == pytest.approx(4, abs=0.1)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(ClausulaError, match=rf"talk\.{ending}: .*cut short"):
        length(path)


def test_a_wav_from_a_pipe_states_no_real_size(tmp_path):
    path = encoded(tmp_path, "wav")
    path.write_bytes(b"RIFF\xff\xff\xff\xff" + path.read_bytes()[8:])
    assert length(path) == 4


def test_joined_mp3_files_are_read_past_the_tag_between_them(tmp_path):
    path = encoded(tmp_path, "mp3")
    path.write_bytes(path.read_bytes() * 2)
    assert length(path) == pytest.approx(8, abs=0.3)


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile talk.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\ntalk.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file(playlist, tmp_path, monkeypatch):
    encoded(tmp_path, "mp3")
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "list.m3u8"
    path.write_text(playlist)
    for read in (length, read_transcript):
        with pytest.raises(ClausulaError, match=r"list\.m3u8: not "):
            read(path)
