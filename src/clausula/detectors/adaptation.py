"""Adapting: re-estimating how often units end in new speech, without labels (Shriberg et al., section 5)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.detectors.protocol import Detector, Prediction, Wrapper
from clausula.learning.odds import logit, sigmoid
from clausula.records.errors import ClausulaError
from clausula.records.words import UnitKind
from clausula.runtime.arrays import Floats

USUAL_PRIORS = {"acts": 0.15, "sentences": 0.08}
"""The share of gaps that end a unit in the training corpora, for a model that does not store its own."""
PRIOR_WEIGHT = 100
"""The training prior counts as this many gaps, so that a few words cannot drive the estimate to 0 or 1."""
_SETTLED, _MOST_ROUNDS = 1e-6, 1000


class Estimate(NamedTuple):
    prior: float
    rounds: int


def estimate_prior(posteriors: Floats, training_prior: float) -> Estimate:
    """Classify, count the boundaries that are expected, and classify again with that prior, until it settles.

    This is expectation-maximisation as in Saerens et al. (2002), and assumes that only the prior has changed.
    """
    log_ratios = logit(posteriors) - logit(training_prior)
    prior, rounds, change = training_prior, 0, 1.0
    while change > _SETTLED and rounds < _MOST_ROUNDS:
        expected = float(sigmoid(log_ratios + logit(prior)).sum())
        estimate = (expected + PRIOR_WEIGHT * training_prior) / (len(log_ratios) + PRIOR_WEIGHT)
        prior, rounds, change = estimate, rounds + 1, abs(estimate - prior)
    return Estimate(prior, rounds)


@dataclass(frozen=True)
class Adapted(Wrapper):
    """A detector with another prior. With no `estimate`, it makes one from each recording that it is given."""

    estimate: Estimate | None = None

    @property
    def name(self) -> str:
        return f"{self.detector.name}, adapted"

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        _need_words(evidence)
        prediction = self.detector.predict(evidence, kind, weigh_marks=weigh_marks)
        learnt = training_prior(self.detector, kind)
        estimate = self.estimate or estimate_prior(_inner(prediction, evidence), learnt)
        moved = sigmoid(logit(prediction.boundary) + logit(estimate.prior) - logit(learnt))
        return replace(prediction, boundary=np.where(np.isin(prediction.boundary, (0, 1)), prediction.boundary, moved))


def adapted(
    detector: Detector,
    evidences: Iterable[Evidence] | None = None,
    kind: UnitKind | None = None,
    *,
    weigh_marks: bool = False,
) -> Adapted:
    """The detector with the prior for units of `kind` estimated from `evidences`, which need no labels.

    Without them it adapts to each recording on its own, which costs no second pass.
    """
    if evidences is None:
        return Adapted(detector)
    kind = kind or detector.kinds[0]
    posteriors = [np.zeros(0)]
    for evidence in evidences:
        _need_words(evidence)
        posteriors.append(_inner(detector.predict(evidence, kind, weigh_marks=weigh_marks), evidence))
    return Adapted(detector, estimate_prior(np.concatenate(posteriors), training_prior(detector, kind)))


def training_prior(detector: Detector, kind: UnitKind) -> float:
    """The share of the gaps that ended a unit in the detector's training data."""
    if isinstance(detector, Wrapper):
        return training_prior(detector.detector, kind)
    return float(getattr(detector, "prior", USUAL_PRIORS[kind]))


def _need_words(evidence: Evidence) -> None:
    if not evidence.recording.words:
        raise ClausulaError("adapting needs words: the prior is the share of them that end a unit")


def _inner(prediction: Prediction, evidence: Evidence) -> Floats:
    """A speaker's last word always ends a unit, and so says nothing of the prior."""
    return np.delete(prediction.boundary, [stream[-1] for stream in evidence.given.streams])
