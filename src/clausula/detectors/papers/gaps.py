"""Words and features as the papers' detectors read them: speaker after speaker, a row for the gap after each word."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress
from typing import Any

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.gesture import MOTION
from clausula.cues.table import FAMILIES, feature_table
from clausula.detectors.papers import timing_context
from clausula.detectors.papers.timing_context import CONTEXT
from clausula.detectors.protocol import Prediction, Training
from clausula.records.errors import ClausulaError
from clausula.records.words import UNIT_KINDS, UnitKind
from clausula.runtime.arrays import Flags, Floats, Indices

LEXICAL = "lexical"
WORD_GRAMS = ("previous word", "current word", "next word", "current and next words", "three words")
_REPORTED = ("words", "times", "speakers", "audio", "gestures")
SOURCES = (*_REPORTED, "phones", "hands")
FAMILY_OF = {feature.name: name for name, family in FAMILIES.items() for feature in family.features}
FAMILY_OF |= dict.fromkeys(timing_context.FEATURES, CONTEXT) | dict.fromkeys(WORD_GRAMS, LEXICAL)
# The context and the fold are not theirs, and are used only on request.
PAPERS_FAMILIES = (LEXICAL, *(name for name in FAMILIES if name != "fold"))

_SPEAKERS_ALONE = ("speaker_change", "others_words")
_SPEAKERS_AND_TIMES = ("overlap_speakers", "overlap", "until_other_starts")


def features_of(families: Sequence[str] | None) -> list[str]:
    """The names of these families' features; by default, of those that the papers use."""
    known = (LEXICAL, *FAMILIES, CONTEXT)
    for name in families or ():
        if name not in known:
            raise ClausulaError(f"{name!r} is not a family of features; those are {', '.join(known)}")
    return [name for name, family in FAMILY_OF.items() if family in (families or PAPERS_FAMILIES)]


def needs(features: Iterable[str]) -> frozenset[str]:
    """Which of SOURCES these features are measured from."""
    found: set[str] = set()
    for name in features:
        family = FAMILY_OF[name]
        if family == LEXICAL:
            found.add("words")
        elif name in _SPEAKERS_ALONE:
            found.add("speakers")
        else:
            found.add("times")
            if name in _SPEAKERS_AND_TIMES:
                found.add("speakers")
            elif family == "gesture":
                found.add("gestures")
                found.update(["hands"] if name in MOTION else [])
            elif family == "duration" and any(part in name for part in ("vowel", "rhyme", "phone")):
                found.add("phones")
            elif family != CONTEXT and FAMILIES[family].needs_audio:
                found.add("audio")
    return frozenset(found)


def feature_sets(features: Sequence[str], *, fallbacks: bool) -> list[tuple[str, ...]]:
    """All the features and, with `fallbacks`, what is left of them for each poorer kind of input; most first.

    A classifier that has learnt to lean on pauses is lost without them, so each set gets a classifier of its own.
    """
    sets = [
        tuple(name for name in features if needs([name]).isdisjoint(lacking))
        for count in range(len(SOURCES) if fallbacks else 1)
        for lacking in combinations(reversed(SOURCES), count)
    ]
    return sorted(filter(None, dict.fromkeys(sets)), key=len, reverse=True)


@dataclass(frozen=True, eq=False)
class Gaps:
    """`is_last` marks the end of each speaker's words, and `has` says at which gaps each of SOURCES is there."""

    forms: list[str]
    columns: Mapping[str, Floats]
    is_last: Flags
    has: Mapping[str, Flags]

    @classmethod
    def of(cls, evidence: Evidence, features: Iterable[str], *, english_only: bool = False) -> "Gaps":
        order, wanted = stream_order(evidence), set(features)
        is_last = np.zeros(len(order), dtype=bool)
        is_last[np.cumsum([len(stream) for stream in evidence.given.streams]) - 1] = True
        families = {"pause", *(FAMILY_OF[name] for name in wanted)}
        measured = families.union(timing_context.BUILT_FROM if CONTEXT in families else ()) - {LEXICAL, CONTEXT}
        table = {name: column[order] for name, column in feature_table(evidence, measured).items()}
        if CONTEXT in families:
            table |= timing_context.compute(table, is_last)
        columns = {name: column for name, column in table.items() if name in wanted and _is_known(column)}
        has = {
            "words": np.full(len(order), (evidence.language == "en") or not english_only),
            "times": ~np.isnan(table["pause"]),
            "speakers": np.full(len(order), len(evidence.given.streams) > 1),
        }
        for source in SOURCES[len(has) :]:
            known = [~np.isnan(column) for name, column in columns.items() if source in needs([name])]
            has[source] = np.any(known, axis=0) if known else np.zeros(len(order), dtype=bool)
        forms = evidence.forms
        return cls([forms[position] for position in order.tolist()], columns, is_last, has)

    @classmethod
    def joined(cls, parts: Sequence["Gaps"]) -> "Gaps":
        names = [name for name in FAMILY_OF if any(name in part.columns for part in parts)]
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

    def only(self, rows: Flags) -> "Gaps":
        """These rows, with each run of them as a stream of its own."""
        return Gaps(
            list(compress(self.forms, rows.tolist())),
            {name: column[rows] for name, column in self.columns.items()},
            (self.is_last | ~np.append(rows[1:], False))[rows],
            {source: flags[rows] for source, flags in self.has.items()},
        )

    def served_by(self, features: Iterable[str]) -> Flags:
        """The gaps inside a stream that have all that these features need."""
        return np.asarray(np.all([~self.is_last, *(self.has[source] for source in needs(features))], axis=0))

    def shared_out(self, sets: Iterable[Iterable[str]]) -> list[Flags]:
        """For each set of features, the gaps that it serves and no earlier set does."""
        unserved = np.ones(len(self), dtype=bool)
        shares = []
        for features in sets:
            shares.append(unserved & self.served_by(features))
            unserved &= ~shares[-1]
        return shares


@dataclass(frozen=True, eq=False)
class Lesson:
    """Labelled gaps. `features` are those asked for that vary, and `recording` numbers each gap's recording."""

    gaps: Gaps
    is_boundary: Flags
    features: tuple[str, ...]
    recording: Indices
    is_english: bool

    @classmethod
    def of(cls, examples: Sequence[Evidence], training: Training) -> "Lesson":
        wanted = features_of(training.families)
        examples = [example for example in examples if example.recording.words]
        if not examples:
            raise ClausulaError("the training data has no words")
        parts, labels = [], []
        for number, example in enumerate(examples, 1):
            if example.recording.audio is not None and "audio" in needs(wanted):
                training.progress(f"measuring {example.recording.name or 'a recording'} ({number} of {len(examples)})")
            parts.append(Gaps.of(example, wanted))
            labels.append(np.array([bool(word.closes) for word in example.recording.words])[stream_order(example)])
        gaps = Gaps.joined(parts)
        is_boundary = np.concatenate(labels) | gaps.is_last
        inner = is_boundary[~gaps.is_last]
        if not inner.any():
            raise ClausulaError(
                "the training data has no boundaries to learn from: no labelled units or sentence marks"
            )
        if inner.all():
            raise ClausulaError("the training data has a boundary after every word, so there is nothing to tell apart")
        features = tuple(name for name in wanted if name in WORD_GRAMS or _varies(gaps.column(name)[~gaps.is_last]))
        if not features:
            raise ClausulaError(f"the training data has no {' or '.join(training.families or ())} features that vary")
        sizes = [len(part) for part in parts]
        english = sum(size for size, example in zip(sizes, examples, strict=True) if (example.language == "en"))
        return cls(gaps, is_boundary, features, np.repeat(np.arange(len(parts)), sizes), 2 * english > len(gaps))

    def only(self, rows: Flags) -> "Lesson":
        return Lesson(
            self.gaps.only(rows), self.is_boundary[rows], self.features, self.recording[rows], self.is_english
        )

    @property
    def prior(self) -> float:
        """The smoothed share of boundaries among the gaps inside streams."""
        inner = self.is_boundary[~self.gaps.is_last]
        return float((inner.sum() + 0.5) / (len(inner) + 1))


@dataclass(frozen=True)
class Scope:
    """What a model finds, how often, whether it knows English words alone, and at what probability a unit ends."""

    kind: UnitKind
    prior: float
    english_only: bool
    threshold: float = 0.5

    def __post_init__(self) -> None:
        if self.kind not in UNIT_KINDS or not (0 < self.prior < 1 and 0 < self.threshold < 1):
            raise ValueError("no such kind of unit, or a figure that is no probability")

    def predict(
        self,
        evidence: Evidence,
        features: Collection[str],
        posteriors: Callable[[Gaps], tuple[Floats, frozenset[str]]],
    ) -> Prediction:
        """`posteriors` gives a probability for each gap, and the SOURCES that it used."""
        if not evidence.recording.words:
            raise ClausulaError("this model needs words; for audio alone use the default model or the fold")
        gaps = Gaps.of(evidence, features, english_only=self.english_only)
        found, used = posteriors(gaps)
        boundary = np.empty(len(gaps))
        boundary[stream_order(evidence)] = np.where(gaps.is_last, 1.0, found)
        return Prediction(boundary, self.threshold, tuple(source for source in _REPORTED if source in used))


def stream_order(evidence: Evidence) -> Indices:
    return np.concatenate(evidence.given.streams)


def known_features(names: Iterable[Any]) -> tuple[str, ...]:
    """The features that a stored model names."""
    for name in names:
        if name not in FAMILY_OF:
            raise ClausulaError(f"the model reads the feature {name!r}, which this version of Clausula does not have")
    return tuple(names)


def _is_known(column: Floats) -> bool:
    return not np.isnan(column).all()


def _varies(column: Floats) -> bool:
    return _is_known(column) and bool(np.nanmin(column) < np.nanmax(column))
