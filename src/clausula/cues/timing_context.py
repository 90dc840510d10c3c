"""Timing beyond the two words at a gap, in forms that one-level trees cannot build for themselves."""

from collections.abc import Mapping

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.runtime.arrays import Flags, Floats

_WITHOUT_PAUSE = {
    "word_duration": "s",
    "word_lengthening_own": "log ratio",
    "next_lengthening": "log ratio",
    "pause_previous": "s",
    "words_in_turn": "words",
}
BUILT_FROM = ("pause", "turn", *_WITHOUT_PAUSE)
FEATURES = (
    Feature("pause_next", "s", "`pause` at the speaker's next gap."),
    Feature("words_since_pause", "words", "The speaker's words since the last pause, this one included."),
    Feature("words_until_pause", "words", "The speaker's words from this gap to the next pause."),
    Feature("words_until_turn", "words", "The speaker's words from this gap to the next `turn`."),
    Feature("previous_lengthening_own", "log ratio", "`word_lengthening_own` of the speaker's previous word."),
    Feature("next_lengthening_own", "log ratio", "`word_lengthening_own` of the speaker's next word."),
    Feature("lengthening_change", "log ratio", "`word_lengthening_own`, less that of the next word."),
    Feature("next_duration", "s", "`word_duration` of the speaker's next word."),
    *(
        Feature(f"{name}_without_pause", unit, f"`{name}` at gaps with no pause, and undefined at the others.")
        for name, unit in _WITHOUT_PAUSE.items()
    ),
)


def compute(evidence: Evidence, columns: Mapping[str, Floats]) -> dict[str, Floats]:
    timeline, pause, lengthening = evidence.given, columns["pause"], columns["word_lengthening_own"]
    since_pause, until_pause, until_turn = np.empty((3, len(pause)))
    for stream in timeline.streams:
        has_pause, place = pause[stream] > 0, np.arange(len(stream))
        since_pause[stream] = place + 1 - np.maximum.accumulate(np.where(np.append(True, has_pause[:-1]), place, 0))
        until_pause[stream], until_turn[stream] = _words_until(has_pause), _words_until(columns["turn"][stream] == 1)
    untimed = np.where(np.isnan(pause), np.nan, 0)
    return {
        "pause_next": timeline.following(pause),
        "words_since_pause": since_pause + untimed,
        "words_until_pause": until_pause + untimed,
        "words_until_turn": until_turn + untimed,
        "previous_lengthening_own": timeline.preceding(lengthening),
        "next_lengthening_own": timeline.following(lengthening),
        "lengthening_change": lengthening - timeline.following(lengthening),
        "next_duration": timeline.following(columns["word_duration"]),
        **{f"{name}_without_pause": np.where(pause == 0, columns[name], np.nan) for name in _WITHOUT_PAUSE},
    }


def _words_until(stops: Flags) -> Floats:
    """For each of one speaker's gaps, the words up to the next gap that is flagged, or to the end."""
    place = np.arange(len(stops))
    next_stop = np.minimum.accumulate(np.where(stops, place, place[-1])[::-1])[::-1]
    return np.append(next_stop[1:] - place[:-1], np.nan)
