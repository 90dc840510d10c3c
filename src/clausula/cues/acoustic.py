"""What the default model hears at each gap, between words or between stretches of speech."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.pause import pause_after
from clausula.cues.table import feature_table
from clausula.records.timeline import Timeline
from clausula.runtime.arrays import Floats

PROSODY = (
    *("pitch_word_last", "pitch_word_mean", "pitch_200ms_min", "pitch_200ms_max", "pitch_200ms_last"),
    *("pitch_500ms_mean", "pitch_500ms_range", "pitch_next_first", "pitch_next_max", "pitch_word_last_to_first"),
    *("pitch_200ms_min_to_max", "pitch_500ms_mean_to_mean", "pitch_500ms_max_to_max", "pitch_last_slope"),
    *("pitch_200ms_trend_before", "pitch_500ms_trend_before", "pitch_200ms_trend_after", "pitch_last_in_range"),
    *("energy_200ms_mean", "energy_200ms_max", "energy_500ms_mean", "energy_next_max", "energy_200ms_max_to_max"),
    *("energy_500ms_mean_to_mean", "energy_200ms_trend_before", "energy_500ms_trend_before"),
    *("break_length", "break_silence", "break_rank", "break_passes", "break_over_fold", "break_reset"),
)
_LONG_BREAK = 0.35
_BREAKS_NEARBY = 20


def acoustic_cues(evidence: Evidence) -> dict[str, Floats]:
    """For timed words that have sound."""
    from clausula.signal.voice_change import MEASURES, voice_changes

    assert evidence.sound is not None
    table = feature_table(evidence, ("pitch", "energy", "fold"))
    times = evidence.timeline.filled()
    changes = np.empty((len(times.start), len(MEASURES)))
    middle = np.fmin((times.end + times.following(times.start)) / 2, times.end + 1)
    for number, channel in enumerate(evidence.sound.channels):
        rows = evidence.channels == number
        changes[rows] = voice_changes(channel, middle[rows])
    cues = {name: table[name] for name in PROSODY} | dict(zip(MEASURES, changes.T, strict=True))
    return cues | _rhythm(
        times, np.fmax(table["break_length"], pause_after(evidence.timeline)), cues["voice_shift_phrase"]
    )


def _rhythm(times: Timeline, length: Floats, shift: Floats) -> dict[str, Floats]:
    """Each gap against the long breaks on either side of it: a sentence seldom ends just after another."""
    names = (
        "spoken_before",
        "spoken_after",
        "break_before",
        "break_after",
        "break_over_usual",
        "shift_over_neighbours",
    )
    columns = np.full((len(names), len(length)), np.nan)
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
    return dict(zip(names, columns, strict=True))
