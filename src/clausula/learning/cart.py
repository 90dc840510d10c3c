"""Growing a CART tree over binned features: Gini splits, then cost-complexity pruning."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clausula.learning.bins import BINS, MISSING, Binned
from clausula.learning.forest import LEAF, Forest
from clausula.runtime.arrays import Flags, Floats, Indices
from clausula.runtime.kernels import kernel

_SMALLEST_LEAF = 5


class Grower:
    """Grows any number of trees on samples of one table."""

    def __init__(self, columns: Sequence[Binned], is_positive: Flags, *, depth: int, leaf_cost: float) -> None:
        """A split stays only if it raises the sample's log-likelihood by `leaf_cost` for each leaf that it adds."""
        self._bins = np.column_stack([column.bins for column in columns])
        self._thresholds = np.array([column.thresholds for column in columns])
        self._labels = is_positive.astype(np.uint8)
        self._depth, self._leaf_cost = depth, leaf_cost

    def grow(self, times_drawn: Indices) -> Forest:
        """One tree, whose leaves hold the share of positives in a sample that has each row this many times."""
        rows = np.flatnonzero(times_drawn)
        most_nodes = min(2 << self._depth, 2 * int(times_drawn.sum()) // _SMALLEST_LEAF + 2)
        sample = self._bins.take(rows, axis=0), self._labels[rows], times_drawn[rows].astype(np.int32)
        splits, counts = _grow(*sample, self._depth, most_nodes)
        kept = _prune(splits, counts, self._leaf_cost)
        feature, last_bin, missing_left, left = splits[kept].T
        left = (np.cumsum(kept) - 1)[left]
        # Laplace's rule keeps a pure leaf from ruling a class out.
        value = (counts[kept, 1] + 1) / (counts[kept].sum(axis=1) + 2)
        threshold = self._thresholds[feature, last_bin]
        return Forest(feature, threshold, left, left + 1, missing_left > 0, value, np.zeros(1, dtype=np.int32))


@kernel()
def _grow(
    bins: NDArray[np.uint8], labels: NDArray[np.uint8], weights: NDArray[np.int32], depth: int, most_nodes: int
) -> tuple[NDArray[np.int32], Floats]:
    """For each node (feature, last bin on the left, whether NaN goes left, left child), and its count of each class."""
    splits = np.zeros((most_nodes, 4), dtype=np.int32)
    splits[:, 0] = LEAF
    counts = np.zeros((most_nodes, 2))
    rows, spare = np.arange(len(bins)), np.arange(len(bins))
    waiting = [(0, 0, len(bins), 0, _histogram(bins, labels, weights, rows))]
    nodes = 1
    while waiting:
        node, first, end, level, histogram = waiting.pop()
        counts[node] = histogram[0].sum(axis=0)
        feature, last_bin, missing_left = _best_split(histogram, counts[node]) if level < depth else (LEAF, 0, False)
        if feature == LEAF:
            continue
        middle, rights = first, 0
        for place in range(first, end):
            row = rows[place]
            goes_left = (bins[row, feature] <= last_bin) | (missing_left & (bins[row, feature] == MISSING))
            rows[middle] = spare[rights] = row
            middle += goes_left
            rights += 1 - goes_left
        rows[middle:end] = spare[:rights]
        # Only the smaller side is counted, as the other is what remains.
        is_left_smaller = middle - first < rights
        smaller = _histogram(bins, labels, weights, rows[first:middle] if is_left_smaller else rows[middle:end])
        histogram -= smaller
        splits[node, 0], splits[node, 1], splits[node, 2], splits[node, 3] = feature, last_bin, missing_left, nodes
        waiting.append((nodes, first, middle, level + 1, smaller if is_left_smaller else histogram))
        waiting.append((nodes + 1, middle, end, level + 1, histogram if is_left_smaller else smaller))
        nodes += 2
    return splits[:nodes], counts[:nodes]


@kernel()
def _histogram(
    bins: NDArray[np.uint8], labels: NDArray[np.uint8], weights: NDArray[np.int32], rows: Indices
) -> NDArray[np.int32]:
    histogram = np.zeros((bins.shape[1], BINS, 2), dtype=np.int32)
    for row in rows:
        values, label, weight = bins[row], labels[row], weights[row]
        for feature in range(len(values)):
            histogram[feature, values[feature], label] += weight
    return histogram


@kernel(error_model="numpy")
def _best_split(histogram: NDArray[np.int32], counts: Floats) -> tuple[int, int, bool]:
    """The split with the least Gini impurity. NaN goes where it fits best or, if there is none, with the majority."""
    total, positives = counts[0] + counts[1], counts[1]
    best, least = (LEAF, 0, False), counts[0] * counts[1] / total - 1e-9
    if least < 0 or total < 2 * _SMALLEST_LEAF:
        return best
    for feature in range(len(histogram)):
        missing_positives = histogram[feature, MISSING, 1]
        missing = histogram[feature, MISSING, 0] + missing_positives
        below = below_positives = 0.0
        for last_bin in range(MISSING):
            here = histogram[feature, last_bin, 0] + histogram[feature, last_bin, 1]
            if here == 0:
                continue
            below += here
            below_positives += histogram[feature, last_bin, 1]
            for with_missing in range(2 if missing else 1):
                left, hits = below + with_missing * missing, below_positives + with_missing * missing_positives
                right, other_hits = total - left, positives - hits
                if min(left, right) >= _SMALLEST_LEAF:
                    impurity = hits * (left - hits) / left + other_hits * (right - other_hits) / right
                    if impurity < least:
                        best, least = (feature, last_bin, with_missing == 1 if missing else left > right), impurity
    return best


@kernel()
def _prune(splits: NDArray[np.int32], counts: Floats, leaf_cost: float) -> Flags:
    """Turns the splits that do not pay for themselves into leaves, and says which nodes are still in the tree."""
    cost = np.full(len(splits), leaf_cost)
    for node in range(len(splits) - 1, -1, -1):
        for count in counts[node]:
            if count:
                cost[node] -= count * np.log(count / counts[node].sum())
        if splits[node, 0] != LEAF:
            as_split = cost[splits[node, 3]] + cost[splits[node, 3] + 1]
            if as_split < cost[node]:
                cost[node] = as_split
            else:
                splits[node, 0] = LEAF
    kept = np.zeros(len(splits), dtype=np.bool_)
    kept[0] = True
    for node in range(len(splits)):
        if kept[node] and splits[node, 0] != LEAF:
            kept[splits[node, 3] : splits[node, 3] + 2] = True
    return kept
