"""Whisper's words for corpora that come without any, kept in a folder since they take minutes to make."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from clausula.formats.files import write_text
from clausula.records.recording import Recording
from clausula.records.words import Word
from recipes.hub import for_faster_whisper


@cache
def _recogniser(model: str, folder: Path):
    from faster_whisper import WhisperModel

    return WhisperModel(str(for_faster_whisper(model, folder / "whisper")), compute_type="int8")


def heard_by_whisper(reference: Recording, model: str, folder: Path) -> Recording:
    """Decoded greedily in int8, as the interviews' own whisper-base output was."""
    path = folder / f"{reference.name}.whisper.json"
    if not path.exists():
        samples = np.concatenate([block.mean(axis=0) for block in reference.audio.blocks()])
        segments, _ = _recogniser(model, folder).transcribe(
            samples, language="en", beam_size=1, temperature=0, word_timestamps=True
        )
        words = [(word.word.strip(), word.start, word.end) for segment in segments for word in segment.words]
        write_text(path, json.dumps([word for word in words if word[0]]))
    return replace(reference, words=tuple(Word(*word) for word in json.loads(path.read_text())), kind=None)
