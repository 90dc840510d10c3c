"""Gestures, and the motion of hands."""

from dataclasses import dataclass
from typing import NamedTuple

from clausula.runtime.arrays import Floats


class Gesture(NamedTuple):
    """One movement of a hand or the head. With no speaker, it counts for whoever is speaking."""

    start: float
    end: float
    speaker: str | None = None
    label: str = ""


@dataclass(frozen=True, eq=False)
class HandMotion:
    """One person's hands: `positions` has shape (frames, hands, axes), NaN where a hand was not seen."""

    times: Floats
    positions: Floats
    speaker: str | None = None
