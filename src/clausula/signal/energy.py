"""Energy in 10 ms frames, overall and in the bands where speech lies."""

from dataclasses import dataclass

import numpy as np

from clausula.records.audio import FRAME_STEP, SAMPLE_RATE, Track
from clausula.runtime.arrays import Floats, Samples
from clausula.runtime.kernels import kernel

# Voicing, the first two formants, and frication. Hum lies below the first, and a telephone line keeps the middle two.
BAND_CENTRES = (300.0, 800.0, 2000.0, 4500.0)
SILENCE_DB = -100.0
_QUALITY = 1.2
_HOP = round(SAMPLE_RATE * FRAME_STEP)


@dataclass(frozen=True, eq=False)
class Levels:
    """RMS levels in dB below full scale, over 20 ms centred on each frame. `bands` has a column a band."""

    overall: Track
    bands: Samples


class EnergyMeter:
    """Measures mono blocks at SAMPLE_RATE. The result does not depend on where the blocks are cut."""

    def __init__(self) -> None:
        angle = 2 * np.pi * np.array(BAND_CENTRES) / SAMPLE_RATE
        damping = np.sin(angle) / (2 * _QUALITY)
        self._filters = np.array([damping, -2 * np.cos(angle), 1 - damping]) / (1 + damping)
        self._state = np.zeros((2, len(BAND_CENTRES)))
        self._rest = np.zeros(0, np.float32)
        # One growing buffer goes back to the system when it is freed, as thousands of small arrays would not.
        self._powers = bytearray()

    def push(self, block: Samples) -> None:
        samples = np.concatenate([self._rest, block])
        whole = len(samples) // _HOP * _HOP
        self._powers += _hop_powers(samples[:whole], self._filters, self._state).tobytes()
        self._rest = samples[whole:]

    def take(self) -> Samples:
        """The power in each hop since the last call, for `to_levels`."""
        powers, self._powers = self._powers, bytearray()
        return np.frombuffer(powers, np.float32).reshape(-1, 1 + len(BAND_CENTRES))


def to_levels(powers: Samples) -> Levels:
    # Frame i is centred on the edge between hops i - 1 and i.
    frames = (np.concatenate([powers[:1], powers[:-1]]) + powers) / 2
    decibels = (10 * np.log10(np.maximum(frames, 10 ** (SILENCE_DB / 10)))).astype(np.float32)
    return Levels(Track(decibels[:, 0].copy()), decibels[:, 1:].copy())


@kernel(nogil=True)
def _hop_powers(samples: Samples, filters: Floats, state: Floats) -> Samples:
    bands = len(BAND_CENTRES)
    powers = np.empty((len(samples) // _HOP, 1 + bands), np.float32)
    sums = np.empty(bands)
    for hop in range(len(powers)):
        total = squares = 0.0
        for band in range(bands):
            sums[band] = 0.0
        for index in range(hop * _HOP, (hop + 1) * _HOP):
            # The tiny offset keeps digital silence from decaying into slow subnormal numbers.
            sample = samples[index] + 1e-12
            total += sample
            squares += sample * sample
            for band in range(bands):
                output = filters[0, band] * sample + state[0, band]
                state[0, band] = state[1, band] - filters[1, band] * output
                state[1, band] = -filters[0, band] * sample - filters[2, band] * output
                sums[band] += output * output
        powers[hop, 0] = squares / _HOP - (total / _HOP) ** 2
        for band in range(bands):
            powers[hop, 1 + band] = sums[band] / _HOP
    return powers
