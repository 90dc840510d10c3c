"""Each gap against the long breaks on either side of it: a sentence seldom ends just after another."""

from collections.abc import Mapping

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.cues.pause import pause_after
from clausula.runtime.arrays import Floats

_LONG_BREAK = 0.35
_BREAKS_NEARBY = 20

BUILT_FROM = ("break_length", "voice_shift_phrase")
FEATURES = (
    Feature("spoken_before", "s", f"Time since the speaker's last break of {_LONG_BREAK} s or more."),
    Feature("spoken_after", "s", "Time until the next such break."),
    Feature("break_before", "s", "Length of the last such break."),
    Feature("break_after", "s", "Length of the next such break."),
    Feature("break_over_usual", "ratio", "This gap's break or pause over the usual length of the long breaks nearby."),
    Feature("shift_over_neighbours", "ratio", "`voice_shift_phrase`, less its greater value at those two breaks."),
)


def compute(evidence: Evidence, given: Mapping[str, Floats]) -> dict[str, Floats]:
    times, shift = evidence.timeline.filled(), given["voice_shift_phrase"]
    length = np.fmax(given["break_length"], pause_after(evidence.timeline))
    columns = np.full((len(FEATURES), len(length)), np.nan)
    for stream in times.streams:
        own = length[stream]
        long = np.flatnonzero(own[:-1] >= _LONG_BREAK)
        edges = np.concatenate([[-1], long, [len(stream) - 1]])
        before = edges[np.searchsorted(long, np.arange(len(stream)), side="left")]
        after = edges[np.searchsorted(long, np.arange(len(stream)), side="right") + 1]
        totals = np.append(0, np.cumsum(np.log(np.minimum(own[long], 3))))
        place = np.searchsorted(long, np.arange(len(stream)))
        low, high = np.maximum(place - _BREAKS_NEARBY, 0), np.minimum(place + _BREAKS_NEARBY, len(long))
        usual = np.exp((totals[high] - totals[low] + 2 * np.log(0.65)) / (high - low + 2))
        own_shift = np.append(shift[stream], np.nan)
        columns[:, stream] = [
            times.end[stream] - times.start[stream[before + 1]],
            times.end[stream[after]] - np.append(times.start[stream[1:]], np.nan),
            np.append(own, np.nan)[before],
            own[after],
            own / usual,
            shift[stream] - np.fmax(own_shift[before], own_shift[after]),
        ]
    return {feature.name: column for feature, column in zip(FEATURES, columns, strict=True)}
