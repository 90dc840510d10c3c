"""Chen et al.'s hidden Markov model: a hidden-event language model, with prosody and gesture trees as observations."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.detectors.papers.arpa import read_arpa
from clausula.detectors.papers.gaps import LEXICAL, Gaps, Lesson, Scope, feature_sets, needs
from clausula.detectors.papers.settings import HmmSettings, Weights, with_options
from clausula.detectors.papers.tree_model import TreeModel
from clausula.detectors.protocol import Prediction, Training
from clausula.detectors.registry import load_model
from clausula.detectors.storage import Stored
from clausula.learning.forward_backward import boundary_posteriors
from clausula.learning.kneser_ney import estimate
from clausula.learning.ngrams import NGramModel
from clausula.learning.odds import logit, sigmoid
from clausula.records.errors import ClausulaError
from clausula.records.words import UnitKind
from clausula.runtime.arrays import Flags, Floats

_PARTS = ("prosody", "audio", "gesture")


@dataclass(frozen=True, eq=False)
class HiddenEventModel:
    """Each part holds tree models for richer and poorer input, and a gap gets the first whose needs it meets.

    `audio` is prosody that was learnt from another corpus, and is taken as an observation of its own.
    """

    scope: Scope
    language_model: NGramModel | None
    prosody: tuple[TreeModel, ...] = ()
    audio: tuple[TreeModel, ...] = ()
    gesture: tuple[TreeModel, ...] = ()
    weights: Weights = field(default_factory=Weights)
    name: str = "hmm"

    @property
    def kinds(self) -> tuple[UnitKind, ...]:
        return (self.scope.kind,)

    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> "HiddenEventModel":
        settings = with_options(HmmSettings(), training.options, "hmm")
        given = given_language_model(settings, training)
        return cls.learn(Lesson.of(examples, training), settings, training, given)

    @classmethod
    def learn(
        cls, lesson: Lesson, settings: HmmSettings, training: Training, language_model: NGramModel | None = None
    ) -> "HiddenEventModel":
        """A `language_model` that is given is not learnt."""
        gaps = lesson.gaps
        if language_model is None and "words" in needs(lesson.features):
            training.progress(f"counting {settings.order}-grams")
            language_model = estimate(
                gaps.forms, lesson.is_boundary, gaps.is_last, order=settings.order, cutoff=settings.cutoff
            )
        prosody, gesture = _tree_models(lesson, settings, training)
        weights = Weights(*(getattr(settings, entry.name) for entry in fields(Weights)))
        return cls(Scope(training.kind, lesson.prior, lesson.is_english), language_model, prosody, (), gesture, weights)

    def extended(self, examples: Sequence[Evidence], training: Training) -> "HiddenEventModel":
        """This model with trees for `training.families` that learn from another corpus."""
        settings = replace(with_options(HmmSettings(), training.options, "hmm"), fallbacks=False)
        audio, gesture = _tree_models(Lesson.of(examples, training), settings, training)
        return replace(self, audio=audio or self.audio, gesture=gesture or self.gesture)

    def weighted(self, /, **weights: float | str) -> "HiddenEventModel":
        """This model with other `Weights`. lmw=0 leaves prosody alone, and mapw=0 the language model alone."""
        return replace(self, weights=with_options(self.weights, weights, "a trained hmm"))

    @property
    def features(self) -> set[str]:
        parts = self.prosody + self.audio + self.gesture if self.weights.mapw else ()
        return {name for model in parts for name in model.features}

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        return self.scope.predict(evidence, self.features, self.posteriors)

    def posteriors(self, gaps: Gaps) -> tuple[Floats, frozenset[str]]:
        """P(boundary | words, prosody, gesture) at each gap, and which sources it rests on."""
        observed, used = self._observations(gaps) if self.weights.mapw else (np.zeros(len(gaps)), frozenset())
        observed *= self.weights.mapw
        if self.language_model is None or not self.weights.lmw or not gaps.has["words"].any():
            return np.where(gaps.is_last, 1.0, sigmoid(logit(self.scope.prior) + observed)), used
        scores = self.language_model.lattice(gaps.forms, gaps.is_last)
        scores *= self.weights.lmw
        scores[:, :, 1] += observed[:, None]
        return boundary_posteriors(scores, gaps.is_last), used | {"words"}

    def _observations(self, gaps: Gaps) -> tuple[Floats, frozenset[str]]:
        """The log-likelihood ratio of all that is observed at each gap."""
        weights, prior = self.weights, logit(self.scope.prior)
        ratio, has_prosody, used = _log_ratio(self.prosody, gaps)
        if weights.audio_weight:
            heard, is_heard, sources = _log_ratio(self.audio, gaps)
            ratio, has_prosody, used = ratio + weights.audio_weight * heard, has_prosody | is_heard, used | sources
        if weights.gesture_share and self.gesture:
            # Equation 1, between posteriors that have been brought to the same prior.
            seen, is_seen, sources = _log_ratio(self.gesture, gaps)
            share = np.where(has_prosody, weights.gesture_share, 1.0)
            mixed = (1 - share) * sigmoid(prior + ratio) + share * sigmoid(prior + seen)
            ratio, used = np.where(is_seen, logit(mixed) - prior, ratio), used | sources
        return ratio, used

    def store(self) -> Stored:
        settings: dict[str, Any] = {"scope": asdict(self.scope), "weights": asdict(self.weights), "ngrams": None}
        arrays: dict[str, np.ndarray] = {}
        if self.language_model is not None:
            settings["ngrams"] = {"vocabulary": self.language_model.vocabulary, "order": self.language_model.order}
            arrays |= self.language_model.to_arrays()
        for part in _PARTS:
            settings[part] = [model.to_json() for model in getattr(self, part)]
            for number, model in enumerate(getattr(self, part)):
                arrays |= model.forest.to_arrays(f"{part}{number}")
        return Stored("hmm", settings, arrays)

    @classmethod
    def restore(cls, stored: Stored, name: str) -> "HiddenEventModel":
        settings, arrays = stored.settings, stored.arrays
        language_model = settings["ngrams"] and NGramModel.from_arrays(arrays, **settings["ngrams"])
        prosody, audio, gesture = (
            tuple(TreeModel.restore(model, arrays, f"{part}{number}") for number, model in enumerate(settings[part]))
            for part in _PARTS
        )
        weights = with_options(Weights(), settings["weights"], "the model")
        return cls(Scope(**settings["scope"]), language_model or None, prosody, audio, gesture, weights, name)


def load_hmm(name: str) -> HiddenEventModel:
    """A shipped or stored model, which must be of this method."""
    model = load_model(name)
    if not isinstance(model, HiddenEventModel):
        raise ClausulaError(f"{name}: is not an hmm model")
    return model


def given_language_model(settings: HmmSettings, training: Training) -> NGramModel | None:
    if not settings.arpa:
        return None
    if training.families is not None and LEXICAL not in training.families:
        raise ClausulaError("a language model is given, but the families leave out lexical")
    training.progress(f"reading {settings.arpa}")
    return read_arpa(Path(settings.arpa))


def _tree_models(
    lesson: Lesson, settings: HmmSettings, training: Training
) -> tuple[tuple[TreeModel, ...], tuple[TreeModel, ...]]:
    """The prosody models and the gesture model."""

    def grown(names: Sequence[str]) -> tuple[TreeModel, ...]:
        models = []
        for features in feature_sets(names, fallbacks=settings.fallbacks):
            trees = "a tree" if settings.trees == 1 else f"{settings.trees} trees"
            training.progress(f"growing {trees} on {', '.join(sorted(needs(features)))}")
            models.append(TreeModel.fit(lesson, features, settings, training.seed))
        return tuple(filter(None, models))

    prosody = [name for name in lesson.features if needs([name]).isdisjoint({"words", "gestures"})]
    gesture = [name for name in lesson.features if "gestures" in needs([name])]
    return grown(prosody), grown(gesture)


def _log_ratio(models: Sequence[TreeModel], gaps: Gaps) -> tuple[Floats, Flags, frozenset[str]]:
    """The ratio at each gap, whether any of the models gave it, and the sources that they used."""
    ratio, is_served = np.zeros(len(gaps)), np.zeros(len(gaps), dtype=bool)
    used: frozenset[str] = frozenset()
    for model, rows in zip(models, gaps.shared_out(model.features for model in models), strict=True):
        if rows.any():
            ratio[rows], is_served[rows] = model.log_ratio(gaps, rows), True
            used |= needs(model.features)
    return ratio, is_served, used
