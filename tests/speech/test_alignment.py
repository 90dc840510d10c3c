"""Forced alignment of the example conversation, whole and spoiled in the ways that real input is."""

from itertools import pairwise

import numpy as np
import pytest
from spoken_example import (
    AUDIO,
    EXAMPLES,
    SAMPLES,
    SECONDS,
    TRUTH,
    TURNS,
    UNSAID,
    between,
    cue,
    share_right,
    sound,
    untimed,
)

from clausula.formats.audio import AudioArray
from clausula.records.audio import SAMPLE_RATE
from clausula.records.errors import ClausulaError
from clausula.records.words import Word, spread_over
from clausula.speech.align.alignment import align
from clausula.speech.align.cue_times import lanes


def test_a_written_transcript_gains_times_phones_and_scores_and_nothing_else_changes(capfd):
    turns = [line.split(": ") for line in (EXAMPLES / "conversation.txt").read_text().splitlines()]
    words = [word for speaker, text in turns for word in spread_over(text.replace("twelve", "12"), None, None, speaker)]
    words[-1] = words[-1]._replace(closes="statement")
    aligned = align(words, AUDIO)

    assert [word._replace(start=None, end=None, phones=(), score=None) for word in aligned] == words
    assert share_right(aligned, TRUTH) > 0.95
    assert all(before.end <= after.start for before, after in pairwise(aligned))
    for word in aligned:
        assert (word.phones[0].start, word.phones[-1].end) == (word.start, word.end)
        assert all(before.start < before.end == after.start for before, after in pairwise(word.phones))
    assert [phone.label for word in aligned if word.text == "12" for phone in word.phones] == ["T", "W", "EH", "L", "V"]
    assert capfd.readouterr() == ("", "")


def test_scores_tell_wrong_words_from_right_ones():
    wrong = dict(zip(range(5, len(TRUTH), 10), UNSAID, strict=False))
    scores = [word.score for word in align([wrong.get(at, word) for at, word in enumerate(untimed(TRUTH))], AUDIO)]
    assert all(0 <= score <= 1 for score in scores if score is not None)
    assert np.mean([(scores[at] or 0) < 0.5 for at in wrong]) > 0.8
    assert np.mean([(score or 0) > 0.5 for at, score in enumerate(scores) if at not in wrong]) > 0.8


def test_speech_missing_from_the_transcript_is_passed_over():
    kept = [word for word in TRUTH if not 10 < word.start < 25]
    assert share_right(align(untimed(kept), AUDIO), kept) > 0.9


def test_music_and_silence_are_passed_over():
    time = np.arange(40 * SAMPLE_RATE) / SAMPLE_RATE
    tune = 0.1 * np.sign(np.sin(2 * np.pi * time * 220 * 2 ** (np.floor(time * 3) % 8 / 12)))
    assert share_right(align(untimed(TRUTH), sound(tune, 0 * tune, SAMPLES)), TRUTH, delay=80) > 0.95


def test_unsaid_words_and_notes_stay_untimed():
    extra = [Word("[laughs]"), Word("—"), *UNSAID]
    split = len(TURNS[0])
    aligned = align(untimed(TRUTH[:split]) + extra + untimed(TRUTH[split:]), AUDIO)
    assert aligned[split : split + len(extra)] == tuple(extra)
    assert share_right(aligned[:split] + aligned[split + len(extra) :], TRUTH) > 0.95


def test_unsaid_text_that_shares_phrases_with_the_speech_is_passed_over():
    decoys = [word for first in range(0, len(TRUTH), 20) for word in untimed(TRUTH[first : first + 5]) + UNSAID[:15]]
    aligned = align(decoys + UNSAID * 8 + untimed(TRUTH), AUDIO)
    assert share_right(aligned[-len(TRUTH) :], TRUTH) > 0.95


def test_an_excerpt_is_found_deep_in_a_long_transcript():
    aligned = align(UNSAID * 120 + untimed(TRUTH) + UNSAID * 10, AUDIO)
    assert share_right(aligned[120 * len(UNSAID) :][: len(TRUTH)], TRUTH) > 0.95


def test_a_trailer_does_not_use_up_the_words_before_it():
    aligned = align(untimed(TRUTH), sound(between(SECONDS - 10, SECONDS), np.zeros(30 * SAMPLE_RATE), SAMPLES))
    assert share_right(aligned, TRUTH, delay=40) > 0.95


def test_repeated_text_is_followed_in_order():
    aligned = align(untimed(TRUTH) * 3, sound(SAMPLES, SAMPLES, SAMPLES))
    for repeat in range(3):
        assert share_right(aligned[repeat * len(TRUTH) :][: len(TRUTH)], TRUTH, delay=repeat * SECONDS) > 0.95


@pytest.mark.parametrize("delay", [0.3, -1.0, 25.0])
def test_cues_listed_speaker_by_speaker_even_if_out_of_step(delay):
    turns = sorted(TURNS, key=lambda turn: turn[0].speaker)
    aligned = align([word for turn in turns for word in cue(turn, delay)], AUDIO)
    assert share_right(aligned, [word for turn in turns for word in turn]) > 0.95


def test_a_cue_picks_between_two_sayings_of_the_same_words():
    aligned = align(cue(TURNS[1], SECONDS), sound(SAMPLES, SAMPLES))
    assert share_right(aligned, TURNS[1], delay=SECONDS) > 0.9


def test_one_speakers_cue_may_span_anothers():
    anna, ben = ([word for word in TRUTH if word.speaker == speaker] for speaker in ("ANNA", "BEN"))
    words = cue(anna) + cue(ben)
    assert len(lanes(words)) == 2
    assert share_right(align(words, AUDIO), anna + ben) > 0.9


def test_speakers_who_take_turns_share_a_lane():
    words = spread_over("a b", 0, 1, "A") + spread_over("e", 4, 5, "A") + spread_over("c d", 0.9, 3, "B")
    assert lanes(words) == [[(0, 0, 1), (1, 0, 1), (3, 0.9, 3), (4, 0.9, 3), (2, 4, 5)]]


def test_a_single_word():
    (word,) = TURNS[4]
    clip = sound(between(word.start - 0.2, word.end + 0.3))
    assert share_right(align(untimed([word]), clip), [word], delay=0.2 - word.start) == 1


def test_quiet_stereo_at_another_rate():
    telephone = np.concatenate([block.mean(axis=0) for block in AUDIO.blocks(8000)])
    audio = AudioArray.of([telephone * 1e-3, telephone * 0], 8000)
    assert share_right(align(untimed(TRUTH), audio), TRUTH) > 0.9


@pytest.mark.parametrize(
    ("words", "samples"),
    [
        (UNSAID * 4, SAMPLES),
        (TRUTH, SAMPLES[::-1]),
        (TRUTH, np.zeros(5 * SAMPLE_RATE)),
        (TRUTH, np.full(SAMPLE_RATE, np.nan)),
        (TRUTH, SAMPLES[:1600]),
        (TRUTH, SAMPLES[:10]),
    ],
    ids=["other text", "backwards", "silence", "not numbers", "a tenth of a second", "less than a frame"],
)
def test_a_transcript_that_does_not_belong_is_refused(words, samples):
    with pytest.raises(ClausulaError, match="does not match the speech in the audio"):
        align(words, sound(samples))


def test_nothing_to_align():
    assert align([], AUDIO) == ()
    with pytest.raises(ClausulaError, match="no words to align"):
        align([Word("[music]"), Word("♪")], AUDIO)
