"""The default model's second stage: it corrects the tagger's log-odds with audio, marks and gesture."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.registry import feature_columns
from clausula.detectors.default.fusion_table import (
    CUES,
    correctable_gaps,
    fusion_cues,
    general_cues,
    interview_share,
    question_cues,
    written_mark_bonus,
)
from clausula.detectors.default.named_forest import NamedForest
from clausula.detectors.default.tagging import taggers_for
from clausula.detectors.protocol import Prediction
from clausula.detectors.storage import Stored
from clausula.learning.odds import logit, sigmoid
from clausula.records.words import UNIT_KINDS, UNIT_TYPES, UnitKind
from clausula.runtime.arrays import Flags, Floats

_QUESTION, _BACKCHANNEL = UNIT_TYPES.index("question"), UNIT_TYPES.index("backchannel")


class Calibration(NamedTuple):
    """The tagger is too sure of itself on speech that it has not seen, so its log-odds are scaled and shifted."""

    scale: float
    shift: float
    threshold: float

    def __call__(self, probability: Floats) -> Floats:
        return sigmoid(self.scale * logit(probability) + self.shift)


@dataclass(frozen=True, eq=False)
class Fusion:
    """A cue that is absent changes nothing.

    `taggers` has the checksum of each tagger that it was fitted with, and `sources` the hub revision of each other
    pretrained model. `calibrations` has one for each `situation`. `general`, `question` and `gesture` are weights for
    cues, and `act_types` scales the odds of each type of act. The `interview` trees know far more than the general
    weights, but much of it is one setting and one transcriber's habits, so they take over only in interviews.
    """

    taggers: Mapping[str, str]
    sources: Mapping[str, str]
    calibrations: Mapping[str, Calibration]
    act_types: tuple[float, ...]
    general: Mapping[str, float]
    interview: NamedForest
    question: Mapping[str, float]
    gesture: Mapping[str, float]

    def predict(self, evidence: Evidence, heads: dict[str, Floats], kind: UnitKind, *, weigh_marks: bool) -> Prediction:
        shares, is_timed = taggers_for(evidence), evidence.given.is_timed
        ends = {each: 1 - heads[each][:, 0] for each in UNIT_KINDS}
        for tagger, rows in shares.items():
            for each in UNIT_KINDS:
                ends[each][rows] = self.calibrations[situation(tagger, each, is_timed)](ends[each][rows])
        main_tagger = max(shares, key=lambda tagger: shares[tagger].sum())
        boundary, threshold = ends[kind], self.calibrations[situation(main_tagger, kind, is_timed)].threshold
        types = unit_types(heads, kind, self.act_types)
        present = {
            "words": True,
            "times": is_timed,
            "speakers": len(evidence.given.streams) > 1,
            "audio": evidence.sound is not None and is_timed,
            "marks": weigh_marks and any(evidence.marks),
            "gestures": bool(evidence.recording.gestures) and is_timed,
        }
        if present["audio"] or present["marks"]:
            cues = fusion_cues(evidence, heads, weigh_marks=present["marks"])
            share = interview_share(evidence, cues, ends["sentences"])
            fused = self._corrected(cues, ends["sentences"], share, shares.get("english", False))
            boundary = fused if kind == "sentences" else _acts_given(fused, ends["sentences"], ends["acts"])
            threshold += share * (self.interview.threshold - threshold) * (kind == "sentences")
            types[:, _QUESTION] *= np.exp(_weighed(self.question, question_cues(cues)))
        if present["gestures"]:
            boundary = sigmoid(logit(boundary) + _weighed(self.gesture, feature_columns(evidence, self.gesture)))
        return Prediction(
            boundary=boundary,
            threshold=threshold,
            evidence=tuple(name for name, is_used in present.items() if is_used),
            types=_normalised(types),
            comma=heads["comma"][:, 1],
            case=heads["case"],
        )

    def _corrected(self, cues: dict[str, Floats], ends: Floats, share: float, is_english: Flags | bool) -> Floats:
        general = _weighed(self.general, general_cues(cues, ends)) + written_mark_bonus(cues, is_english)
        correction = np.zeros(len(ends)) + (1 - share) * general
        if share:
            rows = correctable_gaps(cues)
            correction[rows] += share * self.interview.log_odds(cues, rows)
        return np.where(correction == 0, ends, sigmoid(logit(ends) + correction))

    def stored(self) -> Stored:
        trees = self.interview.stored("interview")
        names = ("taggers", "sources", "calibrations", "act_types", "general", "question", "gesture")
        return Stored("default", trees.settings | {name: getattr(self, name) for name in names}, trees.arrays)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        settings = stored.settings
        calibrations = {name: Calibration(*values) for name, values in settings["calibrations"].items()}
        trees = NamedForest.restore(stored, "interview", CUES)
        general, question, gesture = (settings[name] for name in ("general", "question", "gesture"))
        act_types = tuple(settings["act_types"])
        return cls(settings["taggers"], settings["sources"], calibrations, act_types, general, trees, question, gesture)


def situation(tagger: str, kind: UnitKind, is_timed: bool) -> str:
    """The name of a calibration."""
    return f"{tagger}, {kind}, {'timed' if is_timed else 'untimed'}"


def unit_types(heads: dict[str, Floats], kind: UnitKind, act_types: tuple[float, ...]) -> Floats:
    acts = _normalised(heads["acts"][:, 1:] * act_types)
    if kind == "acts":
        return acts
    # Punctuation does not show backchannels, so the acts head says which statements are those.
    statement, question, incomplete = _normalised(heads["sentences"][:, 1:]).T
    share = acts[:, _BACKCHANNEL]
    return np.column_stack([statement * (1 - share), question, statement * share, incomplete, np.zeros(len(acts))])


def _acts_given(fused: Floats, sentences: Floats, acts: Floats) -> Floats:
    """The probability that an act ends, once that of a sentence end has been corrected from `sentences` to `fused`.

    Every sentence end also ends an act. Acts that end inside a sentence keep the probability that the tagger gave them.
    """
    further = np.maximum(acts - sentences, 0) / np.maximum(1 - sentences, 1e-9)
    return np.asarray(fused * np.minimum(acts / np.maximum(sentences, 1e-12), 1) + (1 - fused) * further)


def _weighed(weights: Mapping[str, float], cues: Mapping[str, Floats]) -> Floats | float:
    return sum(weight * np.nan_to_num(cues[name]) for name, weight in weights.items() if name in cues)


def _normalised(probabilities: Floats) -> Floats:
    return np.asarray(probabilities / np.maximum(probabilities.sum(axis=1, keepdims=True), 1e-30))
