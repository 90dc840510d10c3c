"""The linear fold: two lines through a sorted map of break lengths, pass after pass."""

from typing import NamedTuple

import numpy as np

from clausula.runtime.arrays import Floats

FEWEST_TO_FOLD = 4
MOST_PASSES = 4
SECONDS_PER_CANDIDATE = 6.0
ALIKE = 2 / 3


class Folds(NamedTuple):
    """For each break: the share of its map that is no longer, and how many passes left it in the upper part.

    `threshold` is the shortest length that stayed there to the last pass.
    """

    rank: Floats
    passes: Floats
    threshold: float


def best_fold(lengths: Floats) -> int:
    """How many of two or more sorted lengths go to the lower of the two lines that fit them best, in linear time."""
    return int(np.argmin(_line_errors(lengths)[:-1] + _line_errors(lengths[::-1])[-2::-1])) + 1


def fold_map(lengths: Floats, seconds: float) -> Folds:
    """Split the breaks into shorter and longer, and the longer again while they are too many for the speech.

    Folding also stops when the upper lengths are all ALIKE. A map too small to fold is all upper part.
    """
    ordered = upper = np.sort(lengths)
    passes = np.zeros(len(lengths))
    threshold = ordered.min(initial=np.inf)
    for _ in range(MOST_PASSES):
        if len(upper) < FEWEST_TO_FOLD:
            break
        threshold = upper[best_fold(upper)]
        upper = upper[upper >= threshold]
        passes += lengths >= threshold
        if len(upper) * SECONDS_PER_CANDIDATE <= seconds or threshold >= ALIKE * upper[-1]:
            break
    return Folds(np.searchsorted(ordered, lengths, side="right") / max(len(lengths), 1), passes, float(threshold))


def _line_errors(values: Floats) -> Floats:
    """The squared error of the best line through the first 1, 2, ... values."""
    size = np.arange(1.0, len(values) + 1)
    values = values - values[0]
    total = np.cumsum(values)
    trend = np.cumsum(values * size) - total * (size + 1) / 2
    return np.asarray(np.cumsum(values**2) - (total**2 + 12 * trend**2 / np.maximum(size**2 - 1, 1)) / size)
