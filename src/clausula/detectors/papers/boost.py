"""Shriberg et al.'s classifier: boosted one-level trees over prosodic features and five word n-grams."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Source
from clausula.cues.registry import FAMILY_OF, needs
from clausula.detectors.papers.gaps import GapTable, feature_sets, is_text, known_features
from clausula.detectors.papers.model import ModelInfo, Posteriors, TrainedModel
from clausula.detectors.papers.settings import BoostSettings, with_options
from clausula.detectors.papers.training_data import TrainingData
from clausula.detectors.protocol import Prediction, Training
from clausula.detectors.storage import Stored
from clausula.learning.bins import Binned
from clausula.learning.odds import logit, sigmoid
from clausula.learning.stumps import Ensemble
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
class BoostedModel(TrainedModel):
    """`ensembles` has one for each kind of input, those with most features first.

    A gap is scored by the first whose input it has, plus each of the `additions` whose input it has.
    """

    ensembles: tuple[Ensemble, ...]
    additions: tuple[Ensemble, ...] = ()
    name: str = "boost"

    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> "BoostedModel":
        settings = with_options(BoostSettings(), training.options, "boost")
        data = TrainingData.of(examples, training, with_text=True)
        sets = feature_sets(data.features, fallbacks=settings.fallbacks)
        ensembles = _ensembles(data, sets, ~data.gaps.is_last, np.zeros(len(data.gaps)), settings, training)
        return cls(ModelInfo(training.kind, data.prior, data.languages, THRESHOLD), ensembles)

    def extended(self, examples: Sequence[Evidence], training: Training) -> "BoostedModel":
        """This model with a separate part that learns, from another corpus, what `training.families` add to it."""
        from clausula.learning.logistic import fit_logistic

        settings = with_options(BoostSettings(), training.options, "boost")
        data = TrainingData.of(examples, training, with_text=True)
        known = GapTable.joined(
            [GapTable.of(example, self.features) for example in examples if example.recording.words]
        )
        rows = data.gaps.rows_with(data.features)
        # The other corpus has its own prior and its own idea of a unit, which the new part must not learn.
        scores = np.column_stack([logit(self.posteriors(known)[0]), np.ones(len(known))])
        start = scores @ fit_logistic(scores[rows], data.is_boundary[rows]) / 2
        added = _ensembles(data, [data.features], rows, start, settings, training)
        return replace(self, additions=self.additions + added)

    @property
    def features(self) -> set[str]:
        return {name for ensemble in self.ensembles + self.additions for name in ensemble.features}

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        return self._prediction(evidence, self.features, self.posteriors)

    def posteriors(self, gaps: GapTable) -> Posteriors:
        shares = gaps.rows_for_each(ensemble.features for ensemble in self.ensembles)
        log_odds = np.where(np.any(shares, axis=0), 0.0, logit(self.prior))
        shares += [gaps.rows_with(addition.features) for addition in self.additions]
        used: frozenset[Source] = frozenset()
        for ensemble, rows in zip(self.ensembles + self.additions, shares, strict=True):
            if rows.any():
                log_odds += 2 * ensemble.score(gaps.column, len(gaps)) * rows
                used |= needs(ensemble.features)
        return sigmoid(log_odds), used

    def features_used(self) -> list[FeatureUse]:
        """The features that boosting chose when it had all of them, the most useful first."""
        chosen = [(name, *use) for each in (self.ensembles[0], *self.additions) for name, use in each.use.items()]
        total = sum(gain for _, _, gain in chosen)
        uses = [FeatureUse(name, FAMILY_OF[name], rounds, gain / total) for name, rounds, gain in chosen]
        return sorted(uses, key=lambda use: -use.share)

    def store(self) -> Stored:
        ensembles, additions = ([asdict(each) for each in group] for group in (self.ensembles, self.additions))
        return Stored("boost", {"info": asdict(self.info), "ensembles": ensembles, "additions": additions}, {})

    @classmethod
    def restore(cls, stored: Stored, name: str) -> "BoostedModel":
        ensembles, additions = (tuple(map(_restored, stored.settings[key])) for key in ("ensembles", "additions"))
        if not ensembles:
            raise ValueError("no ensembles")
        return cls(ModelInfo.from_settings(stored.settings), ensembles, additions, name)


def _restored(stored: Mapping[str, Any]) -> Ensemble:
    known_features(stored["features"])
    ensemble = Ensemble.from_json(stored)
    if any(map(is_text, ensemble.steps)) or not all(map(is_text, ensemble.votes)):
        raise ValueError("a feature's stumps are of the wrong kind")
    return ensemble


def _ensembles(
    data: TrainingData,
    sets: Sequence[tuple[str, ...]],
    rows: Flags,
    start: Floats,
    settings: BoostSettings,
    training: Training,
) -> tuple[Ensemble, ...]:
    from clausula.learning.adaboost import Categories, boost

    continuous = {name: Binned.of(data.gaps.column(name)[rows]) for name in data.features if not is_text(name)}
    texts = {name: data.gaps.columns[name][rows].tolist() for name in data.features if is_text(name)}
    grams = {name: Categories.of(each, settings.cutoff) for name, each in texts.items()}
    ensembles = []
    for number, features in enumerate(sets, 1):
        title = f"boosting on {', '.join(sorted(needs(features)))} ({number} of {len(sets)})"
        training.progress(title)
        rounds = boost(
            {name: continuous[name] for name in features if name in continuous},
            {name: grams[name] for name in features if name in grams},
            data.is_boundary[rows],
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
