"""Probabilities and log-odds."""

import numpy as np

from clausula.runtime.arrays import Floats

_SUREST = 1e-12


def logit(probability: Floats | float) -> Floats:
    """Finite even for 0 and 1."""
    clipped = np.clip(probability, _SUREST, 1 - _SUREST)
    return np.asarray(np.log(clipped / (1 - clipped)))


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
