"""Shriberg et al.'s five word n-grams (section 2.3.2), within one speaker's words."""

import numpy as np
from numpy.typing import NDArray

from clausula.cues.evidence import Evidence
from clausula.cues.feature import TEXT, Feature

EDGE = "<EDGE>"
"""Stands before a speaker's first word and after the last."""

FEATURES = (
    Feature("previous word", TEXT, "The speaker's word before this one."),
    Feature("current word", TEXT, "The word before the gap, without case or marks."),
    Feature("next word", TEXT, "The speaker's word after the gap."),
    Feature("current and next words", TEXT, "The two words around the gap."),
    Feature("three words", TEXT, "The previous, current and next words."),
)


def compute(evidence: Evidence) -> dict[str, NDArray[np.object_]]:
    current = np.array(evidence.forms, dtype=object)
    previous, following = np.full((2, len(current)), EDGE, dtype=object)
    for stream in evidence.given.streams:
        previous[stream[1:]], following[stream[:-1]] = current[stream[:-1]], current[stream[1:]]
    pairs = current + " " + following
    columns = (previous, current, following, pairs, previous + " " + pairs)
    return {feature.name: column for feature, column in zip(FEATURES, columns, strict=True)}
