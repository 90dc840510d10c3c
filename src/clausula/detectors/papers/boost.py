"""Shriberg et al.'s classifier: boosted one-level trees over prosodic features and five word n-grams."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.detectors.papers.gaps import FAMILY_OF, WORD_GRAMS, Gaps, Lesson, Scope, feature_sets, needs
from clausula.detectors.papers.settings import BoostSettings, with_options
from clausula.detectors.papers.stumps import Ensemble, word_grams
from clausula.detectors.protocol import Prediction, Training
from clausula.detectors.storage import Stored
from clausula.learning.bins import Binned
from clausula.learning.odds import logit, sigmoid
from clausula.records.words import UnitKind
from clausula.runtime.arrays import Flags, Floats

# Shriberg et al. score by F, which peaks where the threshold is half of F.
THRESHOLD = 0.4
_GAPS_A_ROUND, _FEWEST_ROUNDS, _MOST_ROUNDS, _MOST_ROUNDS_WITHOUT_WORDS = 50, 100, 12_500, 500
_REPORT_EVERY = 5000


class FeatureUse(NamedTuple):
    """In how many rounds a feature was chosen, and its share of what all the rounds gained."""

    feature: str
    family: str
    rounds: int
    share: float


@dataclass(frozen=True, eq=False)
class BoostedModel:
    """A gap is scored by the first of the `ensembles` whose needs it meets, plus each of the `additions` likewise."""

    scope: Scope
    ensembles: tuple[Ensemble, ...]
    additions: tuple[Ensemble, ...] = ()
    name: str = "boost"

    @property
    def kinds(self) -> tuple[UnitKind, ...]:
        return (self.scope.kind,)

    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> "BoostedModel":
        settings = with_options(BoostSettings(), training.options, "boost")
        lesson = Lesson.of(examples, training)
        sets = feature_sets(lesson.features, fallbacks=settings.fallbacks)
        ensembles = _ensembles(lesson, sets, ~lesson.gaps.is_last, np.zeros(len(lesson.gaps)), settings, training)
        return cls(Scope(training.kind, lesson.prior, lesson.is_english, THRESHOLD), ensembles)

    def extended(self, examples: Sequence[Evidence], training: Training) -> "BoostedModel":
        """This model with a separate part that learns, from another corpus, what `training.families` add to it."""
        from clausula.learning.logistic import fit_logistic

        settings = with_options(BoostSettings(), training.options, "boost")
        lesson = Lesson.of(examples, training)
        known = Gaps.joined([Gaps.of(example, self.features) for example in examples if example.recording.words])
        rows = lesson.gaps.served_by(lesson.features)
        # The other corpus has its own prior and its own idea of a unit, which the new part must not learn.
        scores = np.column_stack([logit(self.posteriors(known)[0]), np.ones(len(known))])
        start = scores @ fit_logistic(scores[rows], lesson.is_boundary[rows]) / 2
        added = _ensembles(lesson, [lesson.features], rows, start, settings, training)
        return replace(self, additions=self.additions + added)

    @property
    def features(self) -> set[str]:
        return {name for ensemble in self.ensembles + self.additions for name in ensemble.features}

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        return self.scope.predict(evidence, self.features, self.posteriors)

    def posteriors(self, gaps: Gaps) -> tuple[Floats, frozenset[str]]:
        shares = gaps.shared_out(ensemble.features for ensemble in self.ensembles)
        log_odds = np.where(np.any(shares, axis=0), 0.0, logit(self.scope.prior))
        shares += [gaps.served_by(addition.features) for addition in self.additions]
        used: frozenset[str] = frozenset()
        for ensemble, rows in zip(self.ensembles + self.additions, shares, strict=True):
            if rows.any():
                log_odds += 2 * ensemble.score(gaps) * rows
                used |= needs(ensemble.features)
        return sigmoid(log_odds), used

    def features_used(self) -> list[FeatureUse]:
        """The features that were chosen for the richest input, the most useful first."""
        chosen = [(name, *use) for each in (self.ensembles[0], *self.additions) for name, use in each.use.items()]
        total = sum(gain for _, _, gain in chosen)
        uses = [FeatureUse(name, FAMILY_OF[name], rounds, gain / total) for name, rounds, gain in chosen]
        return sorted(uses, key=lambda use: -use.share)

    def store(self) -> Stored:
        ensembles, additions = ([asdict(each) for each in group] for group in (self.ensembles, self.additions))
        return Stored("boost", {"scope": asdict(self.scope), "ensembles": ensembles, "additions": additions}, {})

    @classmethod
    def restore(cls, stored: Stored, name: str) -> "BoostedModel":
        ensembles, additions = (
            tuple(map(Ensemble.from_json, stored.settings[key])) for key in ("ensembles", "additions")
        )
        if not ensembles:
            raise ValueError("no ensembles")
        return cls(Scope(**stored.settings["scope"]), ensembles, additions, name)


def _ensembles(
    lesson: Lesson,
    sets: Sequence[tuple[str, ...]],
    rows: Flags,
    start: Floats,
    settings: BoostSettings,
    training: Training,
) -> tuple[Ensemble, ...]:
    from clausula.detectors.papers.adaboost import Grams, boost

    continuous = {name: Binned.of(lesson.gaps.column(name)[rows]) for name in lesson.features if name not in WORD_GRAMS}
    texts = word_grams(lesson.gaps) if "words" in needs(lesson.features) else {}
    grams = {name: Grams.of(list(compress(each, rows.tolist())), settings.cutoff) for name, each in texts.items()}
    ensembles = []
    for number, features in enumerate(sets, 1):
        title = f"boosting on {', '.join(sorted(needs(features)))} ({number} of {len(sets)})"
        training.progress(title)
        rounds = boost(
            {name: continuous[name] for name in features if name in continuous},
            {name: grams[name] for name in features if name in grams},
            lesson.is_boundary[rows],
            start[rows],
            settings.rate,
        )
        most = settings.rounds or _usual_rounds(int(rows.sum()), features, settings.rate)
        stumps = []
        for stump in islice(rounds, most):
            stumps.append(stump)
            if len(stumps) % _REPORT_EVERY == 0 and len(stumps) < most:
                training.progress(f"{title}: round {len(stumps):,} of {most:,}")
        ensembles.append(Ensemble.of(features, stumps))
    return tuple(ensembles)


def _usual_rounds(gaps: int, features: Sequence[str], rate: float) -> int:
    """Most rounds go to single n-grams, of which a larger corpus has more to learn."""
    most = _MOST_ROUNDS if "words" in needs(features) else _MOST_ROUNDS_WITHOUT_WORDS
    return round(min(max(gaps / _GAPS_A_ROUND, _FEWEST_ROUNDS), most) / rate)
