"""Chen et al.'s maximum entropy model: binned posteriors of the hidden Markov model, and gesture indicators."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.gesture import INDICATORS, likeliest_between_gestures
from clausula.cues.registry import needs
from clausula.detectors.papers.gaps import GapTable, stream_order
from clausula.detectors.papers.hmm import HiddenEventModel, given_language_model, load_hmm
from clausula.detectors.papers.model import ModelInfo, Posteriors, TrainedModel
from clausula.detectors.papers.settings import BINNED, HmmSettings, MaxEntSettings, Weights, with_options
from clausula.detectors.papers.training_data import TrainingData
from clausula.detectors.protocol import Prediction, Training
from clausula.detectors.storage import Stored
from clausula.learning.folds import assign_folds
from clausula.learning.logistic import fit_logistic
from clausula.learning.ngrams import NGramModel
from clausula.learning.odds import logit, sigmoid
from clausula.records.errors import ClausulaError
from clausula.records.words import UnitKind
from clausula.runtime.arrays import Flags, Floats, Indices

CUMULATIVE_BINS = np.arange(1, 10) / 10
GESTURE_COLUMNS = (*INDICATORS, "likeliest between gestures")


@dataclass(frozen=True, eq=False)
class MaxEntModel(TrainedModel):
    """`weights` go with the `speech_indicators`, and `gesture_weights` with those and then the `gesture_indicators`.

    The latter are added only where gestures are known, so having no gesture input counts for neither class.
    """

    hmm: HiddenEventModel
    binned: str
    weights: Floats
    gesture_weights: Floats | None = None
    name: str = "maxent"

    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> "MaxEntModel":
        settings = with_options(MaxEntSettings(), training.options, "maxent")
        examples = [example for example in examples if example.recording.words]
        if settings.hmm:
            hmm, data = _given_hmm(settings.hmm, training), TrainingData.of(examples, training)
            from_hmm = _posteriors_in(hmm, examples, settings.posteriors)
        else:
            language_model, data = given_language_model(settings, training), TrainingData.of(examples, training)
            features = tuple(name for name in data.features if "gestures" not in needs([name]))
            speech = replace(data, features=features)
            hmm = HiddenEventModel.learn(speech, settings, training, language_model)
            from_hmm = _held_out_posteriors(speech, settings, training, language_model)
        training.progress("fitting the maximum entropy weights")
        spoken, inner = speech_indicators(from_hmm), ~data.gaps.is_last
        weights = fit_logistic(spoken[inner], data.is_boundary[inner], settings.variance)
        model = cls(ModelInfo(training.kind, data.prior, hmm.info.languages), hmm, settings.posteriors, weights)
        return model._with_gestures(examples, data, from_hmm, weights, settings.variance)

    def extended(self, examples: Sequence[Evidence], training: Training) -> "MaxEntModel":
        """This model with gesture weights, learnt from a corpus that its hmm was not trained on."""
        variance = with_options(MaxEntSettings(), training.options, "maxent").variance
        examples = [example for example in examples if example.recording.words]
        data = TrainingData.of(examples, replace(training, families=("gesture",)))
        from_hmm, rows = _posteriors_in(self.hmm, examples, self.binned), data.gaps.rows_with(INDICATORS)
        without = fit_logistic(speech_indicators(from_hmm)[rows], data.is_boundary[rows], variance)
        return self._with_gestures(examples, data, from_hmm, without, variance)

    def _with_gestures(
        self, examples: Sequence[Evidence], data: TrainingData, from_hmm: Floats, without: Floats, variance: float
    ) -> "MaxEntModel":
        """Fit all weights anew on the gaps with gestures, and keep their difference from the weights `without`."""
        if set(INDICATORS).isdisjoint(data.features):
            return self
        by_recording = np.split(from_hmm[:, 0], np.flatnonzero(np.diff(data.recording)) + 1)
        seen = np.concatenate(list(map(gesture_indicators, examples, by_recording)))
        rows = data.gaps.rows_with(INDICATORS)
        table = np.hstack([speech_indicators(from_hmm), seen])
        weights = fit_logistic(table[rows], data.is_boundary[rows], variance)
        weights[: len(without)] -= without
        return replace(self, gesture_weights=weights)

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        features = self.hmm.features.union(() if self.gesture_weights is None else INDICATORS)
        return self._prediction(evidence, features, partial(self._posteriors, evidence))

    def _posteriors(self, evidence: Evidence, gaps: GapTable) -> Posteriors:
        from_hmm, used = hmm_posteriors(self.hmm, gaps, self.binned)
        spoken = speech_indicators(from_hmm)
        log_odds = spoken @ self.weights
        if self.hmm.language_model is not None and not gaps.has["words"].all():
            # The weights are for posteriors that rest on words. Without words the trees' own are the better guide.
            log_odds = np.where(gaps.has["words"], log_odds, logit(self.hmm.weighted(mapw=1).posteriors(gaps)[0]))
        if self.gesture_weights is not None and (rows := gaps.rows_with(INDICATORS)).any():
            indicators = np.hstack([spoken, gesture_indicators(evidence, from_hmm[:, 0])])
            log_odds += rows * (indicators @ self.gesture_weights)
            used |= needs(INDICATORS)
        return sigmoid(log_odds), used

    def store(self) -> Stored:
        hmm = self.hmm.store()
        arrays = hmm.arrays | {"weights": self.weights}
        if self.gesture_weights is not None:
            arrays["gesture_weights"] = self.gesture_weights
        return Stored("maxent", {"info": asdict(self.info), "binned": self.binned, "hmm": hmm.settings}, arrays)

    @classmethod
    def restore(cls, stored: Stored, name: str) -> "MaxEntModel":
        hmm = HiddenEventModel.restore(Stored("hmm", stored.settings["hmm"], stored.arrays), name)
        binned, weights = stored.settings["binned"], stored.arrays["weights"]
        gesture_weights, size = stored.arrays.get("gesture_weights"), 1 + len(BINNED[binned]) * len(CUMULATIVE_BINS)
        for array, length in ((weights, size), (gesture_weights, size + len(GESTURE_COLUMNS))):
            if array is not None and not (
                array.shape == (length,) and array.dtype == float and np.isfinite(array).all()
            ):
                raise ValueError("the weights do not match the indicators")
        return cls(ModelInfo.from_settings(stored.settings), hmm, binned, weights, gesture_weights, name)


def hmm_posteriors(hmm: HiddenEventModel, gaps: GapTable, binned: str) -> Posteriors:
    """A column of the hmm's posteriors, then one for each kind in BINNED[binned]; and the sources that it used."""
    whole, used = hmm.posteriors(gaps)
    columns = {"current": whole, "next": np.append(whole[1:], 1.0)}
    if "words" in BINNED[binned]:
        columns["words"], columns["prosody"] = (hmm.weighted(**{off: 0}).posteriors(gaps)[0] for off in ("mapw", "lmw"))
    return np.column_stack([whole, *(columns[name] for name in BINNED[binned])]), used


def speech_indicators(from_hmm: Floats) -> Flags:
    """A constant, then p > 0.1, p > 0.2, ..., p > 0.9 for each posterior that is to be binned."""
    bins = [column[:, None] > CUMULATIVE_BINS for column in from_hmm.T[1:]]
    return np.hstack([np.ones((len(from_hmm), 1), dtype=bool), *bins])


def gesture_indicators(evidence: Evidence, posterior: Floats) -> Flags:
    """GESTURE_COLUMNS for one recording. Their rows, like `posterior`, are in the order of its GapTable."""
    order, gaps = stream_order(evidence), GapTable.of(evidence, INDICATORS)
    likeliest = likeliest_between_gestures(evidence, posterior[np.argsort(order)])[order]
    return np.column_stack([*(gaps.column(name) == 1 for name in INDICATORS), likeliest])


def _posteriors_in(hmm: HiddenEventModel, examples: Sequence[Evidence], binned: str) -> Floats:
    parts = (hmm.gap_table(example, hmm.features) for example in examples)
    return np.concatenate([hmm_posteriors(hmm, gaps, binned)[0] for gaps in parts])


def _held_out_posteriors(
    data: TrainingData, settings: MaxEntSettings, training: Training, language_model: NGramModel | None
) -> Floats:
    """Each fold's posteriors from an hmm trained on the other folds. An hmm is too sure of its own training data."""
    from_hmm = np.empty((len(data.gaps), 1 + len(BINNED[settings.posteriors])))
    unit: Indices = np.cumsum(data.is_boundary) - data.is_boundary
    folds, quietly = assign_folds(data.recording, settings.folds, unit), Training(training.kind, seed=training.seed)
    for number, fold in enumerate(used := np.unique(folds), 1):
        training.progress(f"posteriors for part {number} of {len(used)}, from the other parts")
        hmm = HiddenEventModel.learn(data.only(folds != fold), settings, quietly, language_model)
        from_hmm[folds == fold] = hmm_posteriors(hmm, data.gaps.only(folds == fold), settings.posteriors)[0]
    return from_hmm


def _given_hmm(name: str, training: Training) -> HiddenEventModel:
    """An hmm from another corpus, as in the paper. Its gesture tree is dropped, since maxent weighs gestures itself."""
    weights = {entry.name for entry in fields(Weights)}
    for entry in fields(HmmSettings):
        if entry.name in training.options and entry.name not in weights:
            raise ClausulaError(f"{entry.name} has no effect on an hmm that is trained already")
    changes = {name: value for name, value in training.options.items() if name in weights}
    return replace(load_hmm(name), gesture=()).weighted(**changes)
