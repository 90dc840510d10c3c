"""What the input says of each speaker."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.runtime.arrays import Floats

_IS_FEMALE = dict.fromkeys(("f", "female", "w", "woman"), 1.0) | dict.fromkeys(("m", "male", "man"), 0.0)

FEATURES = (
    Feature(
        "is_female",
        "0 or 1",
        "1 where the input calls the speaker f, female, w or woman, and 0 for m, male or man. It is never guessed.",
        "Chen 4.2: gender",
    ),
)


def compute(evidence: Evidence) -> dict[str, Floats]:
    recording = evidence.recording
    codes = {speaker: _IS_FEMALE.get(gender.strip().lower(), np.nan) for speaker, gender in recording.genders.items()}
    return {"is_female": np.array([codes.get(word.speaker, np.nan) for word in recording.words])}
