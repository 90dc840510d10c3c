"""Experiments: fixed models and trained methods side by side on the same trials."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from clausula.cues.registry import feature_columns, feature_names
from clausula.detectors.adaptation import adapted
from clausula.detectors.papers.gaps import LEXICAL, PAPERS_FAMILIES
from clausula.detectors.papers.normalisation import Normalising
from clausula.detectors.papers.training_data import varies
from clausula.detectors.protocol import Detector, Training
from clausula.detectors.registry import trainable
from clausula.evaluation.standings import Outcome
from clausula.learning.folds import cross_validation
from clausula.pipeline.trials import Trial
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Punctuation
from clausula.records.words import UnitKind
from clausula.segmenting.steps import Settings

Results = dict[str, list[Outcome]]


@dataclass(frozen=True)
class Method:
    """A way to train a detector: `training.kind` is replaced by the kind of the units that it learns from."""

    method: str
    name: str
    training: Training = field(default_factory=lambda: Training("sentences"))
    normalise: bool = False

    def fit(self, trials: Sequence[Trial]) -> Detector:
        kinds = {trial.reference.kind or "sentences" for trial in trials}
        if len(kinds) != 1:
            raise ClausulaError("the training data " + ("mixes sentences and acts" if kinds else "has no recordings"))
        method, training = trainable(self.method), replace(self.training, kind=kinds.pop())
        examples = [trial.example() for trial in trials]
        with blame(self.name):
            return Normalising.fit(method, examples, training) if self.normalise else method.fit(examples, training)

    def with_families(self, families: Sequence[str], name: str) -> "Method":
        return replace(self, name=f"{self.name}, {name}", training=replace(self.training, families=tuple(families)))

    def normalised(self) -> "Method":
        return replace(self, name=f"{self.name}, normalised", normalise=True)

    def ablations(self, trials: Sequence[Trial]) -> Iterator["Method"]:
        """The method with each family of features alone, and without it, for the families that the trials have."""
        families = self.training.families or PAPERS_FAMILIES
        present = [family for family in families if family == LEXICAL or _family_varies(family, trials)]
        if len(present) > 1:
            yield from (self.with_families([family], f"only {family}") for family in present)
        if len(present) > 2:
            for family in present:
                yield self.with_families([other for other in present if other != family], f"without {family}")


@dataclass(frozen=True)
class Experiment:
    """`adapt` also scores each system with its prior re-estimated. `by_person` keeps a person's trials together."""

    trials: Sequence[Trial]
    units: UnitKind | None = None
    punctuation: Punctuation | None = None
    threshold: float | None = None
    adapt: bool = False
    by_person: bool = False
    progress: Callable[[str], None] = lambda message: None

    def run(self, detector: Detector, name: str) -> Results:
        settings = Settings(detector, self.units, self.punctuation, self.threshold)
        results = {name: self._outcomes(settings)}
        if self.adapt:
            first = self.trials[0]
            weigh_marks = self.punctuation == "weigh" or (self.punctuation is None and first.by_machine)
            evidences = (trial.evidence for trial in self.trials)
            shifted = adapted(detector, evidences, first.unit_kind(settings), weigh_marks=weigh_marks)
            results[f"{name}, adapted"] = self._outcomes(replace(settings, detector=shifted))
        return results

    def trained_on(self, method: Method, training: Sequence[Trial]) -> Results:
        self.progress(f"training {method.name}")
        return self.run(method.fit(training), method.name)

    def cross_validated(self, method: Method, folds: int, repeats: int = 1) -> Results:
        """The folds depend on the seed alone, so that methods are compared on the same ones."""
        found: dict[str, dict[int, Outcome]] = {}
        places = range(len(self.trials))
        group = (lambda place: self._group(self.trials[place]) or place) if self.by_person else None
        splits = cross_validation(places, folds, repeats, group=group, seed=method.training.seed)
        for number, fold in enumerate(splits, 1):
            self.progress(f"training {method.name} ({number} of {folds * repeats})")
            train, test = ([self.trials[place] for place in side] for side in (fold.train, fold.test))
            for name, outcomes in replace(self, trials=test).run(method.fit(train), method.name).items():
                own = found.setdefault(name, {})
                for place, outcome in zip(fold.test, outcomes, strict=True):
                    own[place] = own[place] + outcome if place in own else outcome
        return {name: [own[place] for place in places] for name, own in found.items()}

    def _group(self, trial: Trial) -> str | None:
        return trial.person if self.by_person else None

    def _outcomes(self, settings: Settings) -> list[Outcome]:
        outcomes = []
        for trial in self.trials:
            name = trial.reference.name or "recording"
            with blame(name):
                gaps = trial.run(settings)
            outcomes.append(Outcome.of(name, gaps, self._group(trial)))
        return outcomes


def _family_varies(family: str, trials: Sequence[Trial]) -> bool:
    """Whether some feature of the family takes two values within a recording."""
    names = feature_names([family])
    return any(varies(column) for trial in trials for column in feature_columns(trial.evidence, names).values())
