"""The offline model and decoder, applied to the open end of a stream."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clausula.cues.context import Excerpt
from clausula.cues.evidence import Evidence
from clausula.cues.pause import trim_to_speech
from clausula.detectors.protocol import Prediction
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.units import Unit
from clausula.records.words import Word
from clausula.runtime.arrays import Floats
from clausula.segmenting.decoder import decode
from clausula.segmenting.steps import Settings

_ANOTHER_SPEAKER = "\0"


@dataclass(frozen=True, eq=False)
class Verdict:
    """One word's row of a Prediction."""

    word: Word
    boundary: float
    threshold: float
    is_english: bool
    types: Floats | None
    comma: Floats | None
    case: Floats | None


class _LiveEvidence(Evidence):
    """`speech` has the stretches of speech in the audio, as far as `heard_until`."""

    def __init__(
        self, recording: Recording, focus: Sequence[int], speech: tuple[Floats, Floats] | None, heard_until: float
    ) -> None:
        super().__init__(recording)
        self._focus, self._speech, self._heard_until = focus, speech, heard_until

    @cached_property
    def timeline(self) -> Timeline:
        start, end = self.given.start.copy(), self.given.end.copy()
        if self._speech is not None:
            heard = end <= self._heard_until
            start[heard], end[heard] = trim_to_speech(start[heard], end[heard], self._speech)
        return Excerpt(start, end, self.given.streams, np.array(self._focus, dtype=np.intp))


class Judge:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._kind = settings.units or settings.detector.kinds[0]
        self.keeps_marks = settings.punctuation in (None, "keep")

    def verdicts(
        self,
        words: Sequence[Word],
        focus: Sequence[int],
        count: int,
        stand_in: Word | None,
        speech: tuple[Floats, Floats] | None = None,
        heard_until: float = 0.0,
    ) -> list[Verdict]:
        """On the last `count` of `focus`, the positions of one speaker's latest words.

        Models take a speaker's last word to end a unit, so until it does, a `stand_in` must follow it.
        """
        settings = self._settings
        recording = Recording((*words, stand_in) if stand_in else tuple(words)).in_language(settings.language)
        evidence = _LiveEvidence(recording, focus, speech, heard_until)
        found = settings.detector.predict(evidence, self._kind, weigh_marks=settings.punctuation == "weigh")
        return [
            Verdict(
                words[position],
                float(found.boundary[position]),
                settings.threshold or found.threshold,
                (evidence.language == "en"),
                *(None if rows is None else rows[position].copy() for rows in (found.types, found.comma, found.case)),
            )
            for position in focus[-count:]
        ]

    def units(self, verdicts: Sequence[Verdict], earlier: Sequence[Word]) -> list[Unit]:
        """The words of one settled unit, as the offline decoder types and writes them.

        `earlier` words show it whether this speaker's text comes with capitals and marks of its own.
        """
        last = verdicts[-1]
        words = (
            *(verdict.word for verdict in verdicts),
            *(Word(word.text, speaker=_ANOTHER_SPEAKER) for word in earlier),
        )
        padded = [*verdicts, *[last] * len(earlier)]
        prediction = Prediction(
            boundary=np.zeros(len(words)),
            types=_stacked([verdict.types for verdict in padded]),
            comma=_stacked([verdict.comma for verdict in padded]),
            case=_stacked([verdict.case for verdict in padded]),
        )
        evidence = Evidence(Recording(words).in_language("en" if last.is_english else "und"))
        figures = (round(verdict.boundary, 4) for verdict in verdicts)
        units = []
        for unit in decode(evidence, prediction, 1.0, self._settings.punctuation or "keep"):
            if unit.speaker != _ANOTHER_SPEAKER:
                probabilities = tuple(next(figures) for _ in unit.words)
                units.append(replace(unit, confidence=probabilities[-1], probabilities=probabilities))
        return units


def _stacked(rows: list[Floats | None]) -> Floats | None:
    known = [row for row in rows if row is not None]
    return np.array(known) if len(known) == len(rows) else None
