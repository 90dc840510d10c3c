"""How much the voice differs across each gap, which shows a change of speaker where the input names none."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.runtime.arrays import Floats

_SPANS = {str(reach): f"{reach} voiced spectra" for reach in (5, 15, 40)} | {"phrase": "the phrase"}
_SHIFTS = {"voice_shift": "The step in what tells the voices apart", "timbre_shift": "The step in timbre"}

FEATURES = (
    *(
        Feature(f"{shift}_{name}", "ratio", f"{what}, over {span} on either side of the gap.")
        for name, span in _SPANS.items()
        for shift, what in _SHIFTS.items()
    ),
    Feature("voices_apart", "ratio", "How clearly the nearby speech holds several voices; near 1 for a single one."),
)


def compute(evidence: Evidence) -> dict[str, Floats]:
    from clausula.signal.voice_change import MEASURES, voice_changes

    assert evidence.sound is not None
    times = evidence.timeline.filled()
    changes = np.empty((len(times.start), len(MEASURES)))
    middle = np.fmin((times.end + times.following(times.start)) / 2, times.end + 1)
    for number, channel in enumerate(evidence.sound.channels):
        rows = evidence.channels == number
        changes[rows] = voice_changes(channel, middle[rows])
    return dict(zip(MEASURES, changes.T, strict=True))
