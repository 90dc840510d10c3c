"""The linear fold, from its two lines to its units."""

import numpy as np
import pytest
from builders import RATE, voice

from clausula.cues.evidence import Evidence
from clausula.detectors.papers.fold import LinearFold
from clausula.formats.audio import AudioArray
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word
from clausula.segmenting.steps import Settings, segment_recording
from clausula.signal.breaks import find_breaks
from clausula.signal.folding import best_fold, fold_map


def syllables(*phrases, start=0.3):
    """Each phrase is a count of 0.2 s syllables, which have short breaks between them, and then a pause."""
    spans = []
    for count, pause in phrases:
        for index in range(count):
            spans.append((start, start + 0.2))
            start += 0.2 + (pause if index == count - 1 else 0.06 + 0.02 * (index % 4))
    return spans


def units_of(samples, words=()):
    recording = Recording(tuple(words), audio=AudioArray.of(samples, RATE), language="en")
    return segment_recording(recording, Settings(LinearFold())).units


def ends_of(samples):
    return [unit.end for unit in units_of(samples)]


def say(spans, hz=120):
    return voice(spans, spans[-1][1] + 0.5, hz)


@pytest.mark.parametrize("seed", range(5))
def test_the_fold_is_the_best_of_all_two_line_fits(seed):
    lengths = np.sort(np.random.default_rng(seed).lognormal(-2, 1, 40))

    def error(part):
        return np.polyfit(np.arange(len(part)), part, 1, full=True)[1].sum() if len(part) > 2 else 0

    assert best_fold(lengths) == min(range(1, 40), key=lambda cut: error(lengths[:cut]) + error(lengths[cut:]))


def test_a_full_upper_part_is_folded_again():
    lengths = np.concatenate([np.linspace(0.02, 0.1, 100), np.linspace(0.4, 0.5, 20), [0.8, 0.85, 0.9]])
    crowded, sparse = fold_map(lengths, seconds=30), fold_map(lengths, seconds=300)
    assert (crowded.threshold, sparse.threshold) == (0.8, 0.4)
    assert crowded.passes.tolist() == [0] * 100 + [1] * 20 + [2] * 3
    assert crowded.rank == pytest.approx(np.arange(1, 124) / 123)


def test_pauses_that_are_alike_are_not_folded_apart():
    assert fold_map(np.append(np.linspace(0.02, 0.1, 50), np.linspace(0.6, 0.7, 10)), seconds=20).threshold == 0.6


def test_each_turn_has_its_own_map():
    quick = syllables((8, 0.35), (8, 0.35), (8, 0.1))
    slow = syllables((8, 0.8), (8, 0.8), (8, 0), start=quick[-1][1] + 0.1)
    (channel,) = Evidence(Recording(audio=AudioArray.of(say(quick + slow), RATE))).sound.channels
    breaks = find_breaks(channel, np.array([slow[0][0]]))
    assert breaks.threshold[[0, -1]] == pytest.approx([0.35, 0.8], abs=0.04)


def test_long_pauses_end_units():
    spans = syllables((8, 0.6), (8, 0.7), (8, 3), (8, 0))
    units = units_of(say(spans))
    assert [unit.start for unit in units] == pytest.approx([span[0] for span in spans[::8]], abs=0.04)
    assert [unit.end for unit in units] == pytest.approx([span[1] for span in spans[7::8]], abs=0.04)
    assert {(unit.speaker, unit.text) for unit in units} == {(None, "")}


def test_an_early_break_is_a_hesitation():
    spans = syllables((1, 0.7), (8, 0.7), (8, 0))
    assert ends_of(say(spans)) == pytest.approx([spans[8][1], spans[-1][1]], abs=0.04)


@pytest.mark.parametrize(("pauses", "winner"), [((0.6, 0.7), 9), ((0.7, 0.6), 7)])
def test_of_two_close_breaks_the_longer_wins(pauses, winner):
    spans = syllables((8, pauses[0]), (2, pauses[1]), (8, 0))
    assert ends_of(say(spans)) == pytest.approx([spans[winner][1], spans[-1][1]], abs=0.04)


def test_a_pitch_reset_beats_a_longer_break():
    spans = syllables((8, 0.6), (2, 0.7), (8, 0))
    samples = say(spans[8:], hz=190) + voice(spans[:8], spans[-1][1] + 0.5, hz=110)
    assert ends_of(samples) == pytest.approx([spans[7][1], spans[-1][1]], abs=0.04)


def test_a_unit_keeps_its_unvoiced_sounds():
    samples = voice([(0.5, 1.5)], 2.5)
    for start in (0.35, 1.5):
        samples[round(start * RATE) :][:2400] += np.random.default_rng(0).normal(0, 0.03, 2400)
    (unit,) = units_of(samples)
    assert (unit.start, unit.end) == pytest.approx((0.35, 1.65), abs=0.04)


def test_each_side_of_a_call_is_a_speaker():
    call = np.array([voice([(0.3, 1.3), (3, 4)], 4.5), voice([(1.6, 2.6)], 4.5, hz=200)])
    assert [unit.speaker for unit in units_of(call)] == ["channel 1", "channel 2", "channel 1"]


def test_cuts_go_to_the_gaps_between_words():
    spans = syllables((6, 0.7), (6, 0.1), (6, 0.1), (6, 0))
    speakers = "A" * 12 + "B" * 6 + "A" * 6
    words = [Word("la", start + 0.05, end + 0.05, who) for (start, end), who in zip(spans, speakers, strict=True)]
    assert [len(unit.words) for unit in units_of(say(spans), words)] == [6, 6, 6, 6]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("samples", [np.zeros(RATE), np.zeros(0), np.full(RATE, np.nan), voice([], 0.1)])
def test_silence_has_no_units(samples):
    assert units_of(samples) == ()


def test_the_fold_needs_audio():
    with pytest.raises(ClausulaError, match="needs audio"):
        segment_recording(Recording((Word("hello", 0, 1),)), Settings(LinearFold()))
