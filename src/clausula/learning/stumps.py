"""One-level trees over continuous and categorical features, and the sum of their votes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from clausula.runtime.arrays import Floats

_DIGITS = 6


class Stump(NamedTuple):
    """It asks whether a feature is at most `test` or, if categorical, equals it. Votes are half log-odds.

    `gain` is how far it lowered the logarithm of the training loss.
    """

    feature: str
    test: float | str
    yes: float
    no: float
    unknown: float
    gain: float


class Steps(NamedTuple):
    """The stumps on one continuous feature, added up: a level below each threshold, one above all, and one for NaN."""

    thresholds: list[float]
    levels: list[float]
    unknown: float

    @classmethod
    def of(cls, stumps: Iterable[Stump]) -> "Steps":
        tests, yes, no, unknown = np.array([stump[1:5] for stump in stumps]).T
        thresholds, place = np.unique(tests, return_inverse=True)
        levels = yes.sum() + np.append(0, np.cumsum(np.bincount(place, no - yes)))
        return cls(thresholds.tolist(), levels.round(_DIGITS).tolist(), round(float(unknown.sum()), _DIGITS))

    def at(self, column: Floats) -> Floats:
        return np.where(np.isnan(column), self.unknown, np.take(self.levels, np.searchsorted(self.thresholds, column)))


@dataclass(frozen=True)
class Ensemble:
    """Many rounds' stumps, added up by feature. `features` are all that they could choose from.

    Each category in `votes` adds to `bias`. `use` has each chosen feature's number of rounds, and its gain.
    """

    features: tuple[str, ...]
    bias: float
    votes: dict[str, dict[str, float]]
    steps: dict[str, Steps]
    use: dict[str, tuple[int, float]]

    @classmethod
    def of(cls, features: tuple[str, ...], stumps: Iterable[Stump]) -> "Ensemble":
        chosen = defaultdict(list)
        for stump in stumps:
            chosen[stump.feature].append(stump)
        bias = 0.0
        votes: dict[str, dict[str, float]] = {name: {} for name in chosen if isinstance(chosen[name][0].test, str)}
        for name, table in votes.items():
            for stump in chosen[name]:
                bias += stump.no
                table[str(stump.test)] = round(table.get(str(stump.test), 0.0) + stump.yes - stump.no, _DIGITS)
        steps = {name: Steps.of(own) for name, own in chosen.items() if name not in votes}
        use = {name: (len(own), sum(stump.gain for stump in own)) for name, own in chosen.items()}
        return cls(features, bias, votes, steps, use)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Ensemble":
        """The inverse of `dataclasses.asdict`."""
        features, bias, votes = tuple(stored["features"]), stored["bias"], stored["votes"]
        steps = {name: Steps(*parts) for name, parts in stored["steps"].items()}
        use = {name: (rounds, gain) for name, (rounds, gain) in stored["use"].items()}
        lists = [[bias], *(list(table.values()) for table in votes.values()), *use.values()]
        lists += [part for each in steps.values() for part in (each.thresholds, each.levels, [each.unknown])]
        if not (
            all(np.ndim(numbers) == 1 and np.isfinite(numbers).all() for numbers in map(np.array, lists))
            and all(len(each.levels) == len(each.thresholds) + 1 for each in steps.values())
            and {*votes, *steps, *use} <= set(features)
        ):
            raise ValueError("an ensemble is malformed")
        return cls(features, bias, votes, steps, use)

    def score(self, column: Callable[[str], np.ndarray], rows: int) -> Floats:
        """The sum of the votes in each row of a table, given its `column` for a feature's name."""
        total = np.full(rows, float(self.bias))
        for name, votes in self.votes.items():
            total += [votes.get(text, 0.0) for text in column(name).tolist()]
        for name, steps in self.steps.items():
            total += steps.at(column(name))
        return total
