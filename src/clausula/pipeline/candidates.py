"""Which models and methods are scored on labelled speech, and what the methods learn from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike

from clausula.detectors.protocol import Detector, Training
from clausula.detectors.registry import load_model
from clausula.evaluation.chance import boundary_rate
from clausula.pipeline.arguments import refuse
from clausula.pipeline.experiments import Experiment, Method, Results
from clausula.pipeline.labelled_speech import LabelledSpeech
from clausula.pipeline.model import Model
from clausula.pipeline.trials import Trial, detector_named
from clausula.segmenting.sources import FilePath

_BEST_PAUSE = "pause"


@dataclass(frozen=True)
class Methods:
    """Methods to train and score: by cross-validation if `folds` is set, or else on `speech` or the train split."""

    names: Sequence[str]
    training: Training
    speech: LabelledSpeech | None = None
    folds: int | None = None
    repeats: int = 1
    ablate: bool = False
    normalise: bool = False

    def run(
        self, experiment: Experiment, scored: LabelledSpeech, split: str, taken: Iterable[str]
    ) -> tuple[Results, float | None]:
        """The results, and the rate of boundaries in the training data if there is one set of it."""
        trials = self._training_trials(scored, split) if self.names and not self.folds else []
        results: Results = {}
        for method in list(self._variants(experiment.trials, set(taken))):
            if self.folds:
                results |= experiment.cross_validated(method, self.folds, self.repeats)
            else:
                results |= experiment.trained_on(method, trials)
        return results, boundary_rate(trial.reference for trial in trials) or None

    def _training_trials(self, scored: LabelledSpeech, split: str) -> list[Trial]:
        if self.speech is not None and self.speech.source != scored.source:
            return replace(self.speech, words=None).trials("train" if self.speech.has_split("train") else "all")
        is_circular = split in ("train", "all") or not scored.has_split("train")
        refuse((is_circular, "the method would be scored on what it learnt from; give {folds}, or another {train}"))
        return scored.trials("train")

    def _variants(self, trials: Sequence[Trial], taken: set[str]) -> Iterator[Method]:
        for name in dict.fromkeys(self.names):
            method = Method(name, f"{name} (trained)" if name in taken else name, self.training)
            yield method
            if self.normalise:
                yield method.normalised()
            if self.ablate:
                yield from method.ablations(trials)


def named_detectors(models: Iterable[FilePath | Model]) -> dict[str, Detector | None]:
    """Each model under a name of its own. The best pause threshold is None, since it needs the speech first."""
    named: dict[str, Detector | None] = {}
    for model in dict.fromkeys(models):
        name = stem = str(model) if isinstance(model, str | PathLike) else model.name
        number = 1
        while name in named:
            name = f"{stem} {(number := number + 1)}"
        if isinstance(model, str):
            named[name] = None if model == _BEST_PAUSE else detector_named(model, list)
        else:
            named[name] = load_model(model)
    return named


def run_detectors(
    detectors: dict[str, Detector | None], experiment: Experiment, scored: LabelledSpeech, split: str
) -> Results:
    results: Results = {}
    for name, detector in detectors.items():
        if detector is None:
            tuning = experiment.trials if split == "dev" else scored.tuning_trials()
            if not tuning:
                experiment.progress(
                    "there is no dev split, so the pause threshold is the best on the very recordings that are scored"
                )
            detector = detector_named(_BEST_PAUSE, list(tuning or experiment.trials).copy)
            name = detector.name
        results |= experiment.run(detector, name)
    return results
