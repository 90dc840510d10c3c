"""The default model: the taggers, the fusion stage after them, and trees for audio with no words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.detectors.default.fusion import Fusion
from clausula.detectors.default.fusion_table import STRETCH_CUES
from clausula.detectors.default.named_forest import NamedForest
from clausula.detectors.default.tagging import shipped_tagger, tag_words, taggers_for
from clausula.detectors.default.tailoring import THRESHOLD, Tailoring, tailoring_input
from clausula.detectors.protocol import Prediction, Training
from clausula.detectors.storage import SHIPPED, Stored
from clausula.records.errors import ClausulaError
from clausula.records.words import UNIT_KINDS, UnitKind
from clausula.runtime.arrays import Floats


@dataclass(frozen=True, eq=False)
class DefaultModel:
    """The shipped model or, with a `tailoring`, that model fitted to a user's files and their kind of unit."""

    name: str = "default"
    kinds: tuple[UnitKind, ...] = UNIT_KINDS
    tailoring: Tailoring | None = None
    languages: tuple[str, ...] | None = None

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        if not evidence.recording.words and evidence.sound is not None:
            from clausula.detectors.default.sound_alone import predict_from_sound

            return predict_from_sound(_second_stage()[1], evidence.sound)
        heads, prediction = _both_stages(evidence, kind, weigh_marks=weigh_marks)
        if self.tailoring is None:
            return prediction
        boundary = self.tailoring.boundary(tailoring_input(evidence, heads, prediction.boundary))
        return replace(prediction, boundary=boundary, threshold=THRESHOLD)

    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> Self:
        if training.families is not None or training.options:
            raise ClausulaError("the default method has no settings or feature families to choose")
        parts, threshold = [], THRESHOLD
        for evidence in (example for example in examples if example.recording.words):
            heads, prediction = _both_stages(evidence, training.kind, weigh_marks=False)
            threshold = prediction.threshold
            # A speaker's last word ends a unit whatever the model says.
            counts = ~np.isnan(evidence.given.following(prediction.boundary))
            ends = np.array([word.closes is not None for word in evidence.recording.words])
            parts.append((tailoring_input(evidence, heads, prediction.boundary), counts, ends))
        if not parts:
            raise ClausulaError("the training data has no words")
        return cls(
            "default, tailored",
            (training.kind,),
            replace(Tailoring.fit(parts, threshold, training.progress), taggers=_second_stage()[0].taggers),
        )

    def store(self) -> Stored:
        if self.tailoring is None:
            raise ClausulaError("the default model ships with Clausula; only one fitted to your files can be saved")
        return self.tailoring.stored(self.kinds[0])

    @classmethod
    def restore(cls, stored: Stored, name: str) -> Self:
        return cls(name, (UNIT_KINDS[UNIT_KINDS.index(stored.settings["kind"])],), Tailoring.restore(stored))


def _both_stages(evidence: Evidence, kind: UnitKind, *, weigh_marks: bool) -> tuple[dict[str, Floats], Prediction]:
    heads = tag_words(evidence)
    fusion = _second_stage()[0]
    for name in taggers_for(evidence):
        if fusion.taggers[name] != shipped_tagger(name).checksum:
            raise ClausulaError(f"the fusion model was fitted with another {name} tagger; run recipes.fusion again")
    return heads, fusion.predict(evidence, heads, kind, weigh_marks=weigh_marks)


@cache
def _second_stage() -> tuple[Fusion, NamedForest]:
    stored = Stored.load(SHIPPED / "fusion.model")
    return Fusion.restore(stored), NamedForest.restore(stored, "sound", STRETCH_CUES)
