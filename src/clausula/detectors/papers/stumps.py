"""One-level trees over continuous features and word n-grams, and the sum of their votes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from clausula.detectors.papers.gaps import WORD_GRAMS, Gaps, known_features
from clausula.runtime.arrays import Floats

EDGE = "<EDGE>"
_DIGITS = 6


class Stump(NamedTuple):
    """It asks whether a feature is at most `test` or, for an n-gram, is `test`. Votes are half log-odds of a boundary.

    `gain` is how far it lowered the logarithm of the training loss.
    """

    feature: str
    test: float | str
    yes: float
    no: float
    unknown: float
    gain: float


def word_grams(gaps: Gaps) -> dict[str, list[str]]:
    """Shriberg's five n-grams (section 2.3.2) at each gap, within one speaker's words."""
    current = gaps.forms
    previous, following = [EDGE, *current[:-1]], [*current[1:], EDGE]
    for last in np.flatnonzero(gaps.is_last[:-1]).tolist():
        following[last] = previous[last + 1] = EDGE
    pairs = [f"{word} {after}" for word, after in zip(current, following, strict=True)]
    triples = [f"{before} {pair}" for before, pair in zip(previous, pairs, strict=True)]
    return dict(zip(WORD_GRAMS, (previous, current, following, pairs, triples), strict=True))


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

    Each n-gram in `votes` adds to `bias`. `use` has each chosen feature's number of rounds, and its gain.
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
        votes: dict[str, dict[str, float]] = {name: {} for name in chosen if name in WORD_GRAMS}
        for name, table in votes.items():
            for stump in chosen[name]:
                bias += stump.no
                table[str(stump.test)] = round(table.get(str(stump.test), 0.0) + stump.yes - stump.no, _DIGITS)
        steps = {name: Steps.of(own) for name, own in chosen.items() if name not in WORD_GRAMS}
        use = {name: (len(own), sum(stump.gain for stump in own)) for name, own in chosen.items()}
        return cls(features, bias, votes, steps, use)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Ensemble":
        """The inverse of `dataclasses.asdict`."""
        features, bias, votes = known_features(stored["features"]), stored["bias"], stored["votes"]
        steps = {name: Steps(*parts) for name, parts in stored["steps"].items()}
        use = {name: (rounds, gain) for name, (rounds, gain) in stored["use"].items()}
        lists = [[bias], *(list(table.values()) for table in votes.values()), *use.values()]
        lists += [part for each in steps.values() for part in (each.thresholds, each.levels, [each.unknown])]
        if not (
            all(np.ndim(numbers) == 1 and np.isfinite(numbers).all() for numbers in map(np.array, lists))
            and all(len(each.levels) == len(each.thresholds) + 1 for each in steps.values())
            and {*steps, *use} <= set(features)
            and set(votes) <= set(WORD_GRAMS)
        ):
            raise ValueError("an ensemble is malformed")
        return cls(features, bias, votes, steps, use)

    def score(self, gaps: Gaps) -> Floats:
        """The votes at each gap, added up."""
        total = np.full(len(gaps), float(self.bias))
        grams = word_grams(gaps) if self.votes else {}
        for name, votes in self.votes.items():
            total += [votes.get(text, 0.0) for text in grams[name]]
        for name, steps in self.steps.items():
            total += steps.at(gaps.column(name))
        return total
