"""Where there is speech, judged against the noise and the speech level nearby."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clausula.records.audio import FRAME_STEP, Track
from clausula.runtime.arrays import Flags, Floats, Indices, Samples

_BLOCK = 20
_NOISE_REACH = 8
_SPEECH_REACH = 25
LEAST_RISE_DB = 4.0
DEEPEST_SPEECH_DB = 33.0
SHORTEST_SILENCE = 0.1
SHORTEST_SOUND = 0.04


def speech_margin(bands: Samples) -> Track:
    """For each frame, the decibels by which it exceeds the threshold for speech; negative in silence.

    Each band's noise floor is a morphological opening of its level, and the speech level a closing. Both follow a
    sudden change of gain without lagging, and steady hum counts as floor.
    """
    if not len(bands):
        return Track(np.zeros(0, np.float32))
    power = _smooth(np.power(10, bands / 10, dtype=np.float32), 3)
    quiet = _blocks(_smooth(power, 5)).min(axis=1)
    noise = _reach(_reach(quiet, _NOISE_REACH, np.minimum), _NOISE_REACH, np.maximum)
    loud = _blocks(power).max(axis=1).max(axis=1, keepdims=True)
    speech = _reach(_reach(loud, _SPEECH_REACH, np.maximum), _SPEECH_REACH, np.minimum)
    # In a long silence the loudest sound nearby is itself noise.
    speech = np.maximum(speech, np.quantile(loud, 0.9) / 300)
    threshold = np.maximum(2 * noise * 10 ** (LEAST_RISE_DB / 10), speech * 10 ** (-DEEPEST_SPEECH_DB / 10))
    ratio = (power / np.repeat(threshold, _BLOCK, axis=0)[: len(power)]).max(axis=1)
    return Track((10 * np.log10(ratio)).astype(np.float32))


def speech_stretches(margin: Track) -> tuple[Floats, Floats]:
    """The starts and ends of speech. A stop's closure does not interrupt it, and a click is not speech."""
    starts, ends = runs(margin.values > 0)
    lasting = ends - starts >= round(SHORTEST_SOUND / FRAME_STEP)
    starts, ends = bridge(starts[lasting], ends[lasting], round(SHORTEST_SILENCE / FRAME_STEP))
    return margin.start + starts * margin.step, margin.start + (ends - 1) * margin.step


def runs(flags: Flags) -> tuple[Indices, Indices]:
    """Where each run of true values starts, and one past where it ends."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def bridge(starts: Indices, ends: Indices, shortest_gap: int) -> tuple[Indices, Indices]:
    """Join runs that lie less than `shortest_gap` apart."""
    if not len(starts):
        return starts, ends
    apart = starts[1:] - ends[:-1] >= shortest_gap
    return starts[np.append(True, apart)], ends[np.append(apart, True)]


def _smooth(values: Samples, width: int) -> Samples:
    padded = np.pad(values, ((width // 2, width // 2), (0, 0)), mode="edge")
    return np.asarray(sum(padded[shift : shift + len(values)] for shift in range(width)) / width)


def _blocks(values: Samples) -> Samples:
    padded = np.pad(values, ((0, -len(values) % _BLOCK), (0, 0)), mode="edge")
    return padded.reshape(-1, _BLOCK, values.shape[1])


def _reach(values: Samples, reach: int, extreme: np.ufunc) -> Samples:
    padded = np.pad(values, ((reach, reach), (0, 0)), mode="reflect" if len(values) > 1 else "edge")
    return np.asarray(extreme.reduce(sliding_window_view(padded, 2 * reach + 1, axis=0), axis=-1))
