"""Recognition. Set CLAUSULA_WHISPER_MODEL to a model's name or folder to run Whisper itself."""

import csv
import os
import sys
from pathlib import Path

import numpy as np
import pytest

from clausula.formats.audio import AudioArray, AudioFile
from clausula.records.audio import SAMPLE_RATE
from clausula.records.errors import ClausulaError
from clausula.speech import recognition
from clausula.speech.recognition import LONGEST_PIECE, pieces, transcribe

EXAMPLES = Path(__file__).parents[2] / "examples"
AUDIO = AudioFile(EXAMPLES / "conversation.opus")
MODEL = os.environ.get("CLAUSULA_WHISPER_MODEL", "")
needs_model = pytest.mark.skipif(not MODEL, reason="CLAUSULA_WHISPER_MODEL names no Whisper model")


def test_long_audio_is_cut_at_quiet_places_and_nothing_is_lost():
    samples = np.random.default_rng(0).standard_normal(620 * SAMPLE_RATE, np.float32)
    for second in (100, 283, 571):
        samples[second * SAMPLE_RATE : (second + 1) * SAMPLE_RATE] *= 0.01
    starts, parts = zip(*pieces(AudioArray.of(samples, SAMPLE_RATE)), strict=True)
    assert [int(start) for start in starts] == [0, 283, 571]
    assert starts[2] == (len(parts[0]) + len(parts[1])) / SAMPLE_RATE
    assert max(map(len, parts)) <= LONGEST_PIECE
    assert np.array_equal(np.concatenate(parts), samples)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "faster_whisper", None)
    with pytest.raises(ClausulaError, match=r"extra \[transcribe\]"):
        transcribe(AUDIO, "tiny")


def test_a_folder_with_no_model_is_a_clear_error(tmp_path):
    pytest.importorskip("faster_whisper")
    with pytest.raises(ClausulaError, match="cannot load the Whisper model"):
        transcribe(AUDIO, str(tmp_path))


@needs_model
def test_words_keep_their_times_across_pieces(monkeypatch):
    monkeypatch.setattr(recognition, "LONGEST_PIECE", 25 * SAMPLE_RATE)
    monkeypatch.setattr(recognition, "CUT_RANGE", 5 * SAMPLE_RATE)
    recording = transcribe(AUDIO, MODEL)
    truth = list(csv.DictReader((EXAMPLES / "conversation.csv").read_text().splitlines()))
    heard = [(word.text.strip(".,?!").lower(), word.end) for word in recording.words]
    found = [
        any(text == row["word"].lower() and abs(end - float(row["end"])) < 0.5 for text, end in heard) for row in truth
    ]
    assert recording.language == "en"
    assert recording.audio is AUDIO
    assert np.mean(found) > 0.8


@needs_model
def test_silence_has_no_words_and_no_language():
    recording = transcribe(AudioArray.of(np.zeros(3 * SAMPLE_RATE), SAMPLE_RATE), MODEL)
    assert (recording.words, recording.language) == ((), None)


@needs_model
def test_an_unknown_language_is_a_clear_error():
    with pytest.raises(ClausulaError, match="no language 'english'"):
        transcribe(AUDIO, MODEL, language="english")
