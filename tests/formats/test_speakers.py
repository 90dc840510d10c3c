from collections import Counter

import pytest
from builders import timed_words

from clausula.formats.document import Document
from clausula.formats.reading import read_document
from clausula.formats.speakers import assign_speakers, steady_speakers
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word


def labelled(text, labels):
    return [
        word._replace(speaker=label.strip("-") or None) for word, label in zip(timed_words(text), labels, strict=True)
    ]


def labels_of(words):
    return "".join(word.speaker or "-" for word in words)


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("we went to the store", "AABAA", "AAAAA"),
        ("We went to the store. Then we left.", "AAAABAAA", "AAAAAAAA"),
        ("We bought 3 of them.", "AA-AA", "AAAAA"),
        ("turn right at the light", "ABAAA", "AAAAA"),
        ("We went to the store. Did you?", "AAAABBB", "AAAAABB"),
        ("We went home. Did you go?", "AAAABB", "AAABBB"),
        ("we went mm-hm to town", "AABAA", "AABAA"),
        ("we went yes to town", "AABAA", "AABAA"),
        ("We went Right. to town.", "AABAA", "AABAA"),
        ("Which day? Friday. Thank you.", "AABAA", "AABAA"),
        ("which day | friday | thank you", "AABAA", "AABAA"),
        ("we went did you to town", "AABBAA", "AABBAA"),
    ],
)
def test_a_flicker_is_steadied_and_a_remark_is_not(text, given, expected):
    repairs = Counter()
    assert labels_of(steady_speakers(labelled(text, given), repairs)) == expected
    assert repairs.total() == (given != expected)


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("We took the early train to Leeds.", "AABBAAA", "AAAAAAA"),
        ("we took the early train to leeds", "AABBBAA", "AAAAAAA"),
        ("We missed it. So we walked home.", "AAABBAA", "AAAAAAA"),
        ("We took the early train. That was wise.", "AAABBBBB", "AAAAABBB"),
        ("We walked. It was far too long a way.", "AAAAABBBB", "AABBBBBBB"),
        ("We took the Hang on. early train.", "AAABBAA", "AAABBAA"),
        ("We walked. Did you? It was far.", "AABBAAA", "AABBAAA"),
        ("we took oh really the train", "AABBAA", "AABBAA"),
        ("we took | not again | the train", "AABBAA", "AABBAA"),
        ("we took the very early morning train", "AABBBBA", "AABBBBA"),
    ],
)
def test_up_to_three_words_go_back_to_their_sentence(text, given, expected):
    repairs = Counter()
    assert labels_of(steady_speakers(labelled(text, given), repairs)) == expected
    assert repairs.total() == sum(map(str.__ne__, given, expected))


def test_a_word_said_over_another_keeps_its_speaker():
    words = [Word("we", 0, 0.5, "A"), Word("but", 0.2, 0.5, "B"), Word("went", 0.5, 1, "A")]
    assert labels_of(steady_speakers(words)) == "ABA"


def test_a_recogniser_is_steadied_and_a_table_is_not():
    items = [word._asdict() for word in labelled("we went to the store", "AABAA")]
    heard, typed = (read_document(Document.of_json(content)) for content in ({"segments": [{"words": items}]}, items))
    assert (labels_of(heard.recordings[0].words), heard.repairs) == ("AAAAA", {"flickered to another speaker": 1})
    assert labels_of(typed.recordings[0].words) == "AABAA"


@pytest.fixture
def diarised(tmp_path):
    def write(*turns):
        path = tmp_path / "turns.rttm"
        rows = (f"SPEAKER {name} 1 {a} {b - a:.2f} <NA> <NA> {who} <NA> <NA>\n" for name, a, b, who in turns)
        path.write_text("".join(rows))
        return path

    return write


def test_words_go_to_whoever_speaks_during_or_nearest_to_them(diarised):
    #  0    .25  .5   .75  1     1.25 1.5  1.75 2     2.8 3.05
    words = timed_words("we went to the mm-hm store and left | did you")
    path = diarised(
        ("x", 0.3, 0.5, "A"), ("x", 0.5, 0.75, "B"), ("x", 0.75, 2.3, "A"), ("x", 0.95, 1.6, "B"), ("x", 3.1, 3.2, "B")
    )
    repairs = Counter()
    (recording,) = assign_speakers([Recording(tuple(words))], path, repairs)
    assert labels_of(recording.words) == "AAAABAAABB"
    assert [word[:3] for word in recording.words] == [word[:3] for word in words]
    assert repairs == {"flickered to another speaker": 1}


def test_recordings_are_matched_by_name(diarised):
    path, words = diarised(("one", 0, 1, "A"), ("two", 0, 1, "B")), tuple(timed_words("hello"))
    named = assign_speakers([Recording(words, "two.wav"), Recording(words, "one")], path)
    assert [labels_of(recording.words) for recording in named] == ["B", "A"]
    assert labels_of(assign_speakers([Recording(words)], path, name="two")[0].words) == "B"
    with pytest.raises(ClausulaError, match=r"turns\.rttm: has no recording named 'six'; it has \['one', 'two'\]"):
        assign_speakers([Recording(words, "six")], path)


def test_names_in_a_diarisers_file_may_have_spaces(diarised):
    path = diarised(("day one", 0, 1, "Ann Lee"), ("day 2", 0, 1, "Bo"))
    named = assign_speakers([Recording(tuple(timed_words("hello")), name) for name in ("day one", "day 2")], path)
    assert [recording.words[0].speaker for recording in named] == ["Ann Lee", "Bo"]


def test_assignment_needs_times_and_turns(diarised):
    with pytest.raises(ClausulaError, match="the words have none"):
        assign_speakers([Recording((Word("hello"),))], diarised(("x", 0, 1, "A")))
    with pytest.raises(ClausulaError, match="not an RTTM file with SPEAKER rows"):
        assign_speakers([Recording(tuple(timed_words("hello")))], diarised())
