"""Chen et al.'s hidden Markov model: a hidden-event language model, with prosody and gesture trees as observations."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.feature import Source
from clausula.cues.registry import needs
from clausula.detectors.papers.arpa import read_arpa, vocabulary_spellings
from clausula.detectors.papers.gaps import LEXICAL, GapTable, feature_sets
from clausula.detectors.papers.model import ModelInfo, Posteriors, TrainedModel
from clausula.detectors.papers.settings import HmmSettings, Weights, with_options
from clausula.detectors.papers.training_data import TrainingData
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
class HiddenEventModel(TrainedModel):
    """A language model, and trees that observe prosody and gesture at each gap.

    `prosody` and `gesture` hold a tree model for each kind of input, those with most features first. A gap is scored
    by the first whose input it has. `audio` is prosody learnt from another corpus, and counts as a further observation.
    """

    language_model: NGramModel | None
    prosody: tuple[TreeModel, ...] = ()
    audio: tuple[TreeModel, ...] = ()
    gesture: tuple[TreeModel, ...] = ()
    weights: Weights = field(default_factory=Weights)
    name: str = "hmm"

    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> "HiddenEventModel":
        settings = with_options(HmmSettings(), training.options, "hmm")
        given = given_language_model(settings, training)
        return cls.learn(TrainingData.of(examples, training), settings, training, given)

    @classmethod
    def learn(
        cls, data: TrainingData, settings: HmmSettings, training: Training, language_model: NGramModel | None = None
    ) -> "HiddenEventModel":
        """Fit the trees and, unless one is given, the `language_model`."""
        gaps = data.gaps
        if language_model is None and "words" in needs(data.features):
            training.progress(f"counting {settings.order}-grams")
            language_model = estimate(
                gaps.forms, data.is_boundary, gaps.is_last, order=settings.order, cutoff=settings.cutoff
            )
        prosody, gesture = _tree_models(data, settings, training)
        weights = Weights(*(getattr(settings, entry.name) for entry in fields(Weights)))
        return cls(ModelInfo(training.kind, data.prior, data.languages), language_model, prosody, (), gesture, weights)

    def extended(self, examples: Sequence[Evidence], training: Training) -> "HiddenEventModel":
        """This model with trees for `training.families` that learn from another corpus."""
        settings = replace(with_options(HmmSettings(), training.options, "hmm"), fallbacks=False)
        audio, gesture = _tree_models(TrainingData.of(examples, training), settings, training)
        return replace(self, audio=audio or self.audio, gesture=gesture or self.gesture)

    def weighted(self, /, **weights: float | str) -> "HiddenEventModel":
        """This model with other `Weights`. lmw=0 leaves prosody alone, and mapw=0 the language model alone."""
        return replace(self, weights=with_options(self.weights, weights, "a trained hmm"))

    @property
    def features(self) -> set[str]:
        parts = self.prosody + self.audio + self.gesture if self.weights.mapw else ()
        return {name for model in parts for name in model.features}

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        return self._prediction(evidence, self.features, self.posteriors)

    def posteriors(self, gaps: GapTable) -> Posteriors:
        """P(boundary | words, prosody, gesture) at each gap, and which sources it rests on."""
        observed, used = self._observations(gaps) if self.weights.mapw else (np.zeros(len(gaps)), frozenset())
        observed *= self.weights.mapw
        if self.language_model is None or not self.weights.lmw or not gaps.has["words"].any():
            return np.where(gaps.is_last, 1.0, sigmoid(logit(self.prior) + observed)), used
        spellings = vocabulary_spellings(self.language_model)
        scores = self.language_model.lattice((spellings.get(form, form) for form in gaps.forms), gaps.is_last)
        scores *= self.weights.lmw
        # After a word in another language, the prior stands in for the language model.
        scores[~gaps.has["words"]] = 0, logit(self.prior)
        scores[:, :, 1] += observed[:, None]
        return boundary_posteriors(scores, gaps.is_last), used | {"words"}

    def _observations(self, gaps: GapTable) -> Posteriors:
        """The log-likelihood ratio of all that is observed at each gap."""
        weights, prior = self.weights, logit(self.prior)
        ratio, has_prosody, used = _log_ratio(self.prosody, gaps)
        if weights.audio_weight:
            of_audio, has_audio, sources = _log_ratio(self.audio, gaps)
            ratio, has_prosody, used = ratio + weights.audio_weight * of_audio, has_prosody | has_audio, used | sources
        if weights.gesture_share and self.gesture:
            # Equation 1, between posteriors that have been brought to the same prior.
            of_gesture, has_gesture, sources = _log_ratio(self.gesture, gaps)
            share = np.where(has_prosody, weights.gesture_share, 1.0)
            mixed = (1 - share) * sigmoid(prior + ratio) + share * sigmoid(prior + of_gesture)
            ratio, used = np.where(has_gesture, logit(mixed) - prior, ratio), used | sources
        return ratio, used

    def store(self) -> Stored:
        settings: dict[str, Any] = {"info": asdict(self.info), "weights": asdict(self.weights), "ngrams": None}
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
        return cls(ModelInfo.from_settings(settings), language_model or None, prosody, audio, gesture, weights, name)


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
    data: TrainingData, settings: HmmSettings, training: Training
) -> tuple[tuple[TreeModel, ...], tuple[TreeModel, ...]]:
    """The prosody models and the gesture model."""

    def grown(names: Sequence[str]) -> tuple[TreeModel, ...]:
        models = []
        for features in feature_sets(names, fallbacks=settings.fallbacks):
            trees = "a tree" if settings.trees == 1 else f"{settings.trees} trees"
            training.progress(f"growing {trees} on {', '.join(sorted(needs(features)))}")
            models.append(TreeModel.fit(data, features, settings, training.seed))
        return tuple(filter(None, models))

    prosody = [name for name in data.features if needs([name]).isdisjoint({"words", "gestures"})]
    gesture = [name for name in data.features if "gestures" in needs([name])]
    return grown(prosody), grown(gesture)


def _log_ratio(models: Sequence[TreeModel], gaps: GapTable) -> tuple[Floats, Flags, frozenset[Source]]:
    """The ratio at each gap, whether any of the models gave it, and the sources that they used."""
    ratio, is_known = np.zeros(len(gaps)), np.zeros(len(gaps), dtype=bool)
    used: frozenset[Source] = frozenset()
    for model, rows in zip(models, gaps.rows_for_each(model.features for model in models), strict=True):
        if rows.any():
            ratio[rows], is_known[rows] = model.log_ratio(gaps, rows), True
            used |= needs(model.features)
    return ratio, is_known, used
