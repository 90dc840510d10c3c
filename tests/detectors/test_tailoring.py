"""Fitting the default model to a user's files."""

import random
import re

import numpy as np
import pytest
from builders import timed_words, unlabelled

import clausula
from clausula import ClausulaError
from clausula.cues.evidence import Evidence
from clausula.detectors.default.model import DefaultModel
from clausula.detectors.protocol import Training
from clausula.detectors.storage import Stored
from clausula.records.recording import Recording

CLAUSES = ["we went to the shop", "she bought some bread", "it began to rain", "they all came home", "i made some tea"]


def story(seed):
    """A transcriber who starts a new unit at every "and"."""
    return timed_words(" | and ".join(random.Random(seed).choices(CLAUSES, k=12)) + " |", pause=0.0)


@pytest.fixture(scope="module")
def fitted():
    messages = []
    examples = [Evidence(Recording(tuple(story(seed)))) for seed in range(5)]
    return DefaultModel.fit(examples, Training("sentences", progress=messages.append)), messages


def test_it_learns_a_habit_and_reports_the_gain(fitted, tmp_path):
    model, messages = fitted
    before, after = map(float, re.findall(r"([\d.]+)%", messages[0]))
    assert after < before / 4
    model.store().save(tmp_path / "mine.model")
    words = unlabelled(story(9))
    assert len(clausula.segment(words, model=tmp_path / "mine.model").units) == 12
    assert len(clausula.segment(words).units) < 8


def test_a_damaged_model_is_refused(fitted, tmp_path):
    stored = fitted[0].store()
    Stored("default", stored.settings, {"weights": np.zeros(3)}).save(tmp_path / "short.model")
    with pytest.raises(ClausulaError, match=r"short\.model: .* damaged"):
        clausula.segment(text="hello", model=tmp_path / "short.model")


def test_files_without_boundaries_are_refused():
    with pytest.raises(ClausulaError, match="boundaries"):
        DefaultModel.fit([Evidence(Recording(tuple(unlabelled(story(0)))))], Training("acts"))
