"""Sentence ends from audio with no words, in any language: trees over pauses, pitch breaks and their context."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.fold import stretches_between
from clausula.cues.registry import feature_columns
from clausula.detectors.default.fusion_table import STRETCH_CUES
from clausula.detectors.default.named_forest import NamedForest
from clausula.detectors.protocol import Prediction
from clausula.learning.odds import sigmoid
from clausula.records.recording import Recording
from clausula.records.words import Word
from clausula.runtime.arrays import Floats
from clausula.signal.breaks import find_breaks
from clausula.signal.sound import Sound

SHORTEST_BREAK = 0.1


def as_stretches(sound: Sound) -> Evidence:
    """The speech between pitch breaks as words with no text, so that their gaps have the cues that words' gaps have."""
    stretches: list[Word] = []
    for number, channel in enumerate(sound.channels, 1):
        breaks = find_breaks(channel)
        speaker = f"channel {number}" if len(sound.channels) > 1 else None
        stretches += stretches_between(breaks, breaks.length >= SHORTEST_BREAK, speaker)
    return Evidence(Recording(tuple(stretches)), sound)


def stretch_cues(stretches: Evidence) -> dict[str, Floats]:
    return feature_columns(stretches, STRETCH_CUES)


def predict_from_sound(trees: NamedForest, sound: Sound) -> Prediction:
    stretches = as_stretches(sound)
    words = stretches.recording.words
    odds = trees.log_odds(stretch_cues(stretches), np.ones(len(words), dtype=bool)) if words else np.zeros(0)
    return Prediction(sigmoid(odds), trees.threshold, ("audio",), stretches=words)
