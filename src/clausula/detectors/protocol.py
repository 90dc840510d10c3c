"""What every detector takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

from clausula.cues.evidence import Evidence
from clausula.detectors.storage import Stored
from clausula.records.words import UnitKind, Word
from clausula.runtime.arrays import Floats


@dataclass(frozen=True, eq=False)
class Prediction:
    """Probabilities for the gap after each word. What a detector does not predict is None.

    `types` has a column for each of UNIT_TYPES, given that a unit ends there. `comma` is given that none does, and
    `case` has columns for lower case, a capital and all capitals, given that the word opens no sentence. A unit ends
    wherever `boundary` reaches `threshold`. `evidence` names what was used, as in a Segmentation. For audio without
    words, `stretches` of speech stand in for them.
    """

    boundary: Floats
    threshold: float = 0.5
    evidence: tuple[str, ...] = ()
    types: Floats | None = None
    comma: Floats | None = None
    case: Floats | None = None
    stretches: tuple[Word, ...] = ()


class Detector(Protocol):
    @property
    def name(self) -> str:
        """What results and messages call it."""

    @property
    def kinds(self) -> tuple[UnitKind, ...]:
        """The units that it can find, its default first."""

    @property
    def languages(self) -> tuple[str, ...] | None:
        """The codes of the languages whose words it reads, or None if the language makes no difference to it.

        Whether it did read a recording's words shows in `Prediction.evidence`.
        """

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        """It never reads the words' `closes`, and reads their punctuation only if `weigh_marks`."""


@dataclass(frozen=True)
class Wrapper:
    """The base of a detector that changes what another `detector` is given, or what it predicts."""

    detector: Detector

    @property
    def kinds(self) -> tuple[UnitKind, ...]:
        return self.detector.kinds

    @property
    def languages(self) -> tuple[str, ...] | None:
        return self.detector.languages


@dataclass(frozen=True)
class Training:
    """`families` limits the features to those families; `options` are the method's own settings, by name."""

    kind: UnitKind
    families: tuple[str, ...] | None = None
    options: Mapping[str, float | str] = field(default_factory=dict)
    seed: int = 0
    progress: Callable[[str], None] = lambda message: None


class Trainable(Detector, Protocol):
    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> Self:
        """Learn from recordings whose words' `closes` are the answers."""

    def store(self) -> Stored:
        """What `restore` needs."""

    @classmethod
    def restore(cls, stored: Stored, name: str) -> Self:
        """It checks the arrays, since a file may be damaged."""
