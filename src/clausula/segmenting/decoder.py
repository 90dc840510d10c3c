"""From the probability at each gap, and the input's own marks, to units."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.turn import find_turns
from clausula.detectors.protocol import Prediction
from clausula.records.recording import Punctuation
from clausula.records.timeline import Timeline
from clausula.records.units import Unit, split_streams
from clausula.records.words import UNIT_TYPES, Ending, UnitType, Word
from clausula.runtime.arrays import Flags, Floats
from clausula.segmenting.prose import Prose
from clausula.text.marks import TOO_LONG_FOR_A_SENTENCE, continues_word, has_comma

_LONGEST_BACKCHANNEL = 4


def decode(evidence: Evidence, prediction: Prediction, threshold: float, policy: Punctuation) -> tuple[Unit, ...]:
    """Where a unit ends at one of the input's marks, that mark gives its type unless marks are ignored."""
    trust_marks = policy != "ignore"
    words, name = evidence.recording.words, evidence.recording.name
    if not words:
        return _units_of_sound(prediction, threshold, name)
    timeline = evidence.given
    is_labelled = policy == "keep" and any(word.closes for word in words)
    stated = [word.closes for word in words] if is_labelled else evidence.marks
    is_stated = np.array([ending is not None for ending in stated])
    is_unmarked, is_bare = _unpunctuated(evidence, is_stated)

    probability = _settled(prediction.boundary, words, timeline)
    ends = probability >= threshold
    if policy == "keep" and is_stated.any():
        # A turn is often left without a final mark, and must not run on into the speaker's next turn.
        yields_turn = find_turns(timeline).words_between > 0
        ends = is_stated | (ends & (is_unmarked | (yields_turn & (not is_labelled))))
        probability = np.where(is_stated, 1.0, probability)

    ends |= [word.ends_paragraph for word in words]
    prose = Prose(evidence, prediction, is_bare, trust_marks=trust_marks)
    times = evidence.given.filled()
    starts, stops, figures = times.start.tolist(), times.end.tolist(), probability.round(4).tolist()
    units = []
    for span in split_streams(timeline, ends.tolist()):
        last = span[-1]
        types = None if prediction.types is None else prediction.types[last].tolist()
        unit_type = _unit_type(types, stated[last] if trust_marks else None, len(span), is_labelled=is_labelled)
        units.append(
            Unit(
                speaker=words[last].speaker,
                start=round(min(starts[position] for position in span), 6) if timeline.is_timed else None,
                end=round(max(stops[position] for position in span), 6) if timeline.is_timed else None,
                type=unit_type,
                confidence=figures[last],
                words=tuple(words[position] for position in span),
                display=prose.display(span, unit_type),
                probabilities=tuple(figures[position] for position in span),
                recording=name,
            )
        )
    return tuple(units)


def _settled(boundary: Floats, words: Sequence[Word], timeline: Timeline) -> Floats:
    """A speaker's last word ends a unit, and no unit ends inside a word."""
    probability = boundary.copy()
    for stream in timeline.streams:
        for position, following in pairwise(stream.tolist()):
            if continues_word(words[position], words[following]):
                probability[position] = 0.0
        probability[stream[-1]] = 1.0
    return probability


def _unpunctuated(evidence: Evidence, is_stated: Flags) -> tuple[Flags, Flags]:
    """Which words lie in runs too long to be one sentence, and which in text that lacks commas too."""
    commas = np.array([has_comma(word.text) for word in evidence.recording.words])
    is_unmarked, is_bare = np.zeros((2, len(commas)), dtype=bool)
    for span in split_streams(evidence.given, is_stated.tolist()):
        if len(span) >= TOO_LONG_FOR_A_SENTENCE:
            is_unmarked[span], is_bare[span] = True, not commas[span].any()
    return is_unmarked, is_bare | (not commas.any() and not any(evidence.marks))


def _unit_type(types: list[float] | None, stated: Ending | None, length: int, *, is_labelled: bool) -> UnitType | None:
    """The likeliest type that the input allows. A full stop also ends backchannels and floor holders."""
    if stated is not None and stated != "untyped" and (is_labelled or stated != "statement" or types is None):
        return stated
    if types is None:
        return None
    odds = dict(zip(UNIT_TYPES, types, strict=True))
    if length > _LONGEST_BACKCHANNEL:
        odds["statement"] += odds.pop("backchannel")
    if stated == "statement":
        odds["statement"] += odds.pop("question") + odds.pop("incomplete")
    return max(odds, key=odds.__getitem__)


def _units_of_sound(prediction: Prediction, threshold: float, name: str | None) -> tuple[Unit, ...]:
    stretches = prediction.stretches
    timeline = Timeline.of(stretches)
    probability = _settled(prediction.boundary, stretches, timeline)
    units = []
    for span in split_streams(timeline, (probability >= threshold).tolist()):
        parts, figures = tuple(stretches[position] for position in span), tuple(probability[span].round(4).tolist())
        first, last = parts[0], parts[-1]
        units.append(Unit(last.speaker, first.start, last.end, None, figures[-1], (), (), figures, name, parts))
    return tuple(units)
