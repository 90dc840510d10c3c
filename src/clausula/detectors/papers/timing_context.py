"""Timing around a gap beyond the papers' two words, in forms that one-level trees cannot build for themselves."""

from collections.abc import Mapping

import numpy as np

from clausula.runtime.arrays import Flags, Floats

CONTEXT = "context"
BUILT_FROM = ("pause", "duration", "turn")
_WITHOUT_PAUSE = ("word_duration", "word_lengthening_own", "next_lengthening", "pause_previous", "words_in_turn")
FEATURES = (
    *("pause_next", "words_since_pause", "words_until_pause", "words_until_turn"),
    *("previous_lengthening_own", "next_lengthening_own", "lengthening_change", "next_duration"),
    *(f"{name}_without_pause" for name in _WITHOUT_PAUSE),
)


def compute(columns: Mapping[str, Floats], is_last: Flags) -> dict[str, Floats]:
    """FEATURES, from the columns of the families BUILT_FROM with their rows speaker after speaker."""
    place, pause, lengthening = np.arange(len(is_last)), columns["pause"], columns["word_lengthening_own"]
    untimed = np.where(np.isnan(pause), np.nan, 0)

    def following(values: Floats) -> Floats:
        return np.where(is_last, np.nan, np.roll(values, -1))

    def words_until(stops: Flags) -> Floats:
        next_stop = np.minimum.accumulate(np.where(stops | is_last, place, len(place))[::-1])[::-1]
        return following((next_stop - place + 1).astype(np.float64))

    opening = np.maximum.accumulate(np.where(np.roll((pause > 0) | is_last, 1), place, 0))
    values = (
        following(pause),
        place - opening + 1 + untimed,
        words_until(pause > 0) + untimed,
        words_until(columns["turn"] == 1) + untimed,
        np.where(np.roll(is_last, 1), np.nan, np.roll(lengthening, 1)),
        following(lengthening),
        lengthening - following(lengthening),
        following(columns["word_duration"]),
        *(np.where(pause == 0, columns[name], np.nan) for name in _WITHOUT_PAUSE),
    )
    return dict(zip(FEATURES, values, strict=True))
