"""Two detectors that any model should beat: the input's own marks, and a threshold on pauses."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.pause import pause_after
from clausula.detectors.protocol import Prediction
from clausula.evaluation.cuts import compare_cuts
from clausula.evaluation.scores import Tally, closed_streams, paired_positions, tally
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.words import UNIT_KINDS, UNIT_TYPES, UnitKind, Word
from clausula.runtime.arrays import Floats

PAUSE_CHOICES = np.round(np.concatenate([np.arange(0.02, 1, 0.02), np.arange(1, 3.01, 0.1)]), 2)
"""The thresholds in seconds that `best_pause` tries."""
_ROUNDING = 1e-6


@dataclass(frozen=True)
class MarksBaseline:
    """A unit ends wherever the words' own punctuation ends a sentence."""

    name: str = "marks"
    kinds: tuple[UnitKind, ...] = UNIT_KINDS
    languages: tuple[str, ...] | None = None

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        if not evidence.recording.words:
            raise ClausulaError("the baseline `marks` needs words")
        marks = evidence.marks if weigh_marks else [None] * len(evidence.marks)
        types = np.array([[(mark or "statement") == name for name in UNIT_TYPES] for mark in marks], dtype=np.float64)
        return Prediction(np.array([float(mark is not None) for mark in marks]), evidence=("marks",), types=types)


@dataclass(frozen=True)
class PauseBaseline:
    """A unit ends wherever its speaker is silent for at least `seconds`."""

    seconds: float
    kinds: tuple[UnitKind, ...] = UNIT_KINDS
    languages: tuple[str, ...] | None = None

    @property
    def name(self) -> str:
        return f"pause:{self.seconds:g}"

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        pauses, stretches = _pauses(evidence)
        boundary = (pauses >= self.seconds - _ROUNDING).astype(np.float64)
        return Prediction(boundary, evidence=("audio",) if stretches else ("times",), stretches=stretches)


def best_pause(examples: Iterable[tuple[Evidence, Recording, Collection[int]]]) -> PauseBaseline:
    """The threshold with the best F1, from what a model is given, the reference, and its unscored positions."""
    outcomes = np.zeros((len(PAUSE_CHOICES), 3))
    for evidence, reference, unscored in examples:
        count = _word_outcomes if evidence.recording.words else _cut_outcomes
        outcomes += count(evidence, reference, unscored)
    hits, errors = outcomes[:, 0], outcomes[:, 1:].sum(axis=1)
    scores = 2 * hits / np.maximum(2 * hits + errors, 1)
    best = np.flatnonzero(scores == scores.max())
    return PauseBaseline(float(PAUSE_CHOICES[best[len(best) // 2]]))


def _pauses(evidence: Evidence) -> tuple[Floats, tuple[Word, ...]]:
    """The pause after each word or, with no words, after each stretch of speech; endless after a speaker's last."""
    stretches: tuple[Word, ...] = ()
    if evidence.recording.words:
        timeline = evidence.timeline
        if not timeline.is_timed:
            raise ClausulaError("the baseline `pause` needs word times or audio")
        if np.isnan(timeline.end).all():
            # With starts alone, the time from one to the next is all that shows a pause.
            timeline = Timeline(timeline.start, timeline.start, timeline.streams)
    else:
        channels = evidence.sound.channels if evidence.sound else ()
        stretches = tuple(
            Word("", start, end, str(number) if len(channels) > 1 else None)
            for number, channel in enumerate(channels, 1)
            for start, end in np.column_stack(channel.speech).tolist()
        )
        timeline = Timeline.of(stretches)
    pauses = np.nan_to_num(pause_after(timeline))
    pauses[[stream[-1] for stream in timeline.streams]] = np.inf
    return pauses, stretches


def _word_outcomes(evidence: Evidence, reference: Recording, unscored: Collection[int]) -> Floats:
    pauses, truth = _pauses(evidence)[0].tolist(), closed_streams(reference.words)
    by_answer: tuple[list[float], list[float]] = [], []
    for gaps, own in paired_positions(truth, evidence.recording.words):
        if not any(gap in unscored for gap in gaps):
            by_answer[any(truth[gap].closes for gap in gaps)].append(max((pauses[gap] for gap in own), default=0))
    passed, missed = (np.searchsorted(np.sort(side), PAUSE_CHOICES - _ROUNDING) for side in by_answer)
    return np.column_stack([len(by_answer[1]) - missed, len(by_answer[0]) - passed, missed]).astype(np.float64)


def _cut_outcomes(evidence: Evidence, reference: Recording, unscored: Collection[int]) -> Floats:
    pauses, stretches = _pauses(evidence)
    middles = Timeline.of(stretches).end + pauses / 2

    def scored(seconds: float) -> Tally:
        cuts = np.sort(middles[np.isfinite(pauses) & (pauses >= seconds - _ROUNDING)])
        return tally(compare_cuts(reference.words, cuts.tolist(), unscored))

    return np.array([scored(seconds).outcomes() for seconds in PAUSE_CHOICES], dtype=np.float64)
