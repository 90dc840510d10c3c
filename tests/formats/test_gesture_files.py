import numpy as np
import pytest
from builders import timed_words

from clausula.formats.gestures import with_gestures
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.signal.hands import DETECTED, UNSEEN

PAIR = Recording((*timed_words("a b", "Ann"), *timed_words("c d", "Bob", start=5)))
ALONE = Recording(tuple(timed_words("a b", "Ann")))
TIMES = np.arange(0, 8, 0.04)
LIFT = np.interp(TIMES, [3, 4, 5], [0, 0.6, 0])


@pytest.fixture
def read(tmp_path):
    def apply(text, recording=PAIR, tiers=(), name="file.txt", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return with_gestures(recording, tmp_path / name, tiers)

    return apply


def spans(recording):
    return [gesture[:3] for gesture in recording.gestures]


def textgrid(tiers):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 9, "<exists>", len(tiers)]
    for name, intervals in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, 9, len(intervals)]
        lines += [value for start, end, label in intervals for value in (start, end, f'"{label}"')]
    return "".join(f"{line}\n" for line in lines)


def track(columns):
    rows = zip(*(np.broadcast_to(values, TIMES.shape) for values in columns.values()), strict=True)
    return "\n".join([",".join(columns), *(",".join(f"{value:.4f}" for value in row) for row in rows)])


def kinect(stamps=TIMES * 1000 + 5_700_000, unit=1.0, down=1):
    heights = {"lh": -0.2, "rh": LIFT - 0.2, "h": 0.45, "s": 0}
    joints = {f"{joint}x": unit for joint in heights} | {f"{j}y": (4 - down * y) * unit for j, y in heights.items()}
    return track(joints | {"timestamp": stamps})


def mediapipe(name, clock, **others):
    heights = {"left_shoulder": 0.25, "left_elbow": -0.05, "left_wrist": LIFT - 0.2}
    joints = {name(joint, "x"): 0.5 for joint in heights} | {name(j, "y"): 0.6 - y / 2 for j, y in heights.items()}
    return track(clock | joints | others)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("speaker,start,end\nAnn,1,2.5\n", "utf-8"),
        ("\r\nParticipant;Begin Time (s);End Time (s);Label\r\nann;1,0;2,5;beat\r\n\r\n", "utf-8-sig"),
        ("start_ms\tduration_ms\twho\n1000\t1500\tAnn\n", "utf-16"),
        ("tier,start,end\nAnn - gestures,0:01,0:02.5\nAnn - words,3,4\n", "utf-8"),
    ],
)
def test_tables_as_people_save_them(read, text, encoding):
    assert spans(read(text, encoding=encoding)) == [(1, 2.5, "Ann")]


def test_gesture_tiers_are_found_by_name_and_two_hands_are_no_ambiguity(read):
    tiers = {"Ann - words": [(0, 1, "a")], "Ann left hand": [(1, 2, "x")], "RH@Ann": [(2, 3, "x")]}
    found = read(textgrid(tiers | {"gestures Bob": [(4, 5, "x")]}))
    assert spans(found) == [(1, 2, "Ann"), (2, 3, "Ann"), (4, 5, "Bob")]


def test_ambiguous_tiers_are_listed_and_can_be_chosen(read):
    text = textgrid({"Gesture phase": [(1, 2, "x")], "Gesture type": [(3, 4, "x")]})
    with pytest.raises(ClausulaError, match="--gesture-tier from 'Gesture phase', 'Gesture type'"):
        read(text)
    with pytest.raises(ClausulaError, match="no interval tier named 'typo'"):
        read(text, tiers=["Gesture type", "typo"])
    assert spans(read(text, tiers=["Gesture type"])) == [(3, 4, None)]


def test_elan_names_the_speaker(read):
    text = """<?xml version="1.0"?><ANNOTATION_DOCUMENT FORMAT="3.0"><HEADER TIME_UNITS="milliseconds"/><TIME_ORDER>
    <TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="500"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="900"/></TIME_ORDER>
    <TIER TIER_ID="Gestures" PARTICIPANT="Bob"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="a"
    TIME_SLOT_REF2="b"><ANNOTATION_VALUE>point</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
    </ANNOTATION_DOCUMENT>"""
    assert read(text).gestures == ((0.5, 0.9, "Bob", "point"),)


def test_phases_join_and_rests_are_dropped(read):
    labels = ["Rest", "Preparation", "Stroke", "post-stroke hold", "rest", "beat", "beat", "Off camera"]
    found = read(textgrid({"gestures": [(at, at + 1, label) for at, label in enumerate(labels)]}))
    assert [gesture[:2] for gesture in found.gestures] == [(1, 4), (5, 6), (6, 7), (7, 8)]
    assert found.gestures[-1].label == UNSEEN


def test_a_stranger_is_refused_unless_there_is_one_speaker(read):
    text = "speaker,start,end\nP1,1,2\n"
    with pytest.raises(ClausulaError, match=r"'P1', who is not among the transcript's speakers \(Ann, Bob\)"):
        read(text)
    assert spans(read(text, ALONE)) == [(1, 2, "Ann")]
    assert spans(read(text, Recording(tuple(timed_words("a b"))))) == [(1, 2, None)]


@pytest.mark.parametrize(
    "text",
    [
        kinect(),
        kinect(unit=0.1, down=-1),
        kinect(np.where(TIMES < 2, 5_758_000, 5_798_000) + TIMES * 1000),
        mediapipe(lambda joint, axis: f"{joint}_{axis}", {"time_ms": TIMES * 1000}),
        mediapipe(lambda joint, axis: f"{axis}_{joint}".upper(), {"time": TIMES * 1000}),
        mediapipe(lambda joint, axis: f"{joint}.{axis}", {"time": TIMES}),
        mediapipe(lambda joint, axis: f"{joint}_{axis}", {"timestamp": 1.7e12 + TIMES * 1000}),
    ],
    ids=["kinect", "other units, y up", "a new minute", "mediapipe", "axis first", "seconds", "dates"],
)
def test_every_tracker_gives_the_same_movement(read, text):
    found = read(text, ALONE)
    (motion,) = found.hands
    assert motion.times == pytest.approx(TIMES, abs=1e-6)
    assert motion.positions[:, -1, 1] == pytest.approx(LIFT - 0.2, abs=0.01)
    assert [each[:2] for each in found.gestures if each.label == DETECTED] == [pytest.approx((3, 5), abs=0.1)]


def test_a_hidden_hand_is_not_seen(read):
    text = mediapipe(lambda joint, axis: f"{joint}_{axis}", {"time": TIMES}, left_wrist_visibility=TIMES > 1)
    assert np.isnan(read(text).hands[0].positions[:, 0, 0]).tolist() == (TIMES <= 1).tolist()


def test_annotations_win_over_detection_in_either_order(read):
    notes = "speaker,start,end\nAnn,1,2\n"
    one, other = read(notes, read(kinect(), name="Ann.csv")), read(kinect(), read(notes), name="Ann.csv")
    assert spans(one) == spans(other) == [(1, 2, "Ann")]
    assert [motion.speaker for motion in read(kinect(), one, name="talk.gestures.Bob.csv").hands] == ["Ann", "Bob"]
    with pytest.raises(ClausulaError, match="second track of Ann's hands"):
        read(kinect(), one, name="Ann.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not ELAN, TextGrid"),
        ("\0\1", "is not text"),
        ("start,end,word\n1,2,a", "table of words"),
        ("start,end\n1,2\n3,2", "line 3: a gesture needs"),
        ("start,end\n1,soon", "line 2: 'soon' is not a time"),
        ("start,end\n1,5,2,5", "line 2: the row has more cells"),
        ("start,end\n1000,2500", "in milliseconds"),
        ("lhx,lhy\n1,1\n1,1", "column named time"),
        ("time,lhx,lhy\n", "two timed frames"),
        ("time,lhx,lhy\n0,1,1\n1,x,1", "line 3: 'x' is not a number"),
        ("time,lhx,lhy\n0,,\n1,,", "no frame has"),
        ("time,lhx,lhy\n1,1,1\n0,1,1", "go backwards"),
        ("time,lhx,lhy\n0,1,1\n1e12,1,1", "24 hours"),
    ],
)
def test_bad_files(read, text, message):
    with pytest.raises(ClausulaError, match=f"file.txt: .*{message}"):
        read(text)


def test_real_tracks(corpora):
    for path in corpora.glob("gesture/*/*.csv"):
        found = with_gestures(ALONE, path)
        assert np.diff(found.hands[0].times).max() < 0.5
        assert any(gesture.label == DETECTED for gesture in found.gestures)
