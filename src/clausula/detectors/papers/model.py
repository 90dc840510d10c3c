"""What hmm, maxent and boost have in common."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Source
from clausula.detectors.papers.gaps import GapTable, stream_order
from clausula.detectors.papers.languages import KnownLanguages
from clausula.detectors.protocol import Prediction
from clausula.records.errors import ClausulaError
from clausula.records.words import UNIT_KINDS, UnitKind
from clausula.runtime.arrays import Floats
from clausula.text.language import ENGLISH

Posteriors = tuple[Floats, frozenset[Source]]
"""The probability of a boundary at each gap, and the parts of the input that it rests on."""

_REPORTED = ("words", "times", "speakers", "audio", "gestures")


@dataclass(frozen=True)
class ModelInfo:
    """The `kind` of unit that a model finds, the share of training gaps that ended one, and the words that it reads.

    A unit ends where the probability reaches `threshold`.
    """

    kind: UnitKind
    prior: float
    languages: KnownLanguages
    threshold: float = 0.5

    def __post_init__(self) -> None:
        if self.kind not in UNIT_KINDS or not (0 < self.prior < 1 and 0 < self.threshold < 1):
            raise ValueError("no such kind of unit, or a figure that is no probability")

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "ModelInfo":
        """From a model file's settings, which hold it under "info"."""
        if "info" in settings:
            stored = settings["info"]
            languages = KnownLanguages.from_json(stored["languages"])
        else:
            # The format clausula-model/1 says only whether the training words were English.
            stored = settings["scope"]
            languages = KnownLanguages((ENGLISH,) if stored["english_only"] else None)
        return cls(stored["kind"], stored["prior"], languages, stored["threshold"])


@dataclass(frozen=True, eq=False)
class TrainedModel:
    info: ModelInfo

    @property
    def kinds(self) -> tuple[UnitKind, ...]:
        return (self.info.kind,)

    @property
    def languages(self) -> tuple[str, ...] | None:
        return self.info.languages.codes

    @property
    def prior(self) -> float:
        return self.info.prior

    def gap_table(self, evidence: Evidence, features: Collection[str]) -> GapTable:
        return GapTable.of(evidence, features, self.info.languages.readable(evidence))

    def _prediction(
        self, evidence: Evidence, features: Collection[str], posteriors: Callable[[GapTable], Posteriors]
    ) -> Prediction:
        if not evidence.recording.words:
            raise ClausulaError("this model needs words; for audio alone use the default model or the fold")
        gaps = self.gap_table(evidence, features)
        found, used = posteriors(gaps)
        boundary = np.empty(len(gaps))
        boundary[stream_order(evidence)] = np.where(gaps.is_last, 1.0, found)
        return Prediction(boundary, self.info.threshold, tuple(source for source in _REPORTED if source in used))
