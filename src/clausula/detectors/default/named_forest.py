"""Boosted trees that find their columns by name."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from clausula.detectors.storage import Stored
from clausula.learning.forest import Forest
from clausula.records.errors import ClausulaError
from clausula.runtime.arrays import Flags, Floats


@dataclass(frozen=True, eq=False)
class NamedForest:
    """A unit ends where the probability that comes of it reaches `threshold`."""

    columns: tuple[str, ...]
    forest: Forest
    threshold: float

    def log_odds(self, cues: Mapping[str, Floats], rows: Flags) -> Floats:
        return self.forest.sum(as_table(cues, self.columns, rows))

    def stored(self, part: str) -> Stored:
        return Stored(part, {part: {"columns": self.columns, "threshold": self.threshold}}, self.forest.to_arrays(part))

    @classmethod
    def restore(cls, stored: Stored, part: str, known: Collection[str]) -> Self:
        """A column that is not among the `known` cues would be taken for absent ever after, so it is refused."""
        columns = tuple(stored.settings[part]["columns"])
        if unknown := [name for name in columns if name not in known]:
            raise ClausulaError(f"the model reads the cue {unknown[0]!r}, which this version of Clausula does not have")
        return cls(columns, Forest.from_arrays(stored.arrays, part, len(columns)), stored.settings[part]["threshold"])


def as_table(cues: Mapping[str, Floats], columns: tuple[str, ...], rows: Flags) -> np.ndarray:
    """The chosen rows, with NaN in the columns of cues that are absent."""
    table = np.full((int(rows.sum()), len(columns)), np.nan, dtype=np.float32)
    for number, name in enumerate(columns):
        if name in cues:
            table[:, number] = cues[name][rows]
    return table
