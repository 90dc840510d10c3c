from collections import Counter

import numpy as np
import pytest

from clausula.evaluation.chance import chance_f1, error_reduction
from clausula.evaluation.distributions import ks_distance, ks_probability
from clausula.evaluation.scores import Gap, Tally, tally
from clausula.evaluation.significance import bootstrap_interval, errors_by_unit, sign_test
from clausula.evaluation.standings import Outcome, standings
from clausula.learning.folds import cross_validation
from clausula.records.errors import ClausulaError

HIT, MISS, FALSE, QUIET = Gap("untyped", "untyped"), Gap("untyped", None), Gap(None, "untyped"), Gap(None, None)


def test_sign_test_by_hand():
    # Nine wins in ten: twice (1 + 10) / 1024.
    assert sign_test([0] * 9 + [1, 1, 0], [1] * 9 + [0, 1, 0]) == (9, 1, 2, pytest.approx(22 / 1024))
    assert sign_test([1, 0], [0, 1]).p == sign_test([], []).p == 1


def test_sign_test_on_many_items_nears_the_normal_curve():
    errors = np.arange(1_000_000) < 499_020  # 1.96 standard deviations from even
    assert sign_test(errors, ~errors).p == pytest.approx(0.05, abs=0.001)


def test_sign_test_needs_the_same_items():
    with pytest.raises(ClausulaError, match="same items"):
        sign_test([1], [1, 0])


def test_errors_are_charged_to_reference_units():
    assert errors_by_unit([QUIET, HIT, FALSE, FALSE, MISS, HIT, FALSE]) == [0, 3, 1]


def test_bootstrap_interval_is_as_wide_as_the_binomial_one():
    low, high = bootstrap_interval([tally([HIT]), tally([MISS])] * 50, lambda each: each.figures()["recall"])
    assert (low, high) == (pytest.approx(40, abs=1.5), pytest.approx(60, abs=1.5))
    assert bootstrap_interval([tally([HIT])]) is bootstrap_interval([Tally(), Tally()]) is None


def test_chance_and_equation_1():
    assert chance_f1(0.158) == pytest.approx(15.8)
    assert chance_f1(0.1, 0.3) == pytest.approx(15)
    assert error_reduction(82.0, 15.8) == pytest.approx(100 * 66.2 / 84.2)
    assert error_reduction(100, 100) is None


def test_repeats_do_not_inflate_units_or_significance():
    good, bad = Outcome.of("talk", [HIT] * 4), Outcome.of("talk", [MISS] * 3 + [HIT])
    total = standings({"once": [good], "thrice": [bad + bad + bad]})[-1]
    assert (total["units"], total["better"], total["worse"], total["p"]) == (4, 0, 3, pytest.approx(0.25))


def test_each_repeat_tests_every_item_once_and_keeps_groups_whole():
    folds = list(cross_validation(range(20), 3, 2, group=lambda item: item % 7))
    assert Counter(item for fold in folds for item in fold.test) == dict.fromkeys(range(20), 2)
    for _, train, test in folds:
        assert sorted(train + test) == list(range(20))
        assert {item % 7 for item in train}.isdisjoint(item % 7 for item in test)
    assert sorted(fold.test for fold in folds[:3]) != sorted(fold.test for fold in folds[3:])
    assert folds == list(cross_validation(range(20), 3, 2, group=lambda item: item % 7))


def test_more_folds_than_recordings():
    with pytest.raises(ClausulaError, match="at least 4 recordings, and there are 3"):
        next(cross_validation("abc", 4))


def test_ks_distance_by_hand():
    assert ks_distance(np.array([1, 2, 3, 4.0]), np.array([3, 4, 5, 6.0])) == 0.5
    assert ks_distance(np.array([0, 0, 0, 1.0]), np.array([0, 1.0])) == 0.25
    # The tabled 5% point for large samples.
    assert ks_probability(1.358 * (2 / 10_000) ** 0.5, 10_000, 10_000) == pytest.approx(0.05, abs=0.001)
    assert ks_probability(0, 10, 10) == 1
