"""Decision trees as flat arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clausula.runtime.arrays import Flags, Floats

LEAF = -1
_CELLS_AT_ONCE = 1 << 16
_TYPES = {
    "feature": np.int32,
    "threshold": np.float64,
    "left": np.int32,
    "right": np.int32,
    "missing_left": np.bool_,
    "value": np.float64,
    "roots": np.int32,
}


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees whose nodes share one numbering, in which children come after their parent.

    A row goes `left` if its column `feature` is at most `threshold`, or is NaN and `missing_left` is set. A node whose
    feature is LEAF gives its `value`. Arrays that could lead a walk astray raise ValueError.
    """

    feature: NDArray[np.int32]
    threshold: Floats
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    missing_left: Flags
    value: Floats
    roots: NDArray[np.int32]

    def __post_init__(self) -> None:
        for name, dtype in _TYPES.items():
            object.__setattr__(self, name, np.asarray(getattr(self, name)).astype(dtype, casting="same_kind"))
        count = len(self.feature)
        if self.roots.ndim != 1 or any(getattr(self, name).shape != (count,) for name in _TYPES if name != "roots"):
            raise ValueError("a forest's arrays differ in length")
        splits = np.flatnonzero(self.feature != LEAF)
        children = np.stack([self.left[splits], self.right[splits]])
        if (children <= splits).any() or (children >= count).any() or ((self.roots < 0) | (self.roots >= count)).any():
            raise ValueError("a forest's nodes do not form trees")
        if (self.feature < LEAF).any() or not np.isfinite(self.value).all():
            raise ValueError("a forest has a negative column or a value that is not finite")

    @classmethod
    def joined(cls, forests: Sequence["Forest"]) -> "Forest":
        """All the trees of one or more forests."""
        offsets = np.cumsum([0, *(len(forest.feature) for forest in forests)])

        def column(name: str) -> Any:
            parts = [getattr(forest, name) for forest in forests]
            if name in ("left", "right", "roots"):
                parts = [part + offset for part, offset in zip(parts, offsets, strict=False)]
            return np.concatenate(parts)

        return cls(*map(column, _TYPES))

    def to_arrays(self, prefix: str) -> dict[str, np.ndarray]:
        """Arrays named `prefix.feature` and so on. What leaves do not use is zeroed, so that it packs well."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        is_split = self.feature != LEAF
        for name in ("threshold", "left", "right", "missing_left"):
            arrays[name] = np.where(is_split, arrays[name], _TYPES[name](0))
        arrays["value"] = np.where(is_split, 0.0, self.value)
        return {f"{prefix}.{name}": array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], prefix: str, columns: int) -> "Forest":
        """The forest that `to_arrays` stored, which must read no more than this many columns."""
        forest = cls(*(arrays[f"{prefix}.{name}"] for name in _TYPES))
        if forest.columns > columns:
            raise ValueError("a forest reads a column that its table lacks")
        return forest

    @property
    def columns(self) -> int:
        """How many columns a table needs."""
        return int(self.feature.max(initial=LEAF)) + 1

    def sum(self, table: NDArray[np.floating]) -> Floats:
        """For each row of a table of shape (rows, columns), its leaves' values added over the trees."""
        total = np.zeros(len(table))
        step = max(1, _CELLS_AT_ONCE // max(1, len(self.roots)))
        for first in range(0, len(table), step):
            total[first : first + step] = self.value[self._leaves(table[first : first + step])].sum(axis=1)
        return total

    def mean(self, table: NDArray[np.floating]) -> Floats:
        return self.sum(table) / max(1, len(self.roots))

    def _leaves(self, table: NDArray[np.floating]) -> NDArray[np.int32]:
        """Every row goes down every tree at once, a level at a time."""
        nodes = np.tile(self.roots, len(table))
        walking = np.flatnonzero(self.feature[nodes] != LEAF)
        while len(walking):
            at = nodes[walking]
            values = table[walking // len(self.roots), self.feature[at]]
            goes_left = (values <= self.threshold[at]) | (np.isnan(values) & self.missing_left[at])
            nodes[walking] = at = np.where(goes_left, self.left[at], self.right[at])
            walking = walking[self.feature[at] != LEAF]
        return nodes.reshape(len(table), len(self.roots))
