"""Sound to the features that the acoustic model was trained on (its `feat.params` and Sphinx's defaults)."""

from collections.abc import Iterator
from typing import IO

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clausula.records.audio import FRAME_STEP, SAMPLE_RATE, Audio
from clausula.runtime.arrays import Flags, Floats, Samples
from clausula.speech.align.acoustics import COEFFICIENTS, acoustic_model
from clausula.speech.align.denoising import suppression_gains

HOP = round(FRAME_STEP * SAMPLE_RATE)
WINDOW = 410
FFT_SIZE = 512
PRE_EMPHASIS = 0.97
FILTERS, LOWEST_HZ, HIGHEST_HZ = 25, 130, 6800
LIFTER = 22

MEAN_REACH = 200
"""Frames on each side over which the channel is averaged: short enough to follow a change of microphone."""
SPEECH_LEVEL = 0.35
"""Where speech begins, on the way from the quietest frames to the loudest."""
QUIET_WEIGHT = 0.1
DYNAMIC_RANGE = 3e-5
"""Each band gains this share of the level of nearby speech, since the model has never heard digital silence."""

_FRAME_BYTES = FILTERS * np.dtype(np.float32).itemsize


class Cepstra:
    """A recording's features, kept in a scratch file so that any stretch can be read and none stays in memory.

    Frame i covers the time from `i * FRAME_STEP` to `(i + 1) * FRAME_STEP`.
    """

    def __init__(self, audio: Audio, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self.frames = sum(scratch.write(bands.tobytes()) for bands in _band_powers(audio)) // _FRAME_BYTES

    def read(self, span: range) -> Samples:
        """Normalised cepstra with their first and second differences, of shape (3, frames, 13)."""
        first, last = max(span.start - MEAN_REACH, 0), min(span.stop + MEAN_REACH, self.frames)
        self._scratch.seek(first * _FRAME_BYTES)
        bands = np.frombuffer(self._scratch.read((last - first) * _FRAME_BYTES), np.float32).reshape(-1, FILTERS)
        bands = bands * suppression_gains(bands)
        level = np.percentile(bands.mean(axis=1), 98)
        cepstra = np.log(bands + (DYNAMIC_RANGE * level + 1e-20)) @ _cosine_transform()
        quiet, loud = np.percentile(cepstra[:, 0], [5, 95])
        is_speech = cepstra[:, 0] >= quiet + SPEECH_LEVEL * (loud - quiet)
        cepstra -= _channel(cepstra, is_speech)
        padded = np.pad(cepstra, ((3, 3), (0, 0)), mode="edge")
        slope = padded[4:] - padded[:-4]
        streams = np.stack([cepstra, slope[1:-1], slope[2:] - slope[:-2]])
        streams *= _stretch(streams[:, is_speech])[:, None]
        return streams[:, span.start - first : span.stop - first].astype(np.float32)


def _stretch(speech: Floats) -> Floats:
    """Noise flattens features. Take their spread part of the way to the model's, less far on little evidence."""
    ratios = np.clip(acoustic_model().spread / (speech.std(axis=1) + 1e-3), 0.5, 2)
    return np.asarray(ratios ** (0.5 * speech.shape[1] / (speech.shape[1] + MEAN_REACH)))


def _channel(cepstra: Floats, is_speech: Flags) -> Floats:
    """The running mean. Quiet frames count for little, so that long pauses do not shift it."""
    weights = np.where(is_speech[:, None], 1.0, QUIET_WEIGHT)
    sums = np.pad(np.cumsum(np.hstack([weights, weights * cepstra]), axis=0), ((1, 0), (0, 0)))
    frames = np.arange(len(cepstra))
    nearby = sums[np.minimum(frames + MEAN_REACH, len(cepstra))] - sums[np.maximum(frames - MEAN_REACH, 0)]
    # A second's worth of the wider mean steadies the estimate where there is little speech.
    nearby += 100 * sums[-1] / sums[-1, 0]
    return np.asarray(nearby[:, 1:] / nearby[:, :1])


def _band_powers(audio: Audio) -> Iterator[Samples]:
    taper, filters = np.hamming(WINDOW).astype(np.float32), _mel_filters()
    # The padding centres each window on its frame, and gives pre-emphasis a sample to look back at.
    pending = np.zeros((WINDOW - HOP) // 2 + 1, np.float32)
    for block in audio.blocks():
        pending = np.concatenate([pending, block.mean(axis=0)])
        if len(pending) > WINDOW:
            windows = sliding_window_view(pending[1:] - PRE_EMPHASIS * pending[:-1], WINDOW)[::HOP]
            yield (np.abs(np.fft.rfft(windows * taper, FFT_SIZE)) ** 2 @ filters).astype(np.float32)
            pending = pending[len(windows) * HOP :]


def _mel_filters() -> Samples:
    """Triangles of unit area with their corners on FFT bins, of shape (bins, filters)."""
    corners_hz = np.geomspace(700 + LOWEST_HZ, 700 + HIGHEST_HZ, FILTERS + 2) - 700
    corners = np.round(corners_hz * FFT_SIZE / SAMPLE_RATE)
    bins = np.arange(FFT_SIZE // 2 + 1)
    triangles = [np.interp(bins, three, [0, 2 / np.ptp(three), 0]) for three in sliding_window_view(corners, 3)]
    return np.array(triangles, np.float32).T


def _cosine_transform() -> Floats:
    """The orthonormal DCT-II with the lifter folded in, of shape (filters, coefficients)."""
    order = np.arange(COEFFICIENTS)
    basis = np.cos(np.pi / FILTERS * np.outer(np.arange(FILTERS) + 0.5, order))
    scale = np.sqrt(np.where(order == 0, 1, 2) / FILTERS) * (1 + LIFTER / 2 * np.sin(np.pi * order / LIFTER))
    return np.asarray(basis * scale)
