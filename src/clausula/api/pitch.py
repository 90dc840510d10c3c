"""Tracking pitch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from clausula.formats.audio import AudioArray
from clausula.segmenting.type_checks import type_checked
from clausula.signal.pitch.tracker import CEILING, FLOOR, Pitch, PitchTracker


@type_checked
def track_pitch(
    samples: np.ndarray | Sequence[Any], sample_rate: float, *, floor: float = FLOOR, ceiling: float = CEILING
) -> Pitch:
    """Track the pitch (F0) of speech, every 10 ms.

    Args:
        samples: Floats or integers at any scale. Several channels, on either axis, are mixed.
        sample_rate: Their rate, in Hz.
        floor: The lowest pitch to look for, in Hz.
        ceiling: The highest pitch to look for, in Hz.

    Returns:
        A track whose `times` are in seconds, and whose `hz` are NaN where the sound is unvoiced.

    Raises:
        ClausulaError: The samples or the range cannot be used.

    Example:
        >>> import numpy as np
        >>> tone = np.sin(2 * np.pi * 200 * np.arange(16000) / 16000)
        >>> round(float(np.nanmedian(clausula.track_pitch(tone, 16000).hz)))
        200
    """
    audio = AudioArray.of(samples, sample_rate)
    tracker = PitchTracker(sample_rate, floor=floor, ceiling=ceiling)
    for block in audio.blocks(audio.rate):
        tracker.push(block[0] if len(block) == 1 else block.mean(axis=0))
    return tracker.finish()
