"""The registry of features, and what an Evidence keeps and shares."""

from dataclasses import replace

import numpy as np
import pytest
from builders import RATE, timed_words, unlabelled, voice

from clausula.corpora.labels import in_spoken_order
from clausula.cues.context import CUE_SCALES, word_context
from clausula.cues.evidence import Evidence
from clausula.cues.registry import FEATURES, REGISTRY, feature_columns, feature_names, needs
from clausula.formats.audio import AudioArray
from clausula.records.recording import Recording
from clausula.records.words import Word

WORDS = tuple(unlabelled(timed_words("so we can | do that next | week")))
TWO_SPEAKERS = in_spoken_order(
    timed_words("So we can. | Do that, | then.", "A") + timed_words("Yes. | Okay.", "B", 0.9)
)


def test_each_feature_is_declared_once():
    assert len(FEATURES) == sum(len(family.features) for family in REGISTRY.values())


@pytest.mark.parametrize("family", REGISTRY)
def test_a_family_computes_just_what_it_declares(family):
    audio = AudioArray.of(voice([(word.start, word.end) for word in TWO_SPEAKERS], 4), RATE)
    evidence, own = Evidence(Recording(TWO_SPEAKERS, audio=audio)), REGISTRY[family]
    computed = own.compute(evidence, *[feature_columns(evidence, own.built_from)] * bool(own.built_from))
    assert set(computed) - set(own.built_from) == set(feature_names([family]))
    assert all(len(column) == len(TWO_SPEAKERS) for column in computed.values())
    assert needs(own.built_from) <= needs(feature_names([family]))
    assert all(not len(column) for column in feature_columns(Evidence(Recording()), feature_names([family])).values())


def test_a_feature_is_undefined_without_what_it_needs():
    numeric = [name for name in FEATURES if needs([name]) - {"words", "times"}]
    for name, column in feature_columns(Evidence(Recording(WORDS)), numeric).items():
        assert np.isnan(column).all(), name


def test_the_tagger_reads_the_features_of_the_same_names():
    evidence = Evidence(Recording(TWO_SPEAKERS))
    table = np.column_stack(list(feature_columns(evidence, CUE_SCALES).values()))
    np.testing.assert_allclose(word_context(evidence.timeline, list(map(len, evidence.forms))), table, atol=0.005)


def test_word_grams_stay_within_a_speaker():
    evidence = Evidence(Recording((Word("A", speaker="x"), Word("c", speaker="y"), Word("b.", speaker="x"))))
    found = feature_columns(evidence, ["three words"])["three words"]
    assert found.tolist() == ["<EDGE> a b", "<EDGE> c <EDGE>", "a b <EDGE>"]


def test_variants_share_measurements_whichever_asks_first():
    calls = []

    def measure(evidence):
        calls.append(evidence)
        return len(calls)

    evidence = Evidence(Recording(WORDS))
    variant = evidence.with_answers([None] * len(WORDS), "acts").with_features({})
    assert (variant.measured(measure), evidence.measured(measure), calls) == (1, 1, [evidence])
    assert variant.timeline is evidence.timeline


def test_answers_label_a_copy_and_unknown_gaps_split_its_streams():
    evidence = Evidence(Recording(WORDS))
    endings = [None, None, "statement", None, None, None, "question"]
    example = evidence.with_answers(endings, "acts", unknown={3, 6})
    assert [word.closes for word in example.recording.words] == endings
    assert replace(example.recording, words=WORDS, kind=None) == evidence.recording
    assert [stream.tolist() for stream in example.given.streams] == [[0, 1, 2, 3], [4, 5, 6]]
    assert feature_columns(example, ["pause"])["pause"][3] == 0
    assert feature_columns(example, ["next word"])["next word"][3] == "<EDGE>"
    assert feature_columns(evidence, ["next word"])["next word"][3] == "that"


def test_a_replaced_feature_changes_those_built_from_it_in_the_variant_only():
    evidence = Evidence(Recording(WORDS))
    variant = evidence.with_features({"pause": np.arange(7.0)}).with_answers([None] * 7, None)
    assert feature_columns(variant, ["pause_next"])["pause_next"][:3].tolist() == [1, 2, 3]
    assert feature_columns(evidence, ["pause_next"])["pause_next"][:3].tolist() == [0, 0.8, 0]
