import numpy as np
import pytest
from builders import timed_words

from clausula.corpora.labels import in_spoken_order
from clausula.cues import gesture
from clausula.cues.evidence import Evidence
from clausula.evaluation.gesture_ratio import ALL_WORDS, BETWEEN, gesture_ratios
from clausula.records.gestures import Gesture, HandMotion
from clausula.records.recording import Recording
from clausula.records.words import Word
from clausula.signal.hands import DETECTED, UNSEEN, find_gestures, find_phases

# Word i lasts from second i to second i + 1.
TWELVE = tuple(timed_words("a b c d | e f g h | i j k l |", "A", length=1, pause=0))


def columns(gestures, words=TWELVE, hands=()):
    return gesture.compute(Evidence(Recording(words, gestures=gestures, hands=hands)))


def marked(column):
    return np.flatnonzero(column == 1).tolist()


def raised_hand(speaker=None):
    """The right hand rests, rises from 3 to 4 s, holds until 5 s, falls until 6 s, and rests until 9 s."""
    times = np.arange(0, 9, 0.04)
    positions = np.random.default_rng(0).normal(-0.2, 0.002, (len(times), 2, 2))
    positions[:, 1, 1] += np.interp(times, [3, 4, 5, 6], [0, 0.6, 0.6, 0])
    return HandMotion(times, positions, speaker)


def test_words_around_a_gesture():
    found = columns((Gesture(3.6, 7.0, "A"),))
    starts, ends = ([marked(found[gesture.edge_name(edge, at)]) for at in gesture.OFFSETS] for edge in gesture.EDGES)
    assert marked(found["gesture_inside"]) == [4, 5, 6]
    assert starts == [[0], [1], [2], [3], [4], [5], [6]]
    assert ends == [[4], [5], [6], [], [7], [8], [9]]


def test_offsets_stop_at_the_ends_of_the_speech():
    found = columns((Gesture(1, 11, "A"),))
    assert marked(found["gesture_start_before_2"]) == marked(found["gesture_end_after_2"]) == []


def test_unknown_is_not_the_absence_of_gestures():
    assert all(np.isnan(column).all() for column in columns(None).values())
    assert (columns(())["gesture_inside"] == 0).all()
    assert np.isnan(columns((Gesture(0, 1),), (Word("a"), Word("b")))["gesture_inside"]).all()
    assert np.isnan(columns((Gesture(0, 5, "B"),))["gesture_inside"]).all()
    off_camera = columns((Gesture(0, 2, "A", UNSEEN),))
    assert np.isnan(off_camera["gesture_inside"]).tolist() == [True] * 2 + [False] * 10
    assert marked(off_camera["gesture_end_after_1"]) == []


def test_a_gesture_with_no_speaker_counts_for_whoever_speaks():
    words = in_spoken_order(timed_words("a b", "A", length=1) + timed_words("c d", "B", start=2, length=1))
    found = columns((Gesture(3, 4),), words)
    assert found["gesture_inside"].tolist() == [0, 0, 0, 1]
    assert marked(found["gesture_start_before_1"]) == [2]


def test_words_between_gestures():
    spans = [(0, 2), (1, 3), (5, 6), (7, 8, UNSEEN), (9, 10)]
    evidence = Evidence(Recording(TWELVE, gestures=tuple(Gesture(*span[:2], "A", *span[2:]) for span in spans)))
    assert [group.tolist() for group in gesture.words_between_gestures(evidence)] == [[3, 4]]
    ratios = gesture_ratios([evidence], [np.linspace(1, 0, 12)])
    assert (ratios[ALL_WORDS], ratios[BETWEEN], ratios["gesture_end_after_1"]) == ((2, 11), (1, 1), (1, 4))


def test_phases_of_a_raised_hand():
    phases = find_phases(raised_hand())
    times = phases.effort.times
    assert times[phases.hold][[0, -1]] == pytest.approx([4, 5], abs=0.1)
    assert phases.effort.values[(times > 3.3) & (times < 3.7)] == pytest.approx(0.6, abs=0.05)
    (found,) = (each for each in find_gestures(raised_hand()) if each.label == DETECTED)
    assert found[:2] == pytest.approx((3, 6), abs=0.1)


def test_glitches_and_dropouts_are_no_gestures():
    motion = raised_hand()
    motion.positions[20:22] += 1
    motion.positions[40:45] = motion.positions[175:200] = np.nan
    spans = [(each.label, round(each.start), round(each.end)) for each in find_gestures(motion, until=12)]
    assert spans[1:] == [(DETECTED, 3, 6), (UNSEEN, 7, 8), (UNSEEN, 9, 12)]


def test_hold_and_effort_at_each_gap():
    found = columns(None, hands=(raised_hand("A"),))
    assert found["hand_hold"][2:6] == pytest.approx([0, 0.5, 0.5, 0], abs=0.1)
    assert found["hand_rest"][0] == pytest.approx(1)
    assert found["hand_effort_change"][[2, 3]] == pytest.approx([0.55, -0.55], abs=0.1)
    assert found["hand_effort_min_before"][3] < found["hand_effort_max_before"][3] == pytest.approx(0.6, abs=0.05)
    assert np.isnan(found["hand_effort_mean_after"][9:]).all()
    assert np.isnan(columns(None, hands=(raised_hand("B"),))["hand_hold"]).all()
