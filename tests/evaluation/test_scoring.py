import pytest
from builders import timed_words, unlabelled, voice
from hypothesis import given
from hypothesis import strategies as st

from clausula.corpora.labels import in_spoken_order
from clausula.evaluation import conditions
from clausula.evaluation.cuts import compare_cuts, cuts_between
from clausula.evaluation.matching import pair_gaps, transfer_labels
from clausula.evaluation.scores import Tally, compare_words, tally
from clausula.formats.audio import AudioArray
from clausula.records.errors import ClausulaError
from clausula.records.gestures import Gesture
from clausula.records.recording import Recording
from clausula.records.units import Unit
from clausula.records.words import Word, spread_over


def scored(reference, found, unscored=()):
    return tally(compare_words(timed_words(reference), timed_words(found), unscored))


def cut_outcomes(words, cuts, unscored=()):
    return tally(compare_cuts(words, cuts, unscored)).outcomes()


def dialogue(a="A", b="B"):
    # A:  so we went home |      then we ate |
    # B:        mhm |
    return in_spoken_order(timed_words("so we went home | then we ate |", a) + timed_words("mhm |b", b, start=0.4))


def test_every_score_of_a_worked_case():
    figures = scored("a b | c d | e f | g h |", "a b | c | d | e f g h |").figures()
    # Three hits, an insertion after c and a deletion after f; only the first unit is whole.
    assert (figures["units"], figures["f1"], figures["precision"], figures["recall"]) == (4, 75, 75, 75)
    assert (figures["nist"], figures["insertions"], figures["deletions"], figures["dser"]) == (50, 25, 25, 75)


def test_a_speakers_last_word_ends_a_unit_unlabelled():
    assert scored("a b | c d", "a b c d").outcomes() == (1, 0, 1)


def test_types_are_right_only_at_the_right_gap():
    figures = scored("a |? b |? c | d |b", "a |? b | c | d |b").figures()
    assert figures["question"] == figures["statement"] == pytest.approx(200 / 3)
    assert (figures["backchannel"], figures["floor"]) == (100, None)


def test_no_type_is_wrong_where_the_reference_has_none():
    assert scored("a | b", "a | b |").figures()["statement"] == 100


def test_totals_add_counts_before_dividing():
    total = scored("a | b | c |", "a | b | c |") + scored("a | b |", "a b |") + Tally()
    assert total.f1() == pytest.approx(800 / 9)


def test_unscored_gaps_count_neither_way():
    assert scored("a | b c | d |", "a b | c | d |", {0, 1}).outcomes() == (2, 0, 0)


def test_ends_inside_turns_are_counted_apart():
    counted = tally(compare_words(dialogue(), unlabelled(dialogue())))
    assert (counted.outcomes(), counted.outcomes("inside turns")) == ((2, 0, 1), (0, 0, 1))


@pytest.mark.parametrize("names", [("B", "A"), ("speaker_0", "speaker_1")])
def test_speakers_are_paired_by_what_they_say(names):
    found = sorted(dialogue(*names), key=lambda word: word.text != "mhm")
    assert tally(compare_words(dialogue(), found)).outcomes() == (3, 0, 0)


def test_a_poor_diarisation_is_scored_as_one_stream():
    reference = timed_words("a b | c d |", "A") + timed_words("e f | g h |", "B", start=5)
    found = [word._replace(speaker="AB"[index // 2 % 2]) for index, word in enumerate(reference)]
    assert tally(compare_words(reference, found)).outcomes() == (4, 0, 0)


@pytest.mark.parametrize(
    ("reference", "found", "outcomes"),
    [
        ("a b c | d e |", "a x | y d e |", (2, 0, 0)),
        ("a b | c d e f |", "a x y z | f |", (1, 1, 1)),
        ("a | b c | d e | f |", "a | w x | y z | f |", (3, 1, 1)),
        ("a | b c d e f |", "a | f |", (2, 0, 0)),
        ("a b c d e | f |", "a | f |", (2, 0, 0)),
        ("b | c d e | f |", "w | x y z | f |", (2, 1, 1)),
        ("Yes, it IS. | so |", "yes it is | so |", (2, 0, 0)),
    ],
    ids=["short", "long", "edges of long", "dropped after", "dropped before", "opening", "case and marks"],
)
def test_words_that_differ(reference, found, outcomes):
    assert scored(reference, found).outcomes() == outcomes


@given(*[st.lists(st.sampled_from("abcdefgh"), max_size=20)] * 2)
def test_every_gap_is_paired_once_and_in_order(one, other):
    pairs = list(pair_gaps([Word(text) for text in one], [Word(text) for text in other]))
    assert [gap for gaps, _ in pairs for gap in gaps] == list(range(len(one)))
    assert [gap for _, gaps in pairs for gap in gaps] == list(range(len(other)))


def test_a_doubtful_label_goes_to_the_longest_pause():
    moved = transfer_labels(timed_words("a b |? c d |"), unlabelled(timed_words("a x | y d")))
    assert [word.closes for word in moved] == [None, "question", None, "statement"]


@pytest.mark.parametrize(
    ("cuts", "outcomes"),
    [([0.26], (1, 0, 0)), ([1.54], (1, 0, 0)), ([0.24], (0, 1, 1)), ([0.6, 1.0], (1, 1, 0)), ([], (0, 0, 1))],
)
def test_a_cut_lies_in_a_gap_widened_by_a_quarter_second(cuts, outcomes):
    assert cut_outcomes(timed_words("a b | c d |"), cuts) == outcomes  # the gap is 0.5 to 1.3


def test_cuts_match_as_many_gaps_as_they_can():
    # The windows are 0 to 0.5 and 0.25 to 0.75, and the first cut is nearer to the second gap.
    assert cut_outcomes(timed_words("a | b | c |", pause=0), [0.45, 0.7]) == (2, 0, 0)


def test_a_backchannel_within_a_unit_leaves_no_gap():
    assert cut_outcomes(dialogue(), [1.4]) == (1, 0, 0)
    assert cuts_between([Unit(None, *span, None, None) for span in [(0, 4), (1, 2), (5, 6)]]) == [4.5]


def test_an_end_with_no_time_excuses_one_cut():
    words = spread_over("a b c d", 0, 10) + spread_over("e f", 11, 12)
    words[1], words[3] = (word._replace(closes="statement") for word in (words[1], words[3]))
    assert [cut_outcomes(words, cuts) for cuts in ([10.5], [2, 10.5], [2, 8, 10.5])] == [
        (1, 0, 0),
        (1, 0, 0),
        (1, 1, 0),
    ]


def test_unscored_gaps_excuse_cuts():
    assert cut_outcomes(timed_words("a b | c d e f |"), [1.8], {1, 3}) == (0, 0, 0)


def test_cuts_need_a_timed_reference():
    with pytest.raises(ClausulaError, match="needs times"):
        cut_outcomes([Word("a", closes="statement"), Word("b")], [1.0])


def test_only_short_pauses_are_absorbed():
    words = [Word("a", 0, 1), Word("b", 1.5, 2), Word("c", 4, 5)]
    assert [word[1:3] for word in conditions.absorb_pauses(Recording(words)).words] == [(0, 1.5), (1.5, 2), (4, 5)]


def test_without_speakers_time_never_steps_back_and_sound_is_dropped():
    audio = AudioArray.of(voice([], 0.1), 16_000)
    serial = conditions.drop_speakers(Recording(dialogue(), audio=audio, gestures=(Gesture(0, 1, "A"),)))
    assert " ".join(word.text for word in serial.words) == "so we went home mhm then we ate"
    assert [word.start for word in serial.words] == [0, 0.25, 0.5, 0.75, 1, 2.05, 2.3, 2.55]
    assert {word.speaker for word in serial.words} == {serial.audio} == {serial.gestures} == {None}


def test_sound_is_kept_if_no_word_moves():
    audio = AudioArray.of(voice([], 0.1), 16_000)
    words = timed_words("a b", "A", start=0.1) + timed_words("c d", "B", start=0.7)
    assert conditions.drop_speakers(Recording(tuple(words), audio=audio)).audio is audio
