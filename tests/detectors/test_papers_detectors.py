"""hmm, maxent and boost as whole detectors: trained on small made-up talk, and as shipped."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from builders import timed_words, unlabelled, voice

from clausula.corpora.catalogue import CORPORA
from clausula.corpora.labels import in_spoken_order
from clausula.cues.evidence import Evidence
from clausula.cues.registry import needs
from clausula.cues.table import feature_table
from clausula.detectors.papers.gaps import GapTable, feature_sets, features_of
from clausula.detectors.protocol import Training
from clausula.detectors.registry import load_model, trainable
from clausula.detectors.storage import Stored
from clausula.evaluation.conditions import drop_times
from clausula.formats.audio import AudioArray
from clausula.learning.odds import logit, sigmoid
from clausula.records.errors import ClausulaError
from clausula.records.gestures import Gesture
from clausula.records.recording import Recording
from clausula.records.words import Word

METHODS = ("hmm", "maxent", "boost")
SMALL = {"hmm": {"trees": 5}, "maxent": {"trees": 5, "folds": 3}, "boost": {"rounds": 40}}
SENTENCES = ("we can do that |", "is it done |?", "yeah |b", "i think the plan is good |", "so we start now |")
TALK = "i think we should start with the data | did you look at the results |? we can do that next week |"


def talk(seed, count=40):
    sentences = np.random.default_rng(seed).choice(SENTENCES, (2, count))
    streams = [timed_words(" ".join(own), "AB"[at], start=0.1 * at) for at, own in enumerate(sentences)]
    return Recording(in_spoken_order(streams[0] + streams[1]), f"talk{seed}")


def backwards(words):
    """The same speech in a language that shares next to no words with it."""
    return tuple(word._replace(text=word.text[::-1]) for word in words)


def gestured(seed):
    """One word over and over with no pauses, so that only the gesture on each unit's last word shows its end."""
    is_end = np.random.default_rng(seed).random(300) < 0.2
    words = [Word("the", at / 4, (at + 1) / 4, None, "untyped" if ends else None) for at, ends in enumerate(is_end)]
    gestures = (Gesture(word.start + 0.05, word.end - 0.05) for word in words if word.closes)
    return Recording(tuple(words), language="en", gestures=tuple(gestures))


def fit(method, recordings, families=None, **options):
    training = Training("acts", families, SMALL[method] | options)
    return trainable(method).fit([Evidence(recording) for recording in recordings], training)


@cache
def trained(method):
    return fit(method, map(talk, range(3)))


def predict(model, recording):
    return model.predict(Evidence(replace(recording, words=tuple(unlabelled(recording.words)))), "acts")


def accuracy(model, recording):
    found = predict(model, recording)
    return np.mean((found.boundary >= found.threshold) == [bool(word.closes) for word in recording.words])


@pytest.mark.parametrize("method", METHODS)
def test_it_learns_and_copes_with_poorer_input(method):
    test = talk(9)
    one_speaker = Recording(tuple(timed_words(" ".join(SENTENCES * 3))))
    for recording, evidence in (
        (test, ("words", "times", "speakers")),
        (drop_times(test), ("words", "speakers")),
        (one_speaker, ("words", "times")),
        (drop_times(one_speaker), ("words",)),
        (replace(test, words=backwards(test.words), language="fr", is_language_certain=True), ("times", "speakers")),
    ):
        assert accuracy(trained(method), recording) > 0.97
        assert predict(trained(method), recording).evidence == evidence


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("families", "evidence"), [(("lexical",), ("words",)), (("pause",), ("times",))])
def test_families_limit_what_it_reads(method, families, evidence):
    model = fit(method, [talk(0)], families)
    assert predict(model, talk(9)).evidence == evidence
    assert accuracy(model, talk(9)) > 0.97


@pytest.mark.parametrize("method", METHODS)
def test_a_model_of_another_language_reads_its_words(method):
    french = drop_times(
        Recording(tuple(timed_words("il est là | je ne sais pas | " * 30)), language="fr", is_language_certain=True)
    )
    assert accuracy(fit(method, [french]), french) == 1


@pytest.mark.parametrize(("method", "options"), [("hmm", {"gesture_share": 0.9}), ("maxent", {}), ("boost", {})])
def test_gestures_count_only_where_they_are_known(method, options):
    model, test = fit(method, map(gestured, range(3)), **options), gestured(9)
    assert accuracy(model, test) > 0.98
    assert "gestures" in predict(model, test).evidence
    unwatched = predict(model, replace(test, gestures=None))
    assert "gestures" not in unwatched.evidence
    assert unwatched.boundary[5:-5].mean() == pytest.approx(0.2, abs=0.07)


@pytest.mark.parametrize("method", METHODS)
def test_a_part_from_another_corpus_changes_nothing_without_its_input(method):
    training = Training("acts", ("gesture",), SMALL[method])
    model = trained(method).extended([Evidence(gestured(seed)) for seed in range(3)], training)
    assert (predict(model, talk(9)).boundary == predict(trained(method), talk(9)).boundary).all()
    test = gestured(9)
    is_end = np.array([bool(word.closes) for word in test.words])[:-1]
    change = (logit(predict(model, test).boundary) - logit(predict(trained(method), test).boundary))[:-1]
    assert change[is_end].mean() > change[~is_end].mean() + 1


def test_equation_1_interpolates_the_two_trees():
    recording = replace(talk(0), gestures=tuple(Gesture(at, at + 0.6, "AB"[at % 2]) for at in range(60)))
    model = fit("hmm", [recording], ("pause", "gesture"), trees=1, leaf_cost=0)
    prosody, gesture, mixed = (
        predict(model.weighted(gesture_share=share), recording).boundary for share in (0, 1, 0.3)
    )
    assert np.abs(prosody - gesture).max() > 0.3
    assert mixed == pytest.approx(0.7 * prosody + 0.3 * gesture)


def test_the_weights_choose_a_half_of_the_hmm():
    model, test = trained("hmm"), talk(9)
    words_only = fit("hmm", map(talk, range(3)), ("lexical",))
    assert predict(model.weighted(mapw=0), test).boundary == pytest.approx(predict(words_only, test).boundary)
    once, twice = (predict(model.weighted(lmw=0, mapw=mapw), test) for mapw in (1, 2))
    assert once.evidence == ("times", "speakers")
    assert twice.boundary == pytest.approx(sigmoid(2 * logit(once.boundary) - logit(model.prior)))


def test_maxent_does_not_trust_an_hmm_that_only_remembers():
    def noise(seed):
        random = np.random.default_rng(seed)
        pairs = zip(random.integers(150, size=600), random.random(600) < 0.3, strict=True)
        return Recording(tuple(Word(f"w{word}", closes="untyped" if ends else None) for word, ends in pairs))

    model = fit("maxent", [noise(0)], cutoff=1)
    assert accuracy(model.hmm, noise(0)) > 0.95
    assert predict(model, noise(0)).boundary[:-2].max() < 0.7


def test_boost_reports_the_features_that_it_used():
    uses = fit("boost", [gestured(0)]).features_used()
    assert (uses[0].family, uses[0].rounds) == ("gesture", 40)
    assert sum(use.share for use in uses) == pytest.approx(1)


def test_needs_name_what_each_feature_lacks_without():
    timed = talk(0)
    for recording, sources in (
        (timed, {"times", "speakers"}),
        (Recording(tuple(timed_words(TALK))), {"times"}),
        (gestured(0), {"times", "gestures"}),
    ):
        table = feature_table(Evidence(recording), ["pause", "duration", "pitch", "energy", "turn", "gesture"])
        known = {name for name, column in table.items() if not np.isnan(column).all()}
        assert known == {name for name in table if needs([name]) <= sources}


def test_richer_feature_sets_come_first():
    sets = feature_sets(features_of(None), fallbacks=True)
    assert not any(set(earlier) < set(later) for at, earlier in enumerate(sets) for later in sets[at:])


def test_timing_context_counts_words_around_pauses():
    gaps = GapTable.of(Evidence(Recording(tuple(timed_words("a b | c d e | f")))), features_of(["context"]))
    assert gaps.column("words_since_pause")[:5].tolist() == [1, 2, 1, 2, 3]
    assert gaps.column("words_until_pause")[:5].tolist() == [1, 3, 2, 1, 1]
    assert gaps.column("pause_next")[:4].tolist() == [0.8, 0, 0, 0.8]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("text", "families", "options", "message"),
    [
        ("one long sentence |", None, {}, "no boundaries"),
        ("", None, {}, "no words"),
        ("yes | no | yes |", None, {}, "after every word"),
        (TALK, ("pitch",), {}, "no pitch features"),
        (TALK, ("lexicon",), {}, "'lexicon' is not a family"),
        (TALK, None, {"tres": 3}, "no setting 'tres'; its settings are"),
        (TALK, None, {"cutoff": "1.5"}, "cutoff must be a whole number"),
        (TALK, None, {"fallbacks": "perhaps"}, "yes or no"),
    ],
)
def test_bad_training_gets_a_clear_error(method, text, families, options, message):
    with pytest.raises(ClausulaError, match=message):
        fit(method, [Recording(tuple(timed_words(text)))], families, **options)


@pytest.mark.parametrize("method", METHODS)
def test_the_least_training_data_is_enough(method):
    recording = Recording(tuple(timed_words("yes | it is |")))
    assert np.isfinite(predict(fit(method, [recording]), talk(0)).boundary).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_stored_model_stands_alone_and_is_the_same_each_time(method, tmp_path):
    trained(method).store().save(tmp_path / "one.model")
    fit(method, map(talk, range(3))).store().save(tmp_path / "two.model")
    assert (tmp_path / "one.model").read_bytes() == (tmp_path / "two.model").read_bytes()
    found = predict(load_model(tmp_path / "one.model"), talk(9))
    assert (found.boundary == predict(trained(method), talk(9)).boundary).all()


def damaged_json(value):
    """Copies with one thing wrong. Of a list or a long table, only the start is touched."""
    yield from (None, "x", -1, float("nan"), 10**400, [], {})
    if isinstance(value, dict):
        for key in list(value)[:8]:
            yield {name: item for name, item in value.items() if name != key}
            yield from (value | {key: item} for item in damaged_json(value[key]))
    elif isinstance(value, list) and value:
        yield from ([item, *value[1:]] for item in damaged_json(value[0]))


@pytest.mark.parametrize("method", METHODS)
def test_a_damaged_model_is_refused_or_harmless(method, tmp_path):
    path = tmp_path / "damaged.model"
    fit(method, [talk(0, 10)], ("lexical", "pause")).store().save(path)
    sound, test = Stored.load(path), Evidence(talk(9, 3))
    damaged = [
        replace(sound, settings=settings)
        for settings in damaged_json(sound.settings)
        if settings and isinstance(settings, dict)
    ]
    for name, array in sound.arrays.items():
        wrong = array[:-1], array[::-1].copy(), array[None], array.astype(str), np.full_like(array, 99), array * np.nan
        damaged += [replace(sound, arrays=sound.arrays | {name: each}) for each in wrong]
    refused = 0
    for stored in damaged:
        try:
            model = trainable(method).restore(stored, "damaged")
        except (AttributeError, ClausulaError, IndexError, KeyError, TypeError, ValueError):
            refused, last_refused = refused + 1, stored
        else:
            boundary = model.predict(test, "acts").boundary
            assert ((boundary >= 0) & (boundary <= 1)).all()
    assert refused > len(damaged) / 2
    last_refused.save(path)
    with pytest.raises(ClausulaError, match=r"damaged\.model: .*damaged"):
        load_model(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ClausulaError, match="a damaged one"):
        load_model(path)


@pytest.mark.parametrize("method", METHODS)
def test_the_shipped_model_on_every_kind_of_input(method):
    model, words = load_model(method), timed_words(TALK, pause=1.5)
    timed = Recording(tuple(words))
    assert model.kinds == ("acts",)
    ends = {position for position, word in enumerate(words) if word.closes}
    for recording in (timed, drop_times(timed), replace(timed, language="de", is_language_certain=True)):
        assert set(np.argsort(predict(model, recording).boundary)[-len(ends) :]) == ends
        assert accuracy(model, recording) >= 0.9
    assert predict(model, replace(timed, language="de", is_language_certain=True)).evidence == ("times",)
    assert predict(model, Recording((Word("hello"),))).boundary.tolist() == [1]

    audio = AudioArray.of(voice([(word.start, word.end) for word in words], words[-1].end + 0.5), 16_000)
    rich = predict(model, replace(timed, audio=audio, gestures=(Gesture(0.3, 1.6),)))
    assert rich.evidence == ("words", "times", "audio", "gestures")
    with pytest.raises(ClausulaError, match="needs words"):
        predict(model, Recording(audio=audio))


def test_the_shipped_models_on_meetings(corpora):
    meetings = [recording for recording, _ in zip(CORPORA["mrda"].read(corpora, "test"), range(3), strict=False)]
    hmm = load_model("hmm")

    def errors(model):
        return np.mean([1 - accuracy(model, meeting) for meeting in meetings])

    assert errors(hmm) < min(errors(hmm.weighted(lmw=0)), errors(hmm.weighted(mapw=0)))
    assert all(errors(load_model(method)) < 0.07 for method in METHODS)
