"""Alignment by letters. The example conversation, spelled by ear in other scripts, stands in for other languages."""

from itertools import pairwise

import numpy as np
import pytest
from spoken_example import AUDIO, SAMPLES, TRUTH, TURNS, UNSAID, cue, respelled, share_right, sound, untimed

from clausula.corpora.clips import read_multicast
from clausula.records.audio import SAMPLE_RATE
from clausula.records.errors import ClausulaError
from clausula.records.words import Word
from clausula.speech.align.alignment import align
from clausula.speech.align.tokens import checked_languages


@pytest.mark.parametrize("script", ["latin", "cyrillic", "hebrew", "kana"])
def test_words_gain_times_and_scores_but_no_phones(script):
    words = respelled(untimed(TRUTH), script)
    aligned = align(words, AUDIO)
    assert [word._replace(start=None, end=None, score=None) for word in aligned] == words
    assert share_right(aligned, TRUTH) > 0.8
    assert all((word.score is None) == (word.start is None) for word in aligned)


@pytest.mark.parametrize("script", ["latin", "cyrillic", "hebrew", "kana"])
def test_another_text_is_refused(script):
    with pytest.raises(ClausulaError, match="does not match the speech"):
        align(respelled(UNSAID * 4, script), AUDIO)


def test_a_wrong_guess_at_the_language_does_no_harm():
    words = respelled(untimed(TRUTH), "latin")
    assert share_right(align(words, AUDIO, ["fr"] * len(words)), TRUTH) > 0.85


def test_a_recording_may_change_language():
    half = len(TRUTH) // 2
    words = untimed(TRUTH[:half]) + respelled(untimed(TRUTH[half:]), "cyrillic")
    aligned = align(words, AUDIO, ["en"] * half + ["ru"] * (len(words) - half))
    assert share_right(aligned, TRUTH) > 0.9
    assert [bool(word.phones) for word in aligned] == [at < half for at in range(len(words))]


def test_unspaced_text_is_aligned_the_same_however_it_is_cut():
    turns = ["".join(word.text for word in respelled(turn, "kana")) for turn in TURNS]
    phrases = align([Word(turn) for turn in turns], AUDIO)
    signs = iter(align([Word(sign) for turn in turns for sign in turn], AUDIO))
    for phrase, truth in zip(phrases, TURNS, strict=True):
        own = [sign for sign in (next(signs) for _ in phrase.text) if sign.score is not None]
        assert (phrase.start, phrase.end) == (own[0].start, own[-1].end)
        assert (phrase.start, phrase.end) == pytest.approx((truth[0].start, truth[-1].end), abs=0.3)
        assert all(before.start < before.end <= after.start for before, after in pairwise(own))


def test_digits_and_kanji_take_the_time_of_the_speech_that_they_stand_for():
    words = respelled(untimed(TRUTH), "kana")
    hidden = [at for at, word in enumerate(TRUTH) if word.end - word.start > 0.3][::4]
    for at in hidden:
        words[at] = Word("12" if at % 2 else "山")
    aligned = align(words, AUDIO, ["ja"] * len(words))
    middles = [(aligned[at].start + aligned[at].end) / 2 for at in hidden]
    assert np.mean([TRUTH[at].start < middle < TRUTH[at].end for at, middle in zip(hidden, middles, strict=True)]) > 0.8


def test_music_an_introduction_and_unsaid_text_are_passed_over():
    time = np.arange(20 * SAMPLE_RATE) / SAMPLE_RATE
    tune = 0.1 * np.sign(np.sin(2 * np.pi * time * 220 * 2 ** (np.floor(time * 3) % 8 / 12)))
    split = len(TURNS[0]) + len(TURNS[1])
    words = respelled(untimed(TRUTH[:split]) + UNSAID + untimed(TRUTH[split:]), "cyrillic")
    aligned = align(words, sound(tune, SAMPLES[::-1][: 20 * SAMPLE_RATE], SAMPLES))
    assert share_right(aligned[:split] + aligned[split + len(UNSAID) :], TRUTH, delay=40) > 0.85
    assert sum(word.score is not None for word in aligned[split : split + len(UNSAID)]) <= 2


def test_cues_out_of_step_are_corrected():
    words = [word for turn in TURNS for word in cue(respelled(turn, "cyrillic"), delay=25)]
    assert share_right(align(words, AUDIO), TRUTH) > 0.85


@pytest.mark.parametrize(
    ("text", "guess", "checked"),
    [
        ("tamolu wena kirapo sululu bemanga", "en", "und"),
        ("ask zorblat about that", "en", "en"),
        ("yeah okay right well yeah okay sure yeah right okay", "und", "en"),
        ("merci madame", "fr", "fr"),
    ],
)
def test_the_dictionary_corrects_a_plainly_wrong_guess(text, guess, checked):
    forms = text.split()
    assert set(checked_languages(forms, [guess] * len(forms))) == {checked}


def test_a_narrative_in_a_small_language(corpora):
    recording = read_multicast(corpora / "multicast", "nafsan-taapes")
    aligned = align(untimed(recording.words), recording.audio)
    starts, ends = ([time for word in recording.words if (time := word[edge]) is not None] for edge in (1, 2))
    utterances = np.cumsum([word.start is not None for word in recording.words]) - 1
    inside = [starts[at] <= (word.start or 0) + 0.1 <= ends[at] for word, at in zip(aligned, utterances, strict=True)]
    assert np.mean(inside) > 0.95
