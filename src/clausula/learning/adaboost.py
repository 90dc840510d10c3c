"""Real-valued AdaBoost over one-level trees, as in BoosTexter (Schapire and Singer 2000).

Two departures make it fast. Thresholds lie between at most 255 bins. And the weight of each bin and category is kept
up to date instead of being summed anew: a round rescales the fullest branch as a whole, and visits only the other rows.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausula.learning.bins import BINS, MISSING, Binned
from clausula.learning.stumps import Stump
from clausula.runtime.arrays import Flags, Floats, Indices
from clausula.runtime.kernels import kernel

# Each class in each branch gains the weight of this many average rows, which keeps rare categories' votes modest.
SMOOTHING = 10
_YES, _NO, _UNKNOWN = range(3)
# Updated sums gather rounding error, the faster the more the loss falls.
_RECOUNT_ROUNDS, _RECOUNT_LOSS = 250, 0.25
_NO_GAIN = 1e-9


class Categories(NamedTuple):
    """A categorical feature as numbers into `texts`, with -1 for a text too rare to be asked about."""

    numbers: NDArray[np.int32]
    texts: list[str]

    @classmethod
    def of(cls, texts: Sequence[str], cutoff: int) -> "Categories":
        common = [text for text, count in Counter(texts).items() if count >= cutoff]
        number = {text: index for index, text in enumerate(common)}
        return cls(np.array([number.get(text, -1) for text in texts], dtype=np.int32), common)


def boost(
    continuous: Mapping[str, Binned],
    categorical: Mapping[str, Categories],
    is_positive: Flags,
    start: Floats,
    rate: float,
) -> Iterator[Stump]:
    """Stumps, for as long as one lowers the loss. They add to the scores in `start`, which are half log-odds.

    Each one's votes are multiplied by `rate`, which is 1 in BoosTexter.
    """
    count, labels = len(is_positive), is_positive.astype(np.uint8)
    names = [*continuous, *categorical]
    # Each bin and each category has a cell in one histogram. The cell after the last gathers the rare categories.
    offsets = np.cumsum([0, *[BINS] * len(continuous), *(len(feature.texts) for feature in categorical.values())])
    cells = np.empty((count, len(names)), dtype=np.int32)
    for column, name in enumerate(names):
        numbers = continuous[name].bins.astype(np.int32) if name in continuous else categorical[name].numbers
        cells[:, column] = np.where(numbers < 0, offsets[-1], numbers + offsets[column])

    weight = np.exp(np.where(is_positive, -start, start))
    while True:
        weight /= weight.sum()
        histogram = np.zeros((2, offsets[-1] + 1))
        _count(histogram, cells, labels, weight)
        totals, scale = np.bincount(labels, weight, minlength=2), np.ones(2)
        for _ in range(_RECOUNT_ROUNDS):
            cell = _best_cell(histogram, totals, len(continuous))
            if cell < 0:
                return
            column = int(np.searchsorted(offsets, cell, side="right")) - 1
            name, place = names[column], cell - int(offsets[column])
            masses = np.zeros((3, 2))
            test: float | str
            if name in continuous:
                bins, test = continuous[name].bins, float(continuous[name].thresholds[place])
                branches = (bins > place).view(np.uint8) + (bins == MISSING).view(np.uint8)
                masses[_YES] = histogram[:, cell - place : cell + 1].sum(axis=1)
                masses[_UNKNOWN] = histogram[:, cell - place + MISSING]
            else:
                test = categorical[name].texts[place]
                branches = (categorical[name].numbers != place).view(np.uint8)
                masses[_YES] = histogram[:, cell]
            masses[_NO] = totals - masses.sum(axis=0)
            masses = np.maximum(masses, 0) * scale / (totals @ scale)

            smoothed = masses + SMOOTHING / count
            votes = rate / 2 * np.log(smoothed[:, 1] / smoothed[:, 0])
            factors = np.exp(np.outer(votes, [1, -1]))
            gain = -np.log((masses * factors).sum())
            if gain < _NO_GAIN:
                return
            yes, no, unknown = votes.tolist()
            yield Stump(name, test, yes, no, unknown, float(gain))

            fullest = int(np.argmax([np.count_nonzero(branches == branch) for branch in (_YES, _NO)]))
            scale *= factors[fullest]
            rows = np.flatnonzero(branches != fullest)
            _reweigh(histogram, totals, cells, labels, weight, rows, branches, factors / factors[fullest])
            if totals @ scale < _RECOUNT_LOSS:
                break
        weight *= scale[labels]


@kernel()
def _count(histogram: Floats, cells: NDArray[np.int32], labels: NDArray[np.uint8], weight: Floats) -> None:
    for row in range(len(cells)):
        sums = histogram[labels[row]]
        for column in range(cells.shape[1]):
            sums[np.uint32(cells[row, column])] += weight[row]


@kernel()
def _reweigh(
    histogram: Floats,
    totals: Floats,
    cells: NDArray[np.int32],
    labels: NDArray[np.uint8],
    weight: Floats,
    rows: Indices,
    branches: NDArray[np.uint8],
    factors: Floats,
) -> None:
    for row in rows:
        label = labels[row]
        change = weight[row] * (factors[branches[row], label] - 1)
        weight[row] += change
        totals[label] += change
        for column in range(cells.shape[1]):
            histogram[label, np.uint32(cells[row, column])] += change


@kernel(fastmath=True)
def _best_cell(histogram: Floats, totals: Floats, continuous: int) -> int:
    """The stump with the least Z, the sum over its branches of sqrt(W+ W-). The classes' scales cancel out of this."""
    negatives, positives = histogram[0], histogram[1]
    all_negatives, all_positives = totals[0], totals[1]
    z = np.empty(len(negatives) - 1)
    for first in range(0, continuous * BINS, BINS):
        unknown = np.sqrt(abs(negatives[first + MISSING] * positives[first + MISSING]))
        known_negatives = all_negatives - negatives[first + MISSING]
        known_positives = all_positives - positives[first + MISSING]
        low_negatives = low_positives = 0.0
        for cell in range(first, first + MISSING):
            low_negatives += negatives[cell]
            low_positives += positives[cell]
            high = (known_negatives - low_negatives) * (known_positives - low_positives)
            z[cell] = np.sqrt(abs(low_negatives * low_positives)) + np.sqrt(abs(high)) + unknown
        z[first + MISSING] = all_negatives + all_positives
    first = continuous * BINS
    negatives, positives, of_categories = negatives[first:], positives[first:], z[first:]
    for cell in range(len(of_categories)):
        absent = (all_negatives - negatives[cell]) * (all_positives - positives[cell])
        of_categories[cell] = np.sqrt(abs(negatives[cell] * positives[cell])) + np.sqrt(abs(absent))
    return int(np.argmin(z)) if len(z) else -1
