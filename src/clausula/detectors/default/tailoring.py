"""A small correction that fits the default model to one user's way of marking units.

It reads only log-odds, pauses and words, so it stays valid when the shipped model is replaced.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.pause import pause_after
from clausula.cues.turn import find_turns
from clausula.detectors.storage import Stored
from clausula.learning.folds import assign_folds
from clausula.learning.logistic import minimise
from clausula.learning.odds import logit, sigmoid
from clausula.records.errors import ClausulaError
from clausula.runtime.arrays import Flags, Floats, Indices

THRESHOLD = 0.45
FOLDS = 5
VARIANCES = (0.05, 0.4)
_SCORES, _SCORE_VARIANCE = 15, 1.0
_PAUSE_EDGES = (0.05, 0.15, 0.3, 0.5, 0.8, 1.5, 3.0)
_MOST_KEYS = 20_000


class TailoringInput(NamedTuple):
    """For each gap: the default model's log-odds, its other outputs, and `keys` for the words and pauses around it."""

    odds: Floats
    scores: Floats
    keys: list[tuple[str, ...]]


def tailoring_input(evidence: Evidence, heads: dict[str, Floats], boundary: Floats) -> TailoringInput:
    timeline = evidence.timeline
    odds, acts, sentences = (
        logit(p).clip(-9, 9) for p in (boundary, 1 - heads["acts"][:, 0], 1 - heads["sentences"][:, 0])
    )
    scores = np.column_stack(
        [
            np.ones(len(odds)),
            *(
                np.nan_to_num(column) / 4
                for column in (odds, acts, sentences, timeline.preceding(odds), timeline.following(odds))
            ),
            heads["acts"][:, 1:],
            heads["sentences"][:, 1:],
            heads["comma"][:, 1],
        ]
    )
    pause = pause_after(timeline)
    pauses = np.where(np.isnan(pause), -1, np.searchsorted(_PAUSE_EDGES, pause)).tolist()
    others = np.searchsorted((1, 2, 5), find_turns(timeline).words_between, side="right").tolist()
    keys: list[tuple[str, ...]] = [()] * len(odds)
    for stream in timeline.streams:
        forms = ["", *(evidence.forms[position] for position in stream.tolist()), "", ""]
        for index, position in enumerate(stream.tolist()):
            before, word, after, later = forms[index : index + 4]
            keys[position] = (
                *(f"-1 {before}", f"0 {word}", f"1 {after}", f"2 {later}"),
                *(f"-1,0 {before} {word}", f"0,1 {word} {after}", f"1,2 {after} {later}"),
                *(f"pause {pauses[position]}", f"others {others[position]} {pauses[position]}"),
                *(f"0,pause {word} {pauses[position] > 1}", f"1,pause {after} {pauses[position] > 1}"),
            )
    return TailoringInput(odds, scores, keys)


@dataclass(frozen=True, eq=False)
class Tailoring:
    """`weights` has one for each column of scores, then one for each of `keys`."""

    keys: dict[str, int]
    weights: Floats
    taggers: Mapping[str, str] = field(default_factory=dict)
    """The checksums of the taggers that it was fitted with, for the record."""

    def boundary(self, gaps: TailoringInput) -> Floats:
        return sigmoid(gaps.odds + _correction(self.weights, gaps.scores, _numbered(gaps.keys, self.keys)))

    @classmethod
    def fit(
        cls, parts: Sequence[tuple[TailoringInput, Flags, Flags]], threshold: float, report: Callable[[str], None]
    ) -> Self:
        """From each recording's gaps, which of them count, and which end units. `threshold` is the default model's."""
        odds, scores, truth = (
            np.concatenate([pick(gaps, ends)[counts] for gaps, counts, ends in parts])
            for pick in (lambda gaps, _: gaps.odds, lambda gaps, _: gaps.scores, lambda _, ends: ends)
        )
        if not truth.any() or truth.all():
            raise ClausulaError("the training data needs gaps both with and without boundaries")
        rows = [gaps.keys[row] for gaps, counts, _ in parts for row in np.flatnonzero(counts).tolist()]
        common = Counter(key for row in rows for key in row).most_common(_MOST_KEYS)
        keys = {key: number for number, (key, count) in enumerate(common) if count > 1}
        numbers = _numbered(rows, keys)

        def solved(chosen: Flags, variance: float) -> Floats:
            return _solve(odds[chosen], scores[chosen], numbers[chosen], truth[chosen], len(keys), variance)

        recording = np.repeat(np.arange(len(parts)), [int(counts.sum()) for _, counts, _ in parts])
        folds = assign_folds(recording, FOLDS)
        errors = {}
        for variance in VARIANCES:
            held_out = odds.copy()
            for fold in np.unique(folds):
                inside = folds == fold
                held_out[inside] += _correction(solved(~inside, variance), scores[inside], numbers[inside])
            errors[variance] = _error(sigmoid(held_out) >= THRESHOLD, truth)
        best, before = min(errors, key=errors.__getitem__), _error(sigmoid(odds) >= threshold, truth)
        report(f"cross-validated error at {truth.sum():,} boundaries: {before:.1f}% before, {errors[best]:.1f}% after")
        if errors[best] >= before:
            report("these files give no gain, so the model keeps the default's decisions")
            weights = np.zeros(scores.shape[1])
            weights[0] = logit(THRESHOLD) - logit(threshold)
            return cls({}, weights)
        return cls(keys, solved(np.ones(len(truth), dtype=bool), best))

    def stored(self, kind: str) -> Stored:
        return Stored(
            "default", {"kind": kind, "keys": list(self.keys), "taggers": self.taggers}, {"weights": self.weights}
        )

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        keys = {str(key): number for number, key in enumerate(stored.settings["keys"])}
        weights = stored.arrays["weights"].astype(np.float64)
        if weights.shape != (_SCORES + len(keys),) or not np.isfinite(weights).all():
            raise ValueError("the weights do not fit the keys")
        return cls(keys, weights, dict(stored.settings.get("taggers", {})))


def _numbered(rows: Sequence[tuple[str, ...]], keys: dict[str, int]) -> Indices:
    """An unknown key gets the number after the last."""
    return np.array([[keys.get(key, len(keys)) for key in row] for row in rows], dtype=np.intp)


def _correction(weights: Floats, scores: Floats, numbers: Indices) -> Floats:
    return np.asarray(scores @ weights[:_SCORES] + np.append(weights[_SCORES:], 0)[numbers].sum(axis=1))


def _solve(odds: Floats, scores: Floats, numbers: Indices, truth: Flags, key_count: int, variance: float) -> Floats:
    variances = np.repeat([_SCORE_VARIANCE, variance], [_SCORES, key_count])

    def loss(weights: Floats) -> tuple[float, Floats]:
        total = odds + _correction(weights, scores, numbers)
        residual = sigmoid(total) - truth
        by_key = np.bincount(numbers.ravel(), np.repeat(residual, numbers.shape[1]), key_count + 1)[:-1]
        value = np.logaddexp(0, total).sum() - total[truth].sum() + weights @ (weights / variances) / 2
        return float(value), np.append(residual @ scores, by_key) + weights / variances

    return minimise(loss, np.zeros(len(variances)))


def _error(found: Flags, truth: Flags) -> float:
    """NIST error: insertions and deletions as a percentage of the true boundaries."""
    return float(100 * np.sum(found != truth) / truth.sum())
