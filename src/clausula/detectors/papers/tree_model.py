"""Chen's model of prosody or of gesture: a CART tree, or many bagged on balanced samples."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clausula.detectors.papers.gaps import GapTable, is_text, known_features
from clausula.detectors.papers.settings import HmmSettings
from clausula.detectors.papers.training_data import TrainingData
from clausula.learning.bins import ABOVE_ALL, Binned
from clausula.learning.cart import Grower
from clausula.learning.forest import LEAF, Forest
from clausula.learning.odds import logit
from clausula.runtime.arrays import Flags, Floats
from clausula.runtime.kernels import kernel

_ROWS_AT_ONCE = 64


@dataclass(frozen=True, eq=False)
class TreeModel:
    """Trees over `features`. `prior` is the share of boundaries in the samples that they grew on."""

    features: tuple[str, ...]
    forest: Forest
    prior: float

    @classmethod
    def fit(cls, data: TrainingData, features: tuple[str, ...], settings: HmmSettings, seed: int) -> "TreeModel | None":
        """Learn from the gaps that have these features. None if all or none of those are boundaries."""
        rows = data.gaps.rows_with(features)
        is_boundary = data.is_boundary[rows]
        classes = np.flatnonzero(~is_boundary), np.flatnonzero(is_boundary)
        size = min(map(len, classes))
        if not size:
            return None
        columns = [Binned.of(data.gaps.column(name)[rows]) for name in features]
        grower = Grower(columns, is_boundary, depth=settings.depth, leaf_cost=settings.leaf_cost)
        if settings.trees == 1:
            return cls(features, grower.grow(np.ones(len(is_boundary), dtype=np.intp)), float(is_boundary.mean()))
        random = np.random.default_rng(seed)
        samples = (np.concatenate([random.choice(members, size) for members in classes]) for _ in range(settings.trees))
        trees = [grower.grow(np.bincount(sample, minlength=len(is_boundary))) for sample in samples]
        return cls(features, Forest.joined(trees), 0.5)

    def to_json(self) -> dict[str, Any]:
        return {"features": self.features, "prior": self.prior}

    @classmethod
    def restore(cls, stored: Mapping[str, Any], arrays: Mapping[str, np.ndarray], prefix: str) -> "TreeModel":
        features = known_features(stored["features"])
        forest = Forest.from_arrays(arrays, prefix, len(features))
        is_sound = 0 < stored["prior"] < 1 and len(forest.roots) and features and not any(map(is_text, features))
        if not is_sound or np.isnan(forest.threshold).any():
            raise ValueError("a tree model is malformed")
        return cls(features, forest, stored["prior"])

    def log_ratio(self, gaps: GapTable, rows: Flags) -> Floats:
        """log P(features | boundary) / P(features | none) at these gaps: each posterior divided by its prior."""
        # Each column comes twice, with NaN above every threshold and below, so that a step is one comparison.
        table = np.empty((int(rows.sum()), len(self.features), 2))
        for index, name in enumerate(self.features):
            column = gaps.column(name)[rows]
            for side, missing in enumerate((np.inf, -np.inf)):
                table[:, index, side] = np.nan_to_num(column, nan=missing)
        total = _sum_of_leaves(table.reshape(len(table), 2 * len(self.features)), *self._walk)
        return logit(total / len(self.forest.roots)) - logit(self.prior)

    @cached_property
    def _walk(self) -> tuple[np.ndarray, ...]:
        """The forest with each leaf as its own child."""
        forest = self.forest
        is_leaf, nodes = forest.feature == LEAF, np.arange(len(forest.feature))
        column = np.where(is_leaf, 0, 2 * forest.feature + forest.missing_left)
        children = np.where(is_leaf, nodes, [forest.left, forest.right]).T.ravel()
        threshold = np.clip(forest.threshold, -ABOVE_ALL, ABOVE_ALL)
        return column.astype(np.uint32), threshold, children.astype(np.uint32), forest.value, forest.roots


@kernel()
def _sum_of_leaves(
    table: Floats,
    column: NDArray[np.uint32],
    threshold: Floats,
    children: NDArray[np.uint32],
    value: Floats,
    roots: NDArray[np.int32],
) -> Floats:
    """`Forest.sum` for hundreds of trees. Rows go down a tree side by side, so that no step waits for a branch."""
    total = np.zeros(len(table))
    nodes = np.empty(_ROWS_AT_ONCE, dtype=np.uint32)
    for first in range(0, len(table), _ROWS_AT_ONCE):
        block, sums = table[first : first + _ROWS_AT_ONCE], total[first : first + _ROWS_AT_ONCE]
        for root in roots:
            nodes[:] = root
            moved = 1
            while moved:
                moved = 0
                for row in range(len(block)):
                    node = nodes[row]
                    child = children[np.uint32(2 * node + (block[row, column[node]] > threshold[node]))]
                    moved |= child ^ node
                    nodes[row] = child
            for row in range(len(block)):
                sums[row] += value[nodes[row]]
    return total
