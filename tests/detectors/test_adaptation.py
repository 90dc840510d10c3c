from dataclasses import dataclass

import numpy as np
import pytest
from builders import timed_words

from clausula.cues.evidence import Evidence
from clausula.cues.table import feature_table
from clausula.detectors.adaptation import USUAL_PRIORS, adapted, estimate_prior
from clausula.detectors.papers.normalisation import normalised
from clausula.detectors.protocol import Prediction, Training
from clausula.learning.odds import logit, sigmoid
from clausula.pipeline.experiments import Experiment, Method
from clausula.pipeline.trials import trial_of
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word


def posteriors(true_prior, training_prior, count=20_000):
    """A perfect classifier's, for a cue that is normal around -1 between words and +1 at boundaries."""
    random = np.random.default_rng(0)
    cue = random.normal(np.where(random.random(count) < true_prior, 1, -1))
    return sigmoid(2 * cue + logit(training_prior))


@dataclass(frozen=True)
class Fixed:
    boundary: np.ndarray
    name = "fixed"
    kinds = ("acts",)

    def predict(self, evidence, kind, *, weigh_marks=False):
        return Prediction(self.boundary)


def paced(stretch):
    """Sentences of four words, with every pause `stretch` times as long as usual."""
    random, words, now = np.random.default_rng(0), [], 0.0
    for index in range(200):
        words.append(Word("la", now, now + 0.25, closes="statement" if index % 4 == 3 else None))
        now += 0.25 + stretch * (random.uniform(0.4, 0.6) if words[-1].closes else random.uniform(0.1, 0.3))
    return Recording(tuple(words), kind="sentences")


@pytest.mark.parametrize("prior", [0.04, 0.15, 0.4])
def test_the_estimate_settles_on_the_true_prior(prior):
    assert estimate_prior(posteriors(prior, 0.15), 0.15).prior == pytest.approx(prior, abs=0.02)


def test_a_few_gaps_hardly_move_the_prior():
    assert estimate_prior(np.zeros(5), 0.15).prior == pytest.approx(0.15, abs=0.01)
    assert estimate_prior(np.zeros(0), 0.15).prior == pytest.approx(0.15)


def test_adapted_posteriors_are_those_of_the_true_prior():
    evidence = Evidence(Recording((Word("la"),) * 20_000))
    detector = Fixed(posteriors(0.4, USUAL_PRIORS["acts"]))
    for wrapper in (adapted(detector, [evidence]), adapted(detector)):
        assert wrapper.predict(evidence, "acts").boundary == pytest.approx(posteriors(0.4, 0.4), abs=0.02)


def test_adapting_needs_words():
    with pytest.raises(ClausulaError, match="needs words"):
        adapted(Fixed(np.zeros(0)), [Evidence(Recording())])


def test_normalising_ranks_pauses_and_leaves_the_original_alone():
    evidence = Evidence(Recording((*timed_words("a b |", pause=0), Word("c", 1, 2), Word("d", 5, 6))))
    assert feature_table(normalised(evidence), ["pause"])["pause"][:3].tolist() == [0, 0.25, 0.75]
    assert feature_table(evidence, ["pause"])["pause"][:3].tolist() == [0, 0.5, 3]


def test_normalising_carries_a_model_to_slower_speech():
    method = Method("boost", "boost", Training("sentences", ("pause",), {"rounds": 1}))
    experiment, training = Experiment([trial_of(paced(4))]), [trial_of(paced(1))]
    results = experiment.trained_on(method, training) | experiment.trained_on(method.normalised(), training)
    assert results["boost"][0].tally.f1() < 50 < 95 < results["boost, normalised"][0].tally.f1()
