"""A rough spectrum every 40 ms, which is enough to tell one voice or microphone from another."""

import numpy as np

from clausula.records.audio import SAMPLE_RATE
from clausula.runtime.arrays import Samples

FRAMES_PER_SPECTRUM = 4
BANDS = 20
_HOP, _LENGTH = 640, 512
_WINDOW = np.hanning(_LENGTH).astype(np.float32)
_EDGES = np.round((np.geomspace(80 + 500, 7600 + 500, BANDS + 1) - 500) / SAMPLE_RATE * _LENGTH).astype(np.intp)


class TimbreMeter:
    """Measures mono blocks at SAMPLE_RATE. The result does not depend on where the blocks are cut."""

    def __init__(self) -> None:
        # Spectrum i is centred on frame i * FRAMES_PER_SPECTRUM.
        self._rest = np.zeros(_LENGTH // 2, np.float32)
        self._spectra = bytearray()

    def push(self, block: Samples) -> None:
        samples = np.concatenate([self._rest, block])
        whole = len(samples) // _HOP * _HOP
        spectrum = np.fft.rfft(samples[:whole].reshape(-1, _HOP)[:, :_LENGTH] * _WINDOW)[:, : _EDGES[-1]]
        power = np.add.reduceat(spectrum.real**2 + spectrum.imag**2, _EDGES[:-1], axis=1)
        self._spectra += (10 * np.log10(np.clip(power, 1e-10, 1e30))).astype(np.float16).tobytes()
        self._rest = samples[whole:]

    def finish(self) -> np.ndarray:
        """Decibels, with a row a spectrum and a column a band."""
        return np.frombuffer(self._spectra, np.float16).reshape(-1, BANDS)
