"""Where a speaker's pitch lies, and which stretches of unlabelled speech share a register."""

import math
from typing import NamedTuple

import numpy as np

from clausula.runtime.arrays import Floats, Indices

OCTAVE = math.log(2)
_MODES = np.array([-OCTAVE, 0, OCTAVE])[:, None]
_BIN = 0.005
_LEAST_DEVIATION = 0.02
_MOST_STEPS, _SETTLED = 200, 1e-5

# One voice's stretches seldom fall into groups that are half an octave apart; a man's and a woman's do.
_VOICES_APART = OCTAVE / 2
_LEAST_VOICE_SHARE = 0.1


class Register(NamedTuple):
    """The middle mode of a speaker's pitch, in log Hz, and the weights of the halved, true and doubled modes."""

    mean: float
    deviation: float
    weights: tuple[float, ...]

    @property
    def baseline(self) -> float:
        """Halfway between the middle and the lower mode (Shriberg et al., section 2.3.1)."""
        return self.mean - OCTAVE / 2

    @property
    def topline(self) -> float:
        return self.mean + 2 * self.deviation


def fit_register(log_pitch: Floats) -> Register:
    """Fit three normal modes an octave apart, with one mean and one variance between them, by EM.

    The outer modes take up the frames that a tracker has halved or doubled. With no frames, everything is NaN.
    """
    if not len(log_pitch):
        return Register(math.nan, math.nan, (math.nan,) * 3)
    # Working on a histogram makes each step's cost independent of the recording's length.
    bins, counts = np.unique(np.rint(log_pitch / _BIN), return_counts=True)
    offsets, shares = bins * _BIN - _MODES, counts / counts.sum()
    mean, deviation, weights = float(np.median(log_pitch)), 0.15, np.array([0.05, 0.9, 0.05])
    for _ in range(_MOST_STEPS):
        log_density = np.log(weights + 1e-12)[:, None] - 0.5 * ((offsets - mean) / deviation) ** 2
        belief = np.exp(log_density - log_density.max(axis=0))
        belief *= shares / belief.sum(axis=0)
        before = mean, deviation
        weights, mean = belief.sum(axis=1), float(np.sum(belief * offsets))
        deviation = max(math.sqrt(np.sum(belief * (offsets - mean) ** 2)), _LEAST_DEVIATION)
        if math.dist(before, (mean, deviation)) < _SETTLED:
            break
    return Register(mean, deviation, tuple(weights.tolist()))


def voice_groups(log_pitch: Floats, weights: Floats) -> Indices:
    """Number stretches of speech, given their mean pitch and their weight, by register from the lowest up."""
    order = np.argsort(log_pitch)
    return np.searchsorted(np.array(_divisions(log_pitch[order], weights[order])), log_pitch)


def _divisions(values: Floats, weights: Floats) -> list[float]:
    """Where to divide sorted values: at the best split in two, as long as its halves are two voices."""
    if len(values) < 2:
        return []
    mass, total = np.cumsum(weights), np.cumsum(weights * values)
    share = mass[:-1] / mass[-1]
    distance = (total[-1] - total[:-1]) / (mass[-1] - mass[:-1]) - total[:-1] / mass[:-1]
    cut = int(np.argmax(share * (1 - share) * distance**2))
    if distance[cut] < _VOICES_APART or min(share[cut], 1 - share[cut]) < _LEAST_VOICE_SHARE:
        return []
    lower, upper = slice(None, cut + 1), slice(cut + 1, None)
    return [*_divisions(values[lower], weights[lower]), values[cut], *_divisions(values[upper], weights[upper])]
