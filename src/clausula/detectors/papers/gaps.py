"""Words and features as the papers' detectors read them: speaker after speaker, a row for the gap after each word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress
from typing import Any

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import TEXT, Source
from clausula.cues.registry import FEATURES, feature_columns, feature_names, needs
from clausula.cues.table import FAMILIES
from clausula.records.errors import ClausulaError
from clausula.runtime.arrays import Flags, Floats, Indices

LEXICAL = "lexical"
TRAINABLE_FAMILIES = (LEXICAL, *FAMILIES, "context")
PAPERS_FAMILIES = tuple(name for name in TRAINABLE_FAMILIES if name not in ("fold", "context"))
"""What the papers themselves use, and so the default."""
SOURCES: tuple[Source, ...] = ("words", "times", "speakers", "audio", "gestures", "phones", "hands")
_TRAINABLE = frozenset(feature_names(TRAINABLE_FAMILIES))


def features_of(families: Sequence[str] | None) -> list[str]:
    """The names of these families' features; by default, of those that the papers use."""
    return feature_names(families or PAPERS_FAMILIES, among=TRAINABLE_FAMILIES)


def is_text(feature: str) -> bool:
    return FEATURES[feature].unit == TEXT


def feature_sets(features: Sequence[str], *, fallbacks: bool) -> list[tuple[str, ...]]:
    """All the features and, with `fallbacks`, those that remain when some of SOURCES are missing; largest set first.

    A classifier that has learnt to lean on pauses is lost without them, so each set gets a classifier of its own.
    """
    sets = [
        tuple(name for name in features if needs([name]).isdisjoint(lacking))
        for count in range(len(SOURCES) if fallbacks else 1)
        for lacking in combinations(reversed(SOURCES), count)
    ]
    return sorted(filter(None, dict.fromkeys(sets)), key=len, reverse=True)


@dataclass(frozen=True, eq=False)
class GapTable:
    """`is_last` marks the end of each speaker's words, and `has` says at which gaps each of SOURCES is there."""

    forms: list[str]
    columns: Mapping[str, np.ndarray]
    is_last: Flags
    has: Mapping[Source, Flags]

    @classmethod
    def of(cls, evidence: Evidence, features: Iterable[str], readable: Flags | None = None) -> "GapTable":
        """`readable` flags the words that the model can read, in the recording's order. By default it reads all."""
        order = stream_order(evidence)
        is_last = np.zeros(len(order), dtype=bool)
        is_last[np.cumsum([len(stream) for stream in evidence.given.streams]) - 1] = True
        table = feature_columns(evidence, features)
        columns = {name: own[order] for name, own in table.items() if is_text(name) or not np.isnan(own).all()}
        has: dict[Source, Flags] = {
            "words": np.ones(len(order), dtype=bool) if readable is None else readable[order],
            "times": ~np.isnan(feature_columns(evidence, ["pause"])["pause"][order]),
            "speakers": np.full(len(order), len(evidence.given.streams) > 1),
        }
        for source in SOURCES[len(has) :]:
            known = [~np.isnan(column) for name, column in columns.items() if source in needs([name])]
            has[source] = np.any(known, axis=0) if known else np.zeros(len(order), dtype=bool)
        forms = evidence.forms
        return cls([forms[position] for position in order.tolist()], columns, is_last, has)

    @classmethod
    def joined(cls, parts: Sequence["GapTable"]) -> "GapTable":
        names = dict.fromkeys(name for part in parts for name in part.columns)
        return cls(
            [form for part in parts for form in part.forms],
            {name: np.concatenate([part.column(name) for part in parts]) for name in names},
            np.concatenate([part.is_last for part in parts]),
            {source: np.concatenate([part.has[source] for part in parts]) for source in SOURCES},
        )

    def __len__(self) -> int:
        return len(self.forms)

    def column(self, name: str) -> Floats:
        return self.columns[name] if name in self.columns else np.full(len(self), np.nan)

    def only(self, rows: Flags) -> "GapTable":
        """These rows, with each run of them as a stream of its own."""
        return GapTable(
            list(compress(self.forms, rows.tolist())),
            {name: column[rows] for name, column in self.columns.items()},
            (self.is_last | ~np.append(rows[1:], False))[rows],
            {source: flags[rows] for source, flags in self.has.items()},
        )

    def rows_with(self, features: Iterable[str]) -> Flags:
        """The gaps, other than each speaker's last, that have all the input that these features need."""
        return np.asarray(np.all([~self.is_last, *(self.has[source] for source in needs(features))], axis=0))

    def rows_for_each(self, sets: Iterable[Iterable[str]]) -> list[Flags]:
        """The gaps of each set of features, where a gap goes to the first set whose input it has."""
        is_free = np.ones(len(self), dtype=bool)
        rows = []
        for features in sets:
            rows.append(is_free & self.rows_with(features))
            is_free &= ~rows[-1]
        return rows


def stream_order(evidence: Evidence) -> Indices:
    """The words' positions, speaker after speaker."""
    return np.concatenate(evidence.given.streams)


def known_features(names: Iterable[Any]) -> tuple[str, ...]:
    """The features that a stored model names. It is refused if this version lacks one."""
    for name in names:
        if name not in _TRAINABLE:
            raise ClausulaError(f"the model reads the feature {name!r}, which this version of Clausula does not have")
    return tuple(names)
