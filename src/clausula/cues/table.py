"""The table that `clausula features` writes: a column a feature, a row for the gap after each word."""

from collections.abc import Iterable, Mapping

from clausula.cues.evidence import Evidence
from clausula.cues.registry import REGISTRY, Family, feature_columns, feature_names
from clausula.runtime.arrays import Floats

FAMILIES: Mapping[str, Family] = {
    name: REGISTRY[name] for name in ("pause", "duration", "pitch", "energy", "turn", "speaker", "fold", "gesture")
}


def feature_table(evidence: Evidence, families: Iterable[str] | None = None) -> dict[str, Floats]:
    """Read-only columns for these FAMILIES, or all, with rows in the order of the words and NaN where undefined."""
    return feature_columns(evidence, feature_names(FAMILIES if families is None else families, FAMILIES))
