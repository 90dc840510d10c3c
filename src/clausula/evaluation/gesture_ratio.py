"""How often units end around gestures (Chen et al. 2006, Table 4 and section 4.3)."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from clausula.cues import gesture
from clausula.cues.evidence import Evidence
from clausula.cues.registry import feature_columns
from clausula.records.units import labelled_spans
from clausula.runtime.arrays import Flags, Floats

ALL_WORDS, BETWEEN = "all_words", "gesture_between"


class Ratio(NamedTuple):
    boundaries: int
    words: int

    @property
    def percent(self) -> float | None:
        return 100 * self.boundaries / self.words if self.words else None


def gesture_ratios(examples: Iterable[Evidence], posteriors: Sequence[Floats] | None = None) -> dict[str, Ratio]:
    """The boundaries among ALL_WORDS whose speaker is in view, and among those with each of the gesture INDICATORS.

    Given a speech model's posteriors for each example, BETWEEN holds the likeliest word between each two gestures.
    """
    totals = dict.fromkeys((ALL_WORDS, *gesture.INDICATORS), Ratio(0, 0))
    for number, evidence in enumerate(examples):
        is_boundary = np.zeros(len(evidence.recording.words), dtype=bool)
        is_boundary[[span[-1] for span in labelled_spans(evidence.recording.words)]] = True
        ratios = ratios_in(feature_columns(evidence, gesture.INDICATORS).__getitem__, is_boundary)
        if posteriors is not None:
            ratios[BETWEEN] = _ratio(gesture.likeliest_between_gestures(evidence, posteriors[number]), is_boundary)
        for name, ratio in ratios.items():
            boundaries, words = totals.get(name, (0, 0))
            totals[name] = Ratio(boundaries + ratio.boundaries, words + ratio.words)
    return totals


def ratios_in(column: Callable[[str], Floats], is_boundary: Flags) -> dict[str, Ratio]:
    """The same ratios from the columns of a feature table."""
    in_view = {ALL_WORDS: _ratio(~np.isnan(column("gesture_inside")), is_boundary)}
    return in_view | {name: _ratio(column(name) == 1, is_boundary) for name in gesture.INDICATORS}


def _ratio(rows: Flags, is_boundary: Flags) -> Ratio:
    return Ratio(int(is_boundary[rows].sum()), int(rows.sum()))
