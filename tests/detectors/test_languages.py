"""Which words a trained hmm, maxent or boost model reads."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from builders import timed_words

from clausula.cues.evidence import Evidence
from clausula.detectors.adaptation import adapted
from clausula.detectors.protocol import Training
from clausula.detectors.registry import load_model, trainable
from clausula.detectors.storage import Stored
from clausula.evaluation.conditions import drop_times
from clausula.records.recording import Recording

STORED = Path(__file__).parent.parent / "stored"
SMALL = {"hmm": {"trees": 2}, "maxent": {"trees": 2, "folds": 2}, "boost": {"rounds": 40}}
POLISH = (
    "wczoraj poszliśmy do sklepu |",
    "czy możesz mi pomóc |",
    "to jest bardzo dobry pomysł |",
    "nie wiem jeszcze |",
)
ENGLISH = ("yesterday we went to the shop |", "could you help me with this |", "that sounds like a very good idea |")
MADE_UP = ("kwaru temli pasu nga |", "lomu kita werang |", "pasu lomu temli ko |", "nga werang kita sifo |")

pytestmark = pytest.mark.parametrize("method", SMALL)


def text(sentences, count, seed=0):
    return " ".join(np.random.default_rng(seed).choice(sentences, count))


def speech(text, language=None):
    return Recording(tuple(timed_words(text))).in_language(language)


@cache
def trained(method, sentences, language=None):
    examples = [Evidence(speech(text(sentences, 60), language))]
    return trainable(method).fit(examples, Training("acts", options=SMALL[method]))


def ends_found(model, recording):
    found = model.predict(Evidence(recording), "acts")
    return (found.boundary >= found.threshold).tolist(), found.evidence


def true_ends(recording):
    return [bool(word.closes) for word in recording.words]


def test_a_model_trained_on_polish_reads_polish_and_not_english(method, tmp_path):
    trained(method, POLISH).store().save(tmp_path / "polish.model")
    model, polish = load_model(tmp_path / "polish.model"), drop_times(speech(text(POLISH, 8, seed=1)))
    assert model.languages == adapted(model).languages == ("pl",)
    assert ends_found(model, polish) == (true_ends(polish), ("words",))
    english = speech(text(ENGLISH, 8))
    assert ends_found(model, english) == (true_ends(english), ("times",))


def test_a_stretch_in_another_language_goes_by_its_timing(method):
    model, mixed = trained(method, POLISH), speech(f"{text(POLISH, 12)} {text(ENGLISH, 12)} {text(POLISH, 12, 1)}")
    assert ends_found(model, mixed) == (true_ends(mixed), ("words", "times"))
    untimed = Evidence(drop_times(mixed))
    boundary, is_english = model.predict(untimed, "acts").boundary, np.array(untimed.languages) == "en"
    assert is_english.sum() > 50
    assert np.median(np.abs(boundary[is_english] - model.prior)) < 1e-6
    assert ((boundary >= 0.5) == true_ends(mixed))[:40].all()


@pytest.mark.parametrize(("in_training", "in_use"), [(None, None), ("und", "sw"), ("sw", "und"), ("en", "erk")])
def test_a_wrong_guess_does_not_hide_the_words_that_a_model_was_trained_on(method, in_training, in_use):
    model, test = trained(method, MADE_UP, in_training), drop_times(speech(text(MADE_UP, 3, seed=1), in_use))
    assert ends_found(model, test) == (true_ends(test), ("words",))


@pytest.mark.parametrize(("english_only", "languages"), [(True, ("en",)), (False, None)])
def test_a_model_in_the_first_format_keeps_its_language_and_its_answers(method, english_only, languages, tmp_path):
    stored = Stored.load(STORED / f"{method}-1.model")
    for settings in (stored.settings, stored.settings.get("hmm", stored.settings)):
        settings["scope"]["english_only"] = english_only
    model = trainable(method).restore(stored, "old")
    scope = stored.settings["scope"]
    assert (model.kinds, model.prior, model.languages) == ((scope["kind"],), scope["prior"], languages)
    assert ("words" in ends_found(model, speech(text(POLISH, 8)))[1]) != english_only

    model.store().save(tmp_path / "again.model")
    again, evidence = load_model(tmp_path / "again.model"), Evidence(speech(text(ENGLISH, 8)))
    assert again.info == model.info
    before, after = (each.predict(evidence, "sentences") for each in (model, again))
    assert (before.boundary == after.boundary).all()
    assert (before.threshold, "words" in before.evidence) == (scope["threshold"], True)


def test_the_shipped_models_read_english(method):
    assert load_model(method).languages == ("en",)
    assert load_model("fold").languages is load_model("default").languages is None
    assert "words" not in ends_found(load_model(method), replace(speech(text(MADE_UP, 12)), language="und"))[1]
