"""Trees, boosting and logistic regression, against plain versions of themselves."""

from itertools import islice

import numpy as np
import pytest

from clausula.cues.evidence import Evidence
from clausula.cues.registry import feature_columns, feature_names
from clausula.detectors.papers.gaps import GapTable
from clausula.detectors.papers.languages import KnownLanguages
from clausula.detectors.papers.settings import HmmSettings
from clausula.detectors.papers.training_data import TrainingData
from clausula.detectors.papers.tree_model import TreeModel
from clausula.learning.adaboost import SMOOTHING, Categories, boost
from clausula.learning.bins import MISSING, Binned
from clausula.learning.cart import Grower
from clausula.learning.forest import Forest
from clausula.learning.logistic import fit_logistic, minimise
from clausula.learning.odds import logit, sigmoid
from clausula.learning.stumps import Ensemble
from clausula.records.recording import Recording
from clausula.records.words import Word

FEATURES = ("pause", "word_duration")
STUMP = {
    "feature": [0, -1, -1],
    "threshold": [0.5, 0, 0],
    "left": [1, 0, 0],
    "right": [2, 0, 0],
    "missing_left": [True, False, False],
    "value": [0, 1.0, 3.0],
    "roots": [0],
}


def training_data(size=400, seed=0):
    """Boundaries are likely at long or unknown pauses, and after "right"."""
    random = np.random.default_rng(seed)
    forms = random.choice(["so", "right", "the", "we"], size).tolist()
    pause, duration = random.random((2, size)).round(2)
    pause[random.random(size) < 0.1] = np.nan
    is_boundary = random.random(size) < 0.05 + 0.6 * ~(pause < 0.7) + 0.3 * (np.array(forms) == "right")
    has = {source: np.ones(size, dtype=bool) for source in ("words", "times")}
    gaps = GapTable(forms, dict(zip(FEATURES, (pause, duration), strict=True)), np.arange(size) == size - 1, has)
    return TrainingData(gaps, is_boundary, FEATURES, np.zeros(size, dtype=np.intp), KnownLanguages())


def test_a_forest_sums_and_averages_its_trees():
    forest = Forest.joined([Forest(**STUMP), Forest(**STUMP | {"missing_left": [False] * 3})])
    forest = Forest.from_arrays(forest.to_arrays("trees"), "trees", columns=1)
    table = np.array([[0.5], [0.6], [np.nan]])
    assert forest.sum(table).tolist() == [2, 6, 4]
    assert forest.mean(table).tolist() == [1, 3, 2]


@pytest.mark.parametrize(
    "damage",
    [
        {"left": [0, 0, 0]},
        {"right": [3, 0, 0]},
        {"roots": [-1]},
        {"feature": [1, -1, -1]},
        {"value": [0, np.nan, 1]},
        {"left": [1]},
    ],
)
def test_a_forest_that_could_loop_or_stray_is_refused(damage):
    arrays = {f"trees.{name}": np.array(values) for name, values in (STUMP | damage).items()}
    with pytest.raises(ValueError, match="forest"):
        Forest.from_arrays(arrays, "trees", columns=1)


def test_bins_agree_with_their_thresholds():
    column = np.concatenate([np.zeros(5000), np.random.default_rng(0).lognormal(size=3000), [np.nan]])
    binned = Binned.of(column)
    assert binned.bins[-1] == MISSING
    assert 240 < len(set(binned.bins[:-1])) <= MISSING
    for place in (0, 1, 100, MISSING - 1):
        assert ((binned.bins <= place) == (column <= binned.thresholds[place])).all()


def test_a_tree_finds_the_planted_split_and_prunes_the_noise():
    data = training_data(4000)
    grower = Grower([Binned.of(data.gaps.column(name)) for name in FEATURES], data.is_boundary, depth=8, leaf_cost=8)
    tree = grower.grow(np.ones(4000, dtype=np.intp))
    assert tree.feature.tolist() == [0, -1, -1]
    assert tree.threshold[0] == pytest.approx(0.695)
    assert not tree.missing_left[0]
    assert tree.value[1:] == pytest.approx([0.125, 0.725], abs=0.03)


@pytest.mark.parametrize("trees", [1, 20])
def test_tree_posteriors_are_divided_by_the_prior_of_their_samples(trees):
    data = training_data(4000)
    model = TreeModel.fit(data, FEATURES, HmmSettings(trees=trees, leaf_cost=3), seed=0)
    table = np.column_stack([data.gaps.column(name) for name in FEATURES])
    ratio = model.log_ratio(data.gaps, np.ones(4000, dtype=bool))
    assert ratio == pytest.approx(logit(model.forest.mean(table)) - logit(model.prior))
    assert sigmoid(ratio + logit(data.prior))[table[:, 0] < 0.6].mean() == pytest.approx(0.125, abs=0.03)


def plain_adaboost(questions, is_boundary, rounds):
    """Each question gives every row's branch."""
    sign, score = np.where(is_boundary, 1, -1), np.zeros(len(is_boundary))
    for _ in range(rounds):
        weight = np.exp(-sign * score) / np.exp(-sign * score).sum()
        masses = np.array([np.bincount(2 * branch + is_boundary, weight, 6).reshape(3, 2) for branch in questions])
        best = np.sqrt(masses.prod(axis=2)).sum(axis=1).argmin()
        smoothed = masses[best] + SMOOTHING / len(score)
        score += 0.5 * np.log(smoothed[:, 1] / smoothed[:, 0])[questions[best]]
    return score


def test_boosting_matches_plain_adaboost():
    data = training_data()
    texts = feature_columns(Evidence(Recording(tuple(map(Word, data.gaps.forms)))), feature_names(["lexical"]))
    questions = [(np.array(each) != text).astype(int) for each in texts.values() for text in dict.fromkeys(each)]
    for column in data.gaps.columns.values():
        questions += [np.where(np.isnan(column), 2, column > value) for value in np.unique(column[~np.isnan(column)])]
    continuous = {name: Binned.of(column) for name, column in data.gaps.columns.items()}
    grams = {name: Categories.of(each, cutoff=1) for name, each in texts.items()}
    stumps = list(islice(boost(continuous, grams, data.is_boundary, np.zeros(400), 1.0), 25))
    assert [stump.feature for stump in stumps[:2]] == ["pause", "current word"]
    score = Ensemble.of((*continuous, *grams), stumps).score((texts | data.gaps.columns).get, 400)
    assert score == pytest.approx(plain_adaboost(questions, data.is_boundary, 25), abs=1e-4)


def test_boosting_stays_finite_on_separable_data():
    column = np.arange(100.0)
    stumps = list(islice(boost({"pause": Binned.of(column)}, {}, column > 49, np.zeros(100), 1.0), 2000))
    assert {stump.test for stump in stumps} == {49.5}
    assert all(-3 < stump.yes < 0 < stump.no < 3 for stump in stumps)


@pytest.mark.parametrize("variance", [1.0, 0.05])
def test_maximum_entropy_weights_match_expected_and_observed_counts(variance):
    random = np.random.default_rng(0)
    indicators = random.random((3000, 11)) < 0.3
    is_boundary = random.random(3000) < sigmoid(indicators @ np.linspace(-2, 2, 11))
    weights = fit_logistic(indicators, is_boundary, variance)
    surplus = (is_boundary - sigmoid(indicators @ weights)) @ indicators
    assert surplus == pytest.approx(weights / variance, abs=1e-2)
    assert fit_logistic(indicators.astype(float), is_boundary, variance) == pytest.approx(weights, abs=1e-4)


def test_lbfgs_solves_a_badly_scaled_problem():
    scales, target = np.logspace(0, 4, 12), np.arange(12.0)
    found = minimise(lambda point: (scales @ (point - target) ** 2, 2 * scales * (point - target)), np.zeros(12))
    assert found == pytest.approx(target, abs=1e-4)
