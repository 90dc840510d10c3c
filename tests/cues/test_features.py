"""Each feature on words and sound whose answer is known."""

from dataclasses import replace
from math import log

import numpy as np
import pytest
from builders import RATE, timed_words, unlabelled, voice

from clausula.cues.evidence import Evidence
from clausula.cues.table import FAMILIES, feature_table
from clausula.formats.audio import AudioArray
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Phone, Word

NAN = np.nan


def table(words, samples=None, **more):
    audio = None if samples is None else AudioArray.of(samples, RATE)
    return feature_table(Evidence(Recording(tuple(words), audio=audio, **more)))


def assert_columns(found, **expected):
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, atol=1e-9, err_msg=name)


def test_pauses():
    words = [Word("a", 0, 1), Word("b", 1.04, 2), Word("c", 2.05, 3), Word("d", 3.45, 4), Word("e", 3.9, 5)]
    assert_columns(
        table(words),
        pause=[0, 0.05, 0.45, 0, NAN],
        has_pause=[0, 1, 1, 0, NAN],
        pause_previous=[NAN, 0, 0.05, 0.45, 0],
        pause_relative=[0, 0.2, 1.8, 0, NAN],
    )


def test_turns_and_overlap():
    # A: one two three . . . . four
    # B:      hm      so
    # C:      ah
    first = [Word("one", 0, 1, "A"), Word("two", 1, 2, "A"), Word("three", 2, 3, "A"), Word("four", 5, 6, "A")]
    others = [Word("hm", 1.2, 1.6, "B"), Word("so", 3.5, 4, "B"), Word("ah", 1.3, 1.5, "C")]
    assert_columns(
        table(first + others),
        turn=[0, 0, 1, 1, 1, 1, 1],
        speaker_change=[0, 1, 1, 0, 1, 1, 1],
        others_words=[0, 2, 1, 0, 2, 1, 3],
        overlap_speakers=[2, 2, 1, 0, 2, 0, 2],
        overlap=[1, 1, 1, 0, 1, 0, 1],
        until_other_starts=[0.2, -0.8, 0.5, NAN, -0.3, 1, 0.5],
        time_in_turn=[1, 2, 3, 1, 0.4, 0.5, 0.2],
        words_in_turn=[1, 2, 3, 1, 1, 1, 1],
    )


def test_without_speaker_labels_only_pauses_show_turns():
    assert_columns(table(timed_words("a b | c")), turn=[0, 1, 1], overlap=[NAN] * 3, speaker_change=[NAN] * 3)


def test_gender_is_as_the_input_gives_it():
    words = [Word("a", speaker=name) for name in "ABCD"]
    assert_columns(table(words, genders={"A": "Female", "B": "m", "C": "x"}), is_female=[1, 0, NAN, NAN])


def spoken(labels, durations, start=0.0):
    edges = start + np.append(0, np.cumsum(durations))
    phones = tuple(Phone(*each) for each in zip(labels.split(), edges[:-1], edges[1:], strict=True))
    return Word("word", edges[0], edges[-1], phones=phones)


@pytest.mark.parametrize(
    ("labels", "stressed"),
    [
        ("Y AO1 N D ER0 Z", 0.2),
        ("Y AO N D ER Z", NAN),
        ("y ao1 n d er0 z", 0.2),
        ("ˈj ɔː n d ɚ z", 0.2),
        ("j aʊ̯ n ˈd n̩ z", 0.1),
        ("t ỹ n d ɛ̃ z", NAN),
    ],
)
def test_vowels_and_rhymes_in_any_alphabet(labels, stressed):
    found = table([spoken(labels, [0.05, 0.2, 0.06, 0.04, 0.1, 0.13])])
    assert_columns(
        found, last_vowel=0.1, max_vowel=0.2, last_rhyme=0.23, max_rhyme=0.26, last_phone=0.13, stressed_vowel=stressed
    )
    assert 0 < found["max_vowel_norm"][0] < 4


def test_phones_are_normalised_by_their_own_statistics():
    usual = [spoken("S AA1 T", [0.1, 0.2 + 0.04 * sign, 0.05 + 0.02 * sign]) for sign in [-1, 1] * 500]
    found = table([*usual, spoken("S AA1 T", [0.1, 0.28, 0.05]), spoken("S T", [0.1, 0.07])])
    names = "last_vowel_norm max_vowel_norm stressed_vowel_norm last_rhyme_norm max_rhyme_norm last_phone_norm"
    assert [found[name][-2] for name in names.split()] == pytest.approx([2, 2, 2, 1, 1, 0], abs=0.06)
    assert np.isnan(found["max_rhyme"][-1])
    assert found["last_phone_norm"][-1] == pytest.approx(1, abs=0.06)


def test_a_word_said_twice_as_slowly_is_lengthened():
    words = [Word("cat", second, second + (0.5 if second == 100 else 0.25)) for second in range(200)]
    found = table(words)
    assert found["word_duration"][100] == 0.5
    assert found["start_to_start"][100] == 1
    for lengthening in (
        found["word_lengthening"][100],
        found["word_lengthening_own"][100],
        found["next_lengthening"][99],
    ):
        assert lengthening == pytest.approx(log(2), abs=0.01)
    assert np.isnan(found["last_vowel"]).all()


# Two words of 0.6 s. Each has its pitch in Hz and its level in dB at its start and its end, with a line between.
GLIDES = [(0.5, (150, 110), (0, -9)), (1.5, (170, 200), (-4, 2))]
LENGTH = 0.6
GLIDE_WORDS = [Word("ah", start, start + LENGTH, "A") for start, _, _ in GLIDES]


def glides():
    samples = voice([], 2.6)
    for start, hz, decibels in GLIDES:
        count = round(LENGTH * RATE)
        phase = 2 * np.pi * np.cumsum(np.geomspace(*hz, count)) / RATE
        buzz = sum(np.sin(phase * harmonic) / harmonic for harmonic in range(1, 6))
        samples[round(start * RATE) :][:count] += 0.1 * buzz * 10 ** (np.linspace(*decibels, count) / 20)
    return samples


@pytest.fixture(scope="module")
def first_gap():
    return {name: column[0] for name, column in table(GLIDE_WORDS, glides()).items()}


def true_values(family, origin, scale):
    """Each shared feature, worked out from the lines themselves."""
    one, two = (np.linspace(*(np.log(hz) if family == "pitch" else db), 601) for _, hz, db in GLIDES)
    read = {"min": np.min, "max": np.max, "mean": np.mean, "first": lambda v: v[0], "last": lambda v: v[-1]}
    falling, rising = (one[-1] - one[0]) / LENGTH, (two[-1] - two[0]) / LENGTH
    values = {
        "word_change": one[-1] - one[0],
        "last_slope": falling,
        "next_slope": rising,
        "last_slope_sign": -1,
        "next_slope_sign": 1,
        "slope_change": falling - rising,
        "slope_across": (two[0] - one[-1]) / 0.4,
    }
    values |= {f"next_{name}": (of(two) - origin) / scale for name, of in read.items()}
    for region, size in {"word": 601, "200ms": 201, "500ms": 501}.items():
        before, after = one[-size:], two[:size]
        values |= {f"{region}_{name}": (of(before) - origin) / scale for name, of in read.items()}
        values |= {f"{region}_{a}_to_{b}": read[a](before) - read[b](after) for a in read for b in read}
        values |= {f"{region}_range": np.ptp(before), f"{region}_trend_before": falling}
        values |= {f"{region}_trend_after": rising}
        values |= {f"{region}_{name}_hz": np.exp(of(before)) for name, of in read.items()}
        values |= {f"{region}_{name}_above": np.exp(of(before)) - np.exp(origin) for name, of in read.items()}
    return {f"{family}_{name}": value for name, value in values.items()}


@pytest.mark.parametrize("feature", FAMILIES["pitch"].features, ids=lambda feature: feature.name)
def test_pitch_features_of_known_glides(first_gap, feature):
    frames = np.concatenate([np.linspace(*np.log(hz), 60) for _, hz, _ in GLIDES])
    baseline, topline = frames.mean() - log(2) / 2, frames.mean() + 2 * frames.std()
    expected = true_values("pitch", baseline, 1) | {
        "pitch_baseline": np.exp(baseline),
        "pitch_topline": np.exp(topline),
        "pitch_range": np.exp(topline) - np.exp(baseline),
        "pitch_last_in_range": (log(110) - baseline) / (topline - baseline),
        "pitch_step_in_range": log(110 / 170) / (topline - baseline),
    }
    tolerance = {"Hz": 3, "log ratio": 0.02, "log ratio/s": 0.07, "ratio": 0.03}.get(feature.unit, 0)
    assert first_gap[feature.name] == pytest.approx(expected[feature.name], abs=tolerance)


@pytest.mark.parametrize("feature", FAMILIES["energy"].features, ids=lambda feature: feature.name)
def test_energy_features_of_known_ramps(first_gap, feature):
    frames = np.concatenate([np.linspace(*decibels, 60) for _, _, decibels in GLIDES])
    tolerance = {"z": 0.2, "dB": 0.7, "dB/s": 2.5}.get(feature.unit, 0)
    expected = true_values("energy", frames.mean(), frames.std())[feature.name]
    assert first_gap[feature.name] == pytest.approx(expected, abs=tolerance)


def test_break_features_of_a_known_pause(first_gap):
    assert first_gap["break_length"] == pytest.approx(0.4, abs=0.04)
    assert first_gap["break_silence"] == pytest.approx(0.4, abs=0.07)
    assert first_gap["break_reset"] == pytest.approx(-first_gap["pitch_200ms_mean_to_mean"], abs=0.01)
    assert first_gap["break_rank"] == first_gap["break_over_fold"] == 1


def test_gain_changes_nothing(first_gap):
    for name, column in table(GLIDE_WORDS, glides() / 20).items():
        np.testing.assert_allclose(column[0], first_gap[name], atol=0.01, err_msg=name)


@pytest.mark.parametrize("speakers", [("A", "B"), (None, None)])
@pytest.mark.parametrize("is_call", [False, True])
def test_each_voice_has_its_own_baseline_and_level(speakers, is_call):
    words = [Word("ah", second + 0.2, second + 0.7, speakers[second % 2]) for second in range(6)]
    spans = [(word.start, word.end) for word in words]
    sides = np.array([voice(spans[::2], 6, hz=110), 0.3 * voice(spans[1::2], 6, hz=210)])
    found = table(words, sides if is_call else sides.sum(axis=0))
    assert found["pitch_baseline"] == pytest.approx(np.array([110, 210] * 3) / np.sqrt(2), rel=0.02)
    assert found["energy_word_mean"] == pytest.approx(0, abs=0.2)


def test_a_window_stops_short_of_another_speaker():
    samples = voice([(0.2, 0.8)], 1.5, hz=220) + voice([(0.9, 1.1)], 1.5, hz=110)
    found = table([Word("so", 0.2, 0.82, "A"), Word("hm", 0.9, 1.1, "B")], samples)
    assert found["pitch_500ms_range"][1] < 0.05


def test_labels_marks_and_the_order_of_rows_change_nothing():
    words = timed_words("Is it done? |? It is. |", "A") + timed_words("Yes, | good. |", "B", start=0.6)
    bare = sorted(
        (word._replace(text=word.text.lower().strip("?.,")) for word in unlabelled(words)), key=lambda w: w[1]
    )
    order = np.argsort([word.start for word in words], kind="stable")
    samples = voice([(word.start, word.end) for word in words], 3)
    assert_columns(table(bare, samples), **{name: column[order] for name, column in table(words, samples).items()})


SOUNDS = {
    "silence": np.zeros(3 * RATE, np.float32),
    "clipping": np.clip(glides() * 100, -1, 1),
    "a tenth of a second": voice([(0, 0.1)], 0.1),
    "no samples": np.zeros(0, np.float32),
    "NaN": np.where(np.arange(len(glides())) % 5000 == 0, np.nan, glides()),
    "no audio": None,
}
WORDS = {
    "none": [],
    "one": GLIDE_WORDS[:1],
    "timed": GLIDE_WORDS,
    "no speakers": [word._replace(speaker=None) for word in GLIDE_WORDS],
    "untimed": [Word("a"), Word("b")],
    "partly timed": [Word("a", 0.5), Word("b"), Word("c", 1.5, 1.5), Word("d", 1.6)],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sound", SOUNDS)
@pytest.mark.parametrize("words", WORDS)
def test_odd_input_gives_a_whole_table(sound, words):
    found = table(WORDS[words], SOUNDS[sound])
    assert list(found) == [feature.name for family in FAMILIES.values() for feature in family.features]
    assert all(column.shape == (len(WORDS[words]),) and not np.isinf(column).any() for column in found.values())
    if sound in ("silence", "no audio") or words == "untimed":
        assert np.isnan(found["pitch_word_mean"]).all()
    elif sound in ("clipping", "NaN") and words == "timed":
        assert found["pitch_word_mean_hz"] == pytest.approx([128, 184], rel=0.03)


def test_families_are_computed_once_and_only_when_asked_for():
    evidence = Evidence(replace(Recording(tuple(GLIDE_WORDS)), gestures=()))
    pauses = feature_table(evidence, ["pause"])
    assert list(pauses) == [feature.name for feature in FAMILIES["pause"].features]
    assert feature_table(evidence)["pause"] is pauses["pause"]
    with pytest.raises(ClausulaError, match="'colour' is not a family"):
        feature_table(evidence, ["colour"])
