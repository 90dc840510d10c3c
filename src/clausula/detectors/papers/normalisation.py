"""Ranking prosodic features within each speaker, which Shriberg et al. propose for changes of style (section 5)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.table import FAMILIES, feature_table
from clausula.detectors.protocol import Prediction, Trainable, Training, Wrapper
from clausula.records.words import UnitKind
from clausula.runtime.arrays import Floats

NORMALISED_FAMILIES = ("pause", "duration", "pitch", "energy")
FEWEST_VALUES = 30
_STEPPED_UNITS = ("0 or 1", "-1, 0 or 1")


@dataclass(frozen=True)
class Normalising(Wrapper):
    """A detector that learnt from `normalised` features, and so must be given them."""

    @classmethod
    def fit(cls, method: type[Trainable], examples: Sequence[Evidence], training: Training) -> "Normalising":
        return cls(method.fit([normalised(example) for example in examples], training))

    @property
    def name(self) -> str:
        return f"{self.detector.name}, normalised"

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        return self.detector.predict(normalised(evidence), kind, weigh_marks=weigh_marks)


def normalised(evidence: Evidence) -> Evidence:
    """The same evidence with each prosodic feature as its rank, from 0 to 1, among the speaker's own values.

    That undoes any shift or stretch between speakers, microphones and styles. Having no pause stays 0. A speaker with
    few values is ranked among the whole recording's.
    """
    table = feature_table(evidence, NORMALISED_FAMILIES)
    ranks = {
        feature.name: _speaker_ranks(table[feature.name], evidence, keep_zero=family == "pause")
        for family in NORMALISED_FAMILIES
        for feature in FAMILIES[family].features
        if feature.unit not in _STEPPED_UNITS
    }
    return evidence.with_features(ranks)


def _speaker_ranks(column: Floats, evidence: Evidence, *, keep_zero: bool) -> Floats:
    is_ranked = column > 0 if keep_zero else ~np.isnan(column)
    if not is_ranked.any():
        return column
    ranks, everyone = column.copy(), np.sort(column[is_ranked])
    for stream in evidence.given.streams:
        rows = stream[is_ranked[stream]]
        among = np.sort(column[rows]) if len(rows) >= FEWEST_VALUES else everyone
        below, up_to = np.searchsorted(among, column[rows]), np.searchsorted(among, column[rows], side="right")
        ranks[rows] = (below + up_to) / (2 * len(among))
    return ranks
