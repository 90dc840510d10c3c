"""Pauses between one speaker's words."""

import numpy as np

from clausula.cues.feature import Feature
from clausula.records.timeline import Timeline
from clausula.runtime.arrays import Floats

SHORTEST_PAUSE = 0.05

FEATURES = (
    Feature("pause", "s", "Time until the speaker's next word; 0 if under 50 ms.", "Shriberg 4.1: pause duration"),
    Feature("has_pause", "0 or 1", "Whether `pause` is 50 ms or more.", "Shriberg 4.1: presence of a pause"),
    Feature("pause_previous", "s", "`pause` at the speaker's previous gap.", "Shriberg 2.3.1: preceding pause"),
    Feature("pause_relative", "ratio", "`pause` over the median of the speaker's pauses."),
)


def compute(timeline: Timeline) -> dict[str, Floats]:
    pause = audible_pause(timeline)
    usual = np.ones(len(pause))
    for stream in timeline.streams:
        if len(pauses := pause[stream][pause[stream] > 0]):
            usual[stream] = np.median(pauses)
    return {
        "pause": pause,
        "has_pause": np.sign(pause),
        "pause_previous": timeline.preceding(pause),
        "pause_relative": pause / usual,
    }


def coarsened(seconds: Floats) -> Floats:
    """Rounded to 10 ms. Finer steps show only where a corpus was cut for alignment, which gives its labels away."""
    return seconds.round(2)


def audible_pause(timeline: Timeline) -> Floats:
    """`pause_after`, with anything as short as a stop's closure counted as no pause."""
    pause = coarsened(pause_after(timeline))
    return np.where(pause < SHORTEST_PAUSE, 0, pause)


def pause_after(timeline: Timeline) -> Floats:
    """Seconds until the speaker's next word; words that overlap count as touching."""
    return np.maximum(timeline.following(timeline.start) - timeline.end, 0)


def trim_to_speech(start: Floats, end: Floats, speech: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """Each word cut down to the stretch of speech that holds the middle of its sound.

    Recognisers hide pauses inside word times; this brings them back. A word with no sound, or no times, is left alone.
    """
    onsets, offsets = speech
    if not len(onsets):
        return start, end
    # A clock that runs only during speech.
    elapsed = np.append(0, np.cumsum(offsets - onsets))
    edges, readings = np.column_stack(speech).ravel(), np.repeat(elapsed, 2)[1:-1]
    first, last = np.interp(start, edges, readings), np.interp(end, edges, readings)
    stretch = np.searchsorted(elapsed[1:-1], first + (last - first) / 2)
    is_heard = last - first > 0.01
    return (
        np.where(is_heard, np.maximum(start, onsets[stretch]), start),
        np.where(is_heard, np.minimum(end, offsets[stretch]), end),
    )
