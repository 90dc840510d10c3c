"""Rougher versions of a labelled recording, like the input that users really have."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.records.units import labelled_spans
from clausula.records.words import Word
from clausula.runtime.arrays import Floats

Condition = Callable[[Recording], Recording]
_NO_SHIFT = 1e-6


def retimed(recording: Recording, start: Floats, end: Floats) -> Recording:
    """The same words at other times; NaN is unknown."""
    starts, ends = (np.where(np.isnan(times), None, times).tolist() for times in (start, end))  # type: ignore[call-overload]
    words = (
        Word(word.text, start, end, word.speaker, word.closes)
        for word, start, end in zip(recording.words, starts, ends, strict=True)
    )
    return replace(recording, words=tuple(words))


def absorb_pauses(recording: Recording, longest: float = 1.0, share_before: float | Floats = 1.0) -> Recording:
    """Pauses under `longest` seconds go into the word before, or partly into the word after."""
    timeline = Timeline.of(recording.words)
    pause = timeline.following(timeline.start) - timeline.end
    hidden = np.where((pause > 0) & (pause < longest), pause, 0)
    earlier = np.nan_to_num(timeline.preceding(hidden * (1 - share_before)))
    return retimed(recording, timeline.start - earlier, timeline.end + hidden * share_before)


def drop_ends(recording: Recording) -> Recording:
    timeline = Timeline.of(recording.words)
    return retimed(recording, timeline.start, np.full_like(timeline.end, np.nan))


def drop_times(recording: Recording) -> Recording:
    unknown = np.full(len(recording.words), np.nan)
    return replace(retimed(recording, unknown, unknown), audio=None)


def take_turns(recording: Recording, overlap_gap: Callable[[], float] = lambda: 0.0) -> Recording:
    """The units one after another, so that none overlap. One that did overlap waits `overlap_gap()` seconds."""
    timeline = Timeline.of(recording.words).filled()
    words: list[Word] = []
    spoken_until = moved_until = None
    has_moved = False
    for span in labelled_spans(recording.words):
        start, end = timeline.start[span].min(), timeline.end[span].max()
        shift = 0.0
        if spoken_until is not None and moved_until is not None:
            shift = moved_until + (start - spoken_until if start >= spoken_until else overlap_gap()) - start
        spoken_until, moved_until = max(end, spoken_until or end), end + shift
        words += _shifted([recording.words[position] for position in span], float(shift))
        has_moved |= abs(shift) > _NO_SHIFT
    serial = replace(recording, words=tuple(words))
    # Sound and gestures stay where they were, and so no longer fit words that have moved.
    return replace(serial, audio=None, gestures=None, hands=()) if has_moved else serial


def drop_speakers(recording: Recording, overlap_gap: Callable[[], float] = lambda: 0.0) -> Recording:
    """One stream with no labels. The units are retimed first, since a step back in time would give a boundary away."""
    serial = take_turns(recording, overlap_gap)
    words = tuple(word._replace(speaker=None) for word in serial.words)
    gestures = serial.gestures and tuple(gesture._replace(speaker=None) for gesture in serial.gestures)
    return replace(serial, words=words, genders={}, gestures=gestures)


def _shifted(words: Sequence[Word], shift: float) -> list[Word]:
    def moved(time: float | None) -> float | None:
        return None if time is None else round(time + shift, 6)

    shifted = list(words)
    if abs(shift) > _NO_SHIFT:
        shifted = [Word(word.text, moved(word.start), moved(word.end), word.speaker, word.closes) for word in words]
    # A speaker's last word ends a unit whether labelled or not, and must still do so among other speakers' words.
    return [*shifted[:-1], shifted[-1]._replace(closes=shifted[-1].closes or "untyped")]


CONDITIONS: dict[str, Condition] = {
    "pauses-absorbed": absorb_pauses,
    "starts-only": drop_ends,
    "no-times": drop_times,
    "no-speakers": drop_speakers,
    "no-audio": lambda recording: replace(recording, audio=None),
}
