"""Words and their times from audio alone, through faster-whisper."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from clausula.records.audio import SAMPLE_RATE, Audio
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word
from clausula.runtime.arrays import Samples

if TYPE_CHECKING:
    from faster_whisper import WhisperModel

LONGEST_PIECE = 300 * SAMPLE_RATE
CUT_RANGE = 30 * SAMPLE_RATE
"""A piece ends at the quietest place among its last this many samples."""
QUIET_SPAN = SAMPLE_RATE * 4 // 10
"""Longer than the closure of a stop, so that the quietest place is between words."""


def transcribe(audio: Audio, model: str, *, language: str | None = None) -> Recording:
    """Recognise speech with a Whisper model in CTranslate2's format, given by its hub name or its folder.

    `language` is a code such as "en". Without one it is detected from the first speech.
    """
    recogniser = _load(model)
    if language is not None and language not in recogniser.supported_languages:
        raise ClausulaError(f"the model {model} has no language {language!r}; give a code such as 'en'")
    words: list[Word] = []
    for offset, samples in pieces(audio):
        # Whisper invents words for silence and music, which its voice filter keeps from it.
        segments, details = recogniser.transcribe(samples, language=language, word_timestamps=True, vad_filter=True)
        heard = [word for segment in segments for word in segment.words if word.word.strip()]
        if heard:
            language = details.language
        for word in heard:
            start, end = (round(offset + float(time), 3) for time in (word.start, word.end))
            if words and _continues(word.word):
                words[-1] = words[-1]._replace(text=words[-1].text + word.word, end=end)
            else:
                words.append(Word(word.word.strip(), start, end))
    return Recording(tuple(words), audio=audio, language=language)


def pieces(audio: Audio) -> Iterator[tuple[float, Samples]]:
    """All the sound as one channel, in pieces of a few minutes cut at quiet places, each with its start in seconds."""
    pending = np.zeros(0, np.float32)
    done = 0
    for block in audio.blocks():
        pending = np.concatenate([pending, block.mean(axis=0)])
        while len(pending) > LONGEST_PIECE:
            energy = np.cumsum(np.square(pending[LONGEST_PIECE - CUT_RANGE : LONGEST_PIECE], dtype=np.float64))
            quietest = int(np.argmin(energy[QUIET_SPAN:] - energy[:-QUIET_SPAN]))
            cut = LONGEST_PIECE - CUT_RANGE + quietest + QUIET_SPAN // 2
            yield done / SAMPLE_RATE, pending[:cut]
            pending, done = pending[cut:], done + cut
    if len(pending):
        yield done / SAMPLE_RATE, pending


def _continues(text: str) -> bool:
    """Whisper times the parts of "3.5", "mm-hmm" and "l'eau" apart, and writes the later ones with no space before."""
    return text[0] in "-.,:'%"


def _load(model: str) -> "WhisperModel":
    # Each library reads its setting when it is first imported.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        from faster_whisper import WhisperModel
    except ImportError as error:
        raise ClausulaError("transcribing needs faster-whisper: install Clausula's extra [transcribe]") from error
    try:
        return WhisperModel(model, compute_type="auto")
    except Exception as error:  # The hub client, CTranslate2 and the tokenizer share no narrower class.
        reason = str(error).strip().partition("\n")[0]
        raise ClausulaError(f"cannot load the Whisper model {model}: {reason}") from error
