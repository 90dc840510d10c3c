"""Sound as a source of blocks, and frames measured from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from clausula.runtime.arrays import Floats, Samples

SAMPLE_RATE = 16_000
FRAME_STEP = 0.01


class Audio(Protocol):
    """Sound that can be read any number of times and is never held whole."""

    @property
    def name(self) -> str:
        """What to call it in a message."""

    def blocks(self, rate: int = SAMPLE_RATE) -> Iterator[Samples]:
        """Finite samples at `rate`, full scale 1, in blocks of shape (1 or 2 channels, a few seconds)."""

    def native_rate(self) -> int:
        """The sample rate at which it is stored."""


@dataclass(frozen=True, eq=False)
class Track:
    """One value a frame, with its clock: frame i is centred on `start + i * step`."""

    values: Samples
    start: float = 0.0
    step: float = FRAME_STEP

    @property
    def times(self) -> Floats:
        return self.start + self.step * np.arange(len(self.values), dtype=np.float64)
