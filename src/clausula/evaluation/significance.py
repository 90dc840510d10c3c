"""Whether a difference between two systems, or a score, could be chance."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clausula.evaluation.scores import Gap, Tally
from clausula.records.errors import ClausulaError

RESAMPLES = 1000


class SignTest(NamedTuple):
    """On how many items the first system made fewer errors than the second, more, or as many."""

    wins: int
    losses: int
    ties: int
    p: float


class Interval(NamedTuple):
    low: float
    high: float


def sign_test(errors: ArrayLike, other_errors: ArrayLike) -> SignTest:
    """The exact two-sided sign test on two systems' errors (flags or counts) on the same items. Ties are left out."""
    one, other = np.asarray(errors, np.float64), np.asarray(other_errors, np.float64)
    if one.shape != other.shape:
        raise ClausulaError(f"the sign test needs the same items on both sides, not {one.size} and {other.size}")
    wins, losses = int(np.sum(one < other)), int(np.sum(one > other))
    trials = wins + losses
    heads = np.arange(1, min(wins, losses) + 1)
    log_ways = np.append(0, np.cumsum(np.log((trials - heads + 1) / heads)))
    tail = math.exp(np.logaddexp.reduce(log_ways) - trials * math.log(2))
    return SignTest(wins, losses, one.size - trials, min(1.0, 2 * tail))


def errors_by_unit(gaps: Iterable[Gap]) -> list[int]:
    """For each reference unit, the false boundaries inside it, plus one if its end was missed.

    These line up between systems even where their gaps do not, as with cuts found in audio.
    """
    errors = [0]
    for gap in gaps:
        errors[-1] += bool(gap.reference) != bool(gap.found)
        if gap.reference:
            errors.append(0)
    after_last = errors.pop()
    return [*errors[:-1], sum(errors[-1:]) + after_last]


def bootstrap_interval(
    tallies: Sequence[Tally],
    score: Callable[[Tally], float | None] = Tally.f1,
    *,
    level: float = 0.95,
    seed: int = 0,
) -> Interval | None:
    """The percentile interval of a score when recordings (or speakers) are drawn with replacement.

    Gaps of one recording are not independent, so whole tallies are drawn. With fewer than two there is no interval.
    """
    if len(tallies) < 2:
        return None
    keys = list(dict.fromkeys(key for each in tallies for key in each.counts))
    counts = np.array([[each.counts[key] for key in keys] for each in tallies], dtype=np.int64)
    random = np.random.default_rng(seed)
    scores = []
    for _ in range(RESAMPLES):
        drawn = Tally()
        totals = counts[random.integers(len(tallies), size=len(tallies))].sum(axis=0)
        drawn.counts.update(dict(zip(keys, totals.tolist(), strict=True)))
        if (value := score(drawn)) is not None:
            scores.append(value)
    return Interval(*np.quantile(scores, [(1 - level) / 2, (1 + level) / 2]).tolist()) if scores else None
