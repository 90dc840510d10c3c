"""Small English words at which recognisers and transcribers disagree about where a sentence ends."""

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.runtime.arrays import Floats

_CLASSES = {
    "okay": ("ok", "okay", "alright", "kay", "k"),
    "answer": ("yes", "yeah", "yep", "yup", "no", "nope", "sure"),
    "filler": ("um", "uh", "er", "ah", "oh", "hmm", "mm", "am"),
    "and": ("and", "an"),
    "linker": ("so", "but", "or", "like", "because"),
}

FEATURES = tuple(
    Feature(f"{prefix}is_{name}", "0 or 1", f"Whether {which} is one of: {', '.join(members)}.")
    for name, members in _CLASSES.items()
    for prefix, which in (("", "the word"), ("next_", "the speaker's next word"))
)


def compute(evidence: Evidence) -> dict[str, Floats]:
    columns: dict[str, Floats] = {}
    for name, members in _CLASSES.items():
        is_member = np.array([form in members for form in evidence.forms], dtype=np.float64)
        columns |= {f"is_{name}": is_member, f"next_is_{name}": evidence.given.following(is_member)}
    return columns
