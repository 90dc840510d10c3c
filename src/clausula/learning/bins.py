"""Continuous features as small whole numbers, so that the search for a split is a pass over a histogram."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clausula.runtime.arrays import Floats

MISSING = 255
BINS = MISSING + 1
ABOVE_ALL = float(np.finfo(np.float64).max)


@dataclass(frozen=True, eq=False)
class Binned:
    """A value is in bin b or a lower one if it is at most `thresholds[b]`. NaN is in the bin MISSING."""

    bins: NDArray[np.uint8]
    thresholds: Floats

    @classmethod
    def of(cls, column: Floats) -> "Binned":
        values, counts = np.unique(column[np.isfinite(column)], return_counts=True)
        cuts = np.arange(len(values) - 1)
        if len(values) > MISSING:
            # The root keeps one common value, such as a pause of zero, from taking most of the bins.
            mass = np.cumsum(np.sqrt(counts))
            cuts = np.unique(np.searchsorted(mass[:-2], np.linspace(0, mass[-1], MISSING + 1)[1:-1]))
        thresholds = np.full(BINS, ABOVE_ALL)
        thresholds[: len(cuts)] = (values[cuts] + values[cuts + 1]) / 2
        bins = np.where(np.isnan(column), MISSING, np.searchsorted(thresholds[: len(cuts)], column))
        return cls(bins.astype(np.uint8), thresholds)
