"""The table of features: a column a feature, a row for the gap after each word."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from clausula.cues import duration, energy, fold, gesture, pause, pitch, speaker, turn
from clausula.cues.evidence import Evidence
from clausula.cues.feature import Feature
from clausula.cues.voices import kept_on_evidence
from clausula.records.errors import ClausulaError
from clausula.runtime.arrays import Floats


@dataclass(frozen=True)
class Family:
    """`compute` is called only if there are words and, if it `needs_audio`, only if they are timed and have sound."""

    features: tuple[Feature, ...]
    compute: Callable[[Evidence], dict[str, Floats]]
    needs_audio: bool = False


FAMILIES: Mapping[str, Family] = {
    "pause": Family(pause.FEATURES, pause.compute),
    "duration": Family(duration.FEATURES, duration.compute),
    "pitch": Family(pitch.FEATURES, pitch.compute, needs_audio=True),
    "energy": Family(energy.FEATURES, energy.compute, needs_audio=True),
    "turn": Family(turn.FEATURES, turn.compute),
    "speaker": Family(speaker.FEATURES, speaker.compute),
    "fold": Family(fold.FEATURES, fold.compute, needs_audio=True),
    "gesture": Family(gesture.FEATURES, gesture.compute),
}


def feature_table(evidence: Evidence, families: Iterable[str] | None = None) -> dict[str, Floats]:
    """Read-only columns in the order of FAMILIES, with rows in the order of the words and NaN where undefined.

    Each family is computed once for an Evidence, and kept on it.
    """
    wanted = tuple(FAMILIES if families is None else families)
    for name in wanted:
        if name not in FAMILIES:
            raise ClausulaError(f"{name!r} is not a family of features; those are {', '.join(FAMILIES)}")
    known = known_families(evidence)
    table: dict[str, Floats] = {}
    for name, family in FAMILIES.items():
        if name in wanted:
            if name not in known:
                known[name] = _columns(family, evidence)
            table |= known[name]
    return table


@kept_on_evidence
def known_families(evidence: Evidence) -> dict[str, dict[str, Floats]]:
    return {}


def _columns(family: Family, evidence: Evidence) -> dict[str, Floats]:
    count = len(evidence.recording.words)
    if count and (not family.needs_audio or (evidence.given.is_timed and evidence.sound is not None)):
        computed = family.compute(evidence)
        columns = {feature.name: np.asarray(computed[feature.name], np.float64) for feature in family.features}
    else:
        columns = dict.fromkeys((feature.name for feature in family.features), np.full(count, np.nan))
    for column in columns.values():
        column.flags.writeable = False
    return columns
