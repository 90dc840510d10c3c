"""Whose voice each word is in, and the contours that several families of features read."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.pause import pause_after
from clausula.runtime.arrays import Indices
from clausula.signal.pitch.register import voice_groups

if TYPE_CHECKING:
    from clausula.signal.pitch.stylisation import Contour

_PHRASE_PAUSE = 0.25
_LONGEST_WORD_FRAMES = 200


class Voice(NamedTuple):
    """The positions of the words that are normalised together, and the channel that carries them."""

    rows: Indices
    channel: int


def pitch_contours(evidence: Evidence) -> list["Contour"]:
    from clausula.signal.pitch.stylisation import pitch_contour

    return [pitch_contour(channel) for channel in evidence.sound.channels] if evidence.sound else []


def find_voices(evidence: Evidence) -> list[Voice]:
    """A voice for each speaker. Words with no speaker are told apart by channel, and then by register."""
    voices = []
    for stream in evidence.timeline.streams:
        for channel, pitch in enumerate(evidence.measured(pitch_contours)):
            rows = stream[evidence.channels[stream] == channel]
            if len(rows):
                is_named = evidence.recording.words[rows[0]].speaker is not None
                voices += [Voice(own, channel) for own in ([rows] if is_named else _by_register(evidence, rows, pitch))]
    return voices


def frames_of(voice: Voice, evidence: Evidence, contours: Sequence["Contour"]) -> Indices:
    """The frames in the voice's words at which its channel's contour is known."""
    contour, start, end = (
        contours[voice.channel],
        evidence.timeline.start[voice.rows],
        evidence.timeline.end[voice.rows],
    )
    first = contour.frames(start)
    sizes = np.where(np.isnan(start + end), 0, np.clip(contour.frames(end) - first, 0, _LONGEST_WORD_FRAMES))
    frames: Indices = np.repeat(first - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    return frames[~np.isnan(contour.values[frames])]


def _by_register(evidence: Evidence, rows: Indices, pitch: "Contour") -> Iterator[Indices]:
    timeline = evidence.timeline
    start, end = timeline.start[rows], timeline.end[rows]
    phrase = np.append(0, np.cumsum(pause_after(timeline)[rows[:-1]] >= _PHRASE_PAUSE))
    mean = pitch.summary(start, end).mean
    weight = np.where(np.isnan(mean), 0, np.clip(end - start, 0.01, 1))
    weights, totals = np.bincount(phrase, weight), np.bincount(phrase, weight * np.nan_to_num(mean))
    voiced = np.flatnonzero(weights)
    if not len(voiced):
        yield rows
        return
    groups = voice_groups(totals[voiced] / weights[voiced], weights[voiced].astype(np.float64))
    # A phrase with no pitch goes with the one before it.
    by_word = groups[np.maximum(np.searchsorted(voiced, phrase, side="right") - 1, 0)]
    for group in np.unique(by_word):
        yield rows[by_word == group]
