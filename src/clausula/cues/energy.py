"""Energy around each gap, against the speaker's usual level."""

import numpy as np

from clausula.cues.contour import ContourKind, read_contours, shared_formulas
from clausula.cues.evidence import Evidence
from clausula.cues.voices import find_voices, frames_of
from clausula.runtime.arrays import Floats

_LEAST_DEVIATION_DB = 1.0

_KIND = ContourKind(
    name="energy",
    level_unit="z",
    reference="the speaker's mean and deviation",
    step_unit="dB",
    paper_names={
        "200ms_max_to_max": "Shriberg 4.4: ENERGY_20_20_WIN_DIFF_HIHI_N",
        "word_last_to_first": "Shriberg 4.4: WRD_ENERGY_DIFF_ENDBEG",
        "slope_change": "Shriberg 4.4: Slope_ENERGY_DIFF",
    },
)
_FORMULAS = tuple(shared_formulas(_KIND))

FEATURES = tuple(feature for feature, _ in _FORMULAS)


def compute(evidence: Evidence) -> dict[str, Floats]:
    from clausula.signal.pitch.stylisation import energy_contour

    assert evidence.sound is not None
    contours = [energy_contour(channel) for channel in evidence.sound.channels]
    mean, deviation = np.full((2, len(evidence.recording.words)), np.nan)
    for voice in evidence.measured(find_voices):
        if len(levels := contours[voice.channel].values[frames_of(voice, evidence, contours)]):
            mean[voice.rows], deviation[voice.rows] = levels.mean(), max(levels.std(), _LEAST_DEVIATION_DB)
    statistics = read_contours(evidence, contours, mean, deviation)
    return {feature.name: formula(statistics) for feature, formula in _FORMULAS}
