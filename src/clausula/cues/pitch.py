"""Pitch around each gap, against the speaker's register."""

from collections.abc import Iterator

import numpy as np

from clausula.cues.contour import (
    REGIONS,
    STATISTICS,
    ContourKind,
    Formula,
    GapStatistics,
    read_contours,
    shared_formulas,
)
from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.cues.voices import find_voices, frames_of, pitch_contours
from clausula.runtime.arrays import Floats
from clausula.signal.pitch.register import fit_register

_KIND = ContourKind(
    name="pitch",
    level_unit="log ratio",
    reference="the speaker's baseline",
    step_unit="log ratio",
    paper_names={
        "word_last": "Shriberg 4.3: F0K_LR_LAST_KBASELN",
        "word_last_to_first": "Shriberg 4.3: WRD_F0K_DIFF_ENDBEG",
        "word_min_to_min": "Shriberg 4.3: F0K_WRD_DIFF_LOLO_N",
        "200ms_min_to_min": "Shriberg 4.3: F0K_20_20_WIN_DIFF_LOLO_N",
    },
)


def _in_hertz(region: str, statistic: str) -> Iterator[Formula]:
    def hertz(statistics: GapStatistics) -> Floats:
        return np.exp(statistics.value(region, statistic))

    name, what = f"pitch_{region}_{statistic}", f"{STATISTICS[statistic]} pitch in {REGIONS[region].before}"
    if region == "word":
        yield Feature(f"{name}_hz", "Hz", f"{what}.", "Shriberg 2.3.1: pitch in the word"), hertz
    if statistic != "first":
        paper_name = "Shriberg 4.3: F0K_DIFF_LAST_KBASELN" if name == "pitch_word_last" else "Chen 4.2: range"
        feature = Feature(f"{name}_above", "Hz", f"{what}, less the speaker's baseline.", paper_name)
        yield feature, lambda statistics: hertz(statistics) - np.exp(statistics.origin)


_FORMULAS = (
    *shared_formulas(_KIND),
    *(formula for region in REGIONS for statistic in STATISTICS for formula in _in_hertz(region, statistic)),
)

FEATURES = (
    *(feature for feature, _ in _FORMULAS),
    Feature(
        "pitch_last_in_range",
        "ratio",
        "Where the word's last log pitch lies from the baseline (0) to the top line (1).",
        "Chen 4.2: range",
    ),
    Feature(
        "pitch_step_in_range",
        "ratio",
        "`pitch_word_last_to_first` over the log ratio of the top line to the baseline.",
        "Chen 4.2: movement",
    ),
    Feature("pitch_baseline", "Hz", "Half an octave under the speaker's middle mode.", "Shriberg 2.3.1: baseline"),
    Feature("pitch_topline", "Hz", "Two standard deviations of log pitch over that mode.", "Chen 4.2: top line"),
    Feature("pitch_range", "Hz", "The top line less the baseline.", "Chen 4.2: pitch range"),
)


def compute(evidence: Evidence) -> dict[str, Floats]:
    assert evidence.sound is not None
    contours = evidence.measured(pitch_contours)
    baseline, topline = np.empty((2, len(evidence.recording.words)))
    for voice in evidence.measured(find_voices):
        hertz = evidence.sound.channels[voice.channel].pitch.values[frames_of(voice, evidence, contours)]
        register = fit_register(np.log(hertz, dtype=np.float64))
        baseline[voice.rows], topline[voice.rows] = register.baseline, register.topline
    statistics = read_contours(evidence, contours, baseline, np.ones(len(baseline)))
    return {feature.name: formula(statistics) for feature, formula in _FORMULAS} | {
        "pitch_last_in_range": statistics.level("word", "last") / (topline - baseline),
        "pitch_step_in_range": statistics.step("word", "last", "first") / (topline - baseline),
        "pitch_baseline": np.exp(baseline),
        "pitch_topline": np.exp(topline),
        "pitch_range": np.exp(topline) - np.exp(baseline),
    }
