"""Chen et al.'s maximum entropy model: binned posteriors of the hidden Markov model, and gesture indicators."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.cues.gesture import INDICATORS, likeliest_between_gestures
from clausula.detectors.papers.gaps import Gaps, Lesson, Scope, needs, stream_order
from clausula.detectors.papers.hmm import HiddenEventModel, given_language_model, load_hmm
from clausula.detectors.papers.settings import BINNED, HmmSettings, MaxEntSettings, Weights, with_options
from clausula.detectors.protocol import Prediction, Training
from clausula.detectors.storage import Stored
from clausula.learning.logistic import fit_logistic
from clausula.learning.ngrams import NGramModel
from clausula.learning.odds import logit, sigmoid
from clausula.records.errors import ClausulaError
from clausula.records.words import UnitKind
from clausula.runtime.arrays import Flags, Floats, Indices

CUMULATIVE_BINS = np.arange(1, 10) / 10
GESTURE_COLUMNS = (*INDICATORS, "likeliest between gestures")


@dataclass(frozen=True, eq=False)
class MaxEntModel:
    """`weights` go with the `speech_indicators`, and `gesture_weights` with those and then the `gesture_indicators`.

    The latter are added only where gestures are known, so having no gesture input counts for neither class.
    """

    scope: Scope
    hmm: HiddenEventModel
    binned: str
    weights: Floats
    gesture_weights: Floats | None = None
    name: str = "maxent"

    @property
    def kinds(self) -> tuple[UnitKind, ...]:
        return (self.scope.kind,)

    @classmethod
    def fit(cls, examples: Sequence[Evidence], training: Training) -> "MaxEntModel":
        settings = with_options(MaxEntSettings(), training.options, "maxent")
        examples = [example for example in examples if example.recording.words]
        if settings.hmm:
            hmm, lesson = _given_hmm(settings.hmm, training), Lesson.of(examples, training)
            heard = _heard_in(hmm, examples, settings.posteriors)
        else:
            language_model, lesson = given_language_model(settings, training), Lesson.of(examples, training)
            features = tuple(name for name in lesson.features if "gestures" not in needs([name]))
            speech = replace(lesson, features=features)
            hmm = HiddenEventModel.learn(speech, settings, training, language_model)
            heard = _heard_unseen(speech, settings, training, language_model)
        training.progress("fitting the maximum entropy weights")
        spoken, inner = speech_indicators(heard), ~lesson.gaps.is_last
        weights = fit_logistic(spoken[inner], lesson.is_boundary[inner], settings.variance)
        scope = Scope(training.kind, lesson.prior, hmm.scope.english_only)
        model = cls(scope, hmm, settings.posteriors, weights)
        return model._with_gestures(examples, lesson, heard, weights, settings.variance)

    def extended(self, examples: Sequence[Evidence], training: Training) -> "MaxEntModel":
        """This model with what gestures add to speech in another corpus, which its hmm has not seen."""
        variance = with_options(MaxEntSettings(), training.options, "maxent").variance
        examples = [example for example in examples if example.recording.words]
        lesson = Lesson.of(examples, replace(training, families=("gesture",)))
        heard, rows = _heard_in(self.hmm, examples, self.binned), lesson.gaps.served_by(INDICATORS)
        without = fit_logistic(speech_indicators(heard)[rows], lesson.is_boundary[rows], variance)
        return self._with_gestures(examples, lesson, heard, without, variance)

    def _with_gestures(
        self, examples: Sequence[Evidence], lesson: Lesson, heard: Floats, without: Floats, variance: float
    ) -> "MaxEntModel":
        """All the weights are fitted anew on the gaps with gestures, and kept as a difference from those `without`."""
        if set(INDICATORS).isdisjoint(lesson.features):
            return self
        by_recording = np.split(heard[:, 0], np.flatnonzero(np.diff(lesson.recording)) + 1)
        seen = np.concatenate(list(map(gesture_indicators, examples, by_recording)))
        rows = lesson.gaps.served_by(INDICATORS)
        table = np.hstack([speech_indicators(heard), seen])
        weights = fit_logistic(table[rows], lesson.is_boundary[rows], variance)
        weights[: len(without)] -= without
        return replace(self, gesture_weights=weights)

    def predict(self, evidence: Evidence, kind: UnitKind, *, weigh_marks: bool = False) -> Prediction:
        features = self.hmm.features.union(() if self.gesture_weights is None else INDICATORS)
        return self.scope.predict(evidence, features, partial(self._posteriors, evidence))

    def _posteriors(self, evidence: Evidence, gaps: Gaps) -> tuple[Floats, frozenset[str]]:
        heard, used = hear(self.hmm, gaps, self.binned)
        spoken = speech_indicators(heard)
        log_odds = spoken @ self.weights
        if self.hmm.language_model is not None and not gaps.has["words"].any():
            # The weights are for posteriors that rest on words. Without words the trees' own are the better guide.
            log_odds = logit(self.hmm.weighted(mapw=1).posteriors(gaps)[0])
        if self.gesture_weights is not None and (rows := gaps.served_by(INDICATORS)).any():
            log_odds += rows * (np.hstack([spoken, gesture_indicators(evidence, heard[:, 0])]) @ self.gesture_weights)
            used |= needs(INDICATORS)
        return sigmoid(log_odds), used

    def store(self) -> Stored:
        hmm = self.hmm.store()
        arrays = hmm.arrays | {"weights": self.weights}
        if self.gesture_weights is not None:
            arrays["gesture_weights"] = self.gesture_weights
        return Stored("maxent", {"scope": asdict(self.scope), "binned": self.binned, "hmm": hmm.settings}, arrays)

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
        return cls(Scope(**stored.settings["scope"]), hmm, binned, weights, gesture_weights, name)


def hear(hmm: HiddenEventModel, gaps: Gaps, binned: str) -> tuple[Floats, frozenset[str]]:
    """A column with the hmm's posterior, then one for each that is to be `binned`; and the sources that it used."""
    whole, used = hmm.posteriors(gaps)
    columns = {"current": whole, "next": np.append(whole[1:], 1.0)}
    if "words" in BINNED[binned]:
        columns["words"], columns["prosody"] = (hmm.weighted(**{off: 0}).posteriors(gaps)[0] for off in ("mapw", "lmw"))
    return np.column_stack([whole, *(columns[name] for name in BINNED[binned])]), used


def speech_indicators(heard: Floats) -> Flags:
    """A constant, then p > 0.1, p > 0.2, ..., p > 0.9 for each posterior that is to be binned."""
    bins = [column[:, None] > CUMULATIVE_BINS for column in heard.T[1:]]
    return np.hstack([np.ones((len(heard), 1), dtype=bool), *bins])


def gesture_indicators(evidence: Evidence, posterior: Floats) -> Flags:
    """GESTURE_COLUMNS for one recording. Their rows, like `posterior`, are in the order of its Gaps."""
    order, gaps = stream_order(evidence), Gaps.of(evidence, INDICATORS)
    likeliest = likeliest_between_gestures(evidence, posterior[np.argsort(order)])[order]
    return np.column_stack([*(gaps.column(name) == 1 for name in INDICATORS), likeliest])


def _heard_in(hmm: HiddenEventModel, examples: Sequence[Evidence], binned: str) -> Floats:
    parts = (Gaps.of(example, hmm.features, english_only=hmm.scope.english_only) for example in examples)
    return np.concatenate([hear(hmm, gaps, binned)[0] for gaps in parts])


def _heard_unseen(
    lesson: Lesson, settings: MaxEntSettings, training: Training, language_model: NGramModel | None
) -> Floats:
    """Each fold as heard by an hmm that learnt from the others, since an hmm is too sure of what it has learnt from."""
    heard = np.empty((len(lesson.gaps), 1 + len(BINNED[settings.posteriors])))
    folds, quietly = _folds(lesson, settings.folds), Training(training.kind, seed=training.seed)
    for number, fold in enumerate(used := np.unique(folds), 1):
        training.progress(f"posteriors for part {number} of {len(used)}, from the other parts")
        hmm = HiddenEventModel.learn(lesson.only(folds != fold), settings, quietly, language_model)
        heard[folds == fold] = hear(hmm, lesson.gaps.only(folds == fold), settings.posteriors)[0]
    return heard


def _given_hmm(name: str, training: Training) -> HiddenEventModel:
    """A model from another corpus, as in the paper. Its gesture tree goes, since gestures enter here."""
    weights = {entry.name for entry in fields(Weights)}
    for entry in fields(HmmSettings):
        if entry.name in training.options and entry.name not in weights:
            raise ClausulaError(f"{entry.name} has no effect on an hmm that is trained already")
    changes = {name: value for name, value in training.options.items() if name in weights}
    return replace(load_hmm(name), gesture=()).weighted(**changes)


def _folds(lesson: Lesson, count: int) -> Indices:
    """Each gap's fold: whole recordings if there are enough, or else runs of whole units."""
    if lesson.recording[-1] + 1 >= count:
        return lesson.recording % count
    unit: Indices = np.cumsum(lesson.is_boundary) - lesson.is_boundary
    return np.asarray(unit * count // (unit[-1] + 1))
