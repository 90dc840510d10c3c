"""Where there has been speech in the last half minute of live audio."""

from typing import Any

import numpy as np
import soxr
from numpy.typing import ArrayLike

from clausula.formats.audio import AudioArray
from clausula.records.audio import FRAME_STEP, SAMPLE_RATE
from clausula.records.errors import ClausulaError
from clausula.runtime.arrays import Floats
from clausula.signal.activity import speech_margin, speech_stretches
from clausula.signal.energy import EnergyMeter, to_levels

MEMORY = 30.0
# Recognisers end a word a little before its sound dies away.
_RINGING = 0.15


class Listener:
    """`time` is how many seconds it has heard."""

    def __init__(self) -> None:
        self.time = 0.0
        self._meter = EnergyMeter()
        self._powers = self._meter.take()
        self._forgotten = 0
        self._rate = SAMPLE_RATE
        self._resampler: Any = None
        self._speech: tuple[Floats, Floats] | None = None

    def push(self, samples: ArrayLike | bytes, sample_rate: float) -> None:
        if isinstance(samples, bytes | bytearray):
            if len(samples) % 2:
                raise ClausulaError("audio given as bytes must be whole 16-bit samples")
            samples = np.frombuffer(samples, "<i2")
        audio = AudioArray.of(samples, sample_rate)
        if audio.rate != self._rate:
            if self._resampler is not None:
                self._meter.push(self._resampler.resample_chunk(np.zeros(0, np.float32), last=True))
            # Better filters hold samples back for longer, and levels do not need them.
            self._rate, self._resampler = audio.rate, soxr.ResampleStream(audio.rate, SAMPLE_RATE, 1, quality="QQ")
        for block in audio.blocks(audio.rate):
            mono = block.mean(axis=0)
            self._meter.push(mono if self._resampler is None else self._resampler.resample_chunk(mono))
            self.time += len(mono) / audio.rate
        powers = np.concatenate([self._powers, self._meter.take()])
        # Whole seconds go at a time, so that the frames stay in the same blocks.
        surplus = round(max(len(powers) * FRAME_STEP - MEMORY, 0) // 1 / FRAME_STEP)
        self._powers, self._forgotten, self._speech = powers[surplus:], self._forgotten + surplus, None

    @property
    def speech(self) -> tuple[Floats, Floats]:
        """The starts and ends of the stretches of speech that it remembers."""
        if self._speech is None:
            starts, ends = speech_stretches(speech_margin(to_levels(self._powers).bands))
            self._speech = starts + self._forgotten * FRAME_STEP, ends + self._forgotten * FRAME_STEP
        return self._speech

    def sound_after(self, time: float) -> tuple[float, float] | None:
        """When sound first comes after a word that ends at `time`, and when the latest sound stops."""
        starts, ends = self.speech
        later = int(np.searchsorted(ends, time + _RINGING))
        return None if later == len(ends) else (max(float(starts[later]), time), float(ends[-1]))

    def heard(self, start: float, end: float) -> bool:
        """Whether it remembers speech here, and has listened to the end of it."""
        starts, ends = self.speech
        return end <= self.time + FRAME_STEP and bool(np.any((starts < end) & (ends > start)))
