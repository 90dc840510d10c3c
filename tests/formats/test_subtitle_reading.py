"""What counts as speech in subtitles, and how often."""

import pytest

from clausula.formats.document import Document
from clausula.formats.reading import read_document
from clausula.records.errors import ClausulaError


def cues(*bodies, gap=0, first=0):
    starts = [first + index * (1 + gap) for index in range(len(bodies))]
    return "".join(
        f"00:{at:02}.000 --> 00:{at + 1:02}.000\n{body}\n\n" for at, body in zip(starts, bodies, strict=True)
    )


def words(text):
    return read_document(Document(text)).recordings[0].words


def said(text):
    return " ".join(word.text + "¶" * word.ends_paragraph for word in words(text))


@pytest.mark.parametrize("depth", [2, 3, 4])
def test_roll_up_captions_count_once_and_keep_a_line_said_twice(depth):
    lines = ["so we", "went on", "and on", "and on", "to the", "sea"]
    rolled = ["\n".join(lines[max(stop - depth, 0) : stop]) for stop in range(1, 7)]
    assert said(cues(*rolled)) == " ".join(lines)


def test_captions_that_grow_word_by_word_count_once():
    assert said(cues("so", "so we", "so we went", "so we went\non", "on foot")) == "so we went on foot"


@pytest.mark.parametrize("gap", [0, 2])
def test_lines_that_were_said_again_are_kept(gap):
    bodies = ["Say it.\nI am here.", "I am here.\nGood.", "Again.", "Again.", "No.", "No. No."]
    assert said(cues(*bodies, gap=gap)) == " ".join(" ".join(bodies).split())


def test_hls_segments_repeat_and_split_their_cues():
    def segment(seconds, body):
        return f"WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{900_000 + 90_000 * seconds},LOCAL:00:00:00.000\n\n{body}"

    text = segment(0, cues("a", "b")) + segment(0, cues("b", "c", first=1)) + segment(3, cues("c", "d"))
    assert [word[:3] for word in words(text)] == [("a", 0, 1), ("b", 1, 2), ("c", 2, 4), ("d", 4, 5)]


def test_a_word_that_is_never_highlighted_is_kept_and_so_are_speakers():
    first, second = ["<u>I</u> have 45 now", "I have 45 now", "I have 45 <u>now</u>"], ["<u>Oh</u> my", "Oh <u>my</u>"]
    found = words(cues(*(f"[SPEAKER_00]: {x}" for x in first), *(f"[SPEAKER_01]: {x}" for x in second * 2)))
    assert [word[:2] for word in found[:5]] == [("I", 0), ("have", None), ("45", None), ("now", 2), ("Oh", 3)]
    assert [word.speaker[-1] for word in found] == list("00001111")


def test_pieces_of_words_join():
    assert [word[:3] for word in words(cues(" We", "'re", " re", "pot", "ting", "."))] == [
        ("We're", 0, 2),
        ("repotting.", 2, 5),
    ]


@pytest.mark.parametrize(
    ("bodies", "speakers"),
    [
        (["(speaker 0) a", "(speaker 1) b"], ["0", "1"]),
        (["Ann (she/her): a", "bo's phone: b", "Ann (she/her): c"], ["Ann (she/her)", "bo's phone", "Ann (she/her)"]),
        (["<v Ann>a</v>\nb"], ["Ann", None]),
        (["- ANN: a\n- BO: b"], ["ANN", "BO"]),
        ([">> ANN: a", "b", ">> c"], ["ANN", "ANN", None]),
        (["a.", "[sighs] ANN: b", "c.", "d."], [None, "ANN", "ANN", None]),
        (["Ann: a", "ANN: b", "Ann: c"], ["Ann"] * 3),
    ],
)
def test_speakers(bodies, speakers):
    assert [word.speaker for word in words(cues(*bodies))] == speakers


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        (["- are you in\n- yes", "good >> so we go"], "are you in¶ yes good¶ so we go"),
        (["I think", "- we can.\n-Él no. - Oh."], "I think we can.¶ Él no.¶ Oh."),
        (["It was", "-5 and well", "-known"], "It was -5 and well -known"),
        (["(door closes)", "(sighs) Fine.", "*dog barks*", "the dog\n(the big one)"], "Fine. the dog (the big one)"),
        (["<lang en>the&nbsp;end?</lang>&lrm;"], "the end?"),
        (["\x1b[32mgreen\x1b[0m.\0"], "green."),
        (["OK.", "HERE IS THE THING: NO."], "OK. HERE IS THE THING: NO."),
    ],
)
def test_marks_of_a_new_speaker_and_notes(bodies, expected):
    assert said(cues(*bodies)) == expected


def test_timed_spans_and_repeated_lyrics():
    ttml = (
        '<tt><body><p begin="2s" end="4s"><span begin="0s">&lt;i&gt;</span> <span begin="1s">b</span></p></body></tt>'
    )
    assert [word[:3] for word in words(ttml)] == [("<i>", 2, None), ("b", 3, 4)]
    assert [word[:2] for word in words("[00:01.00][00:09.00]la\n[00:05.00]di")] == [("la", 1), ("di", 5), ("la", 9)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("WEBVTT\n\nHello there.\n", "has text but no line of times before it: 'Hello there.'"),
        ("{5}{40}Hello\n", "MicroDVD counts frames, and this file states no rate"),
        ("[Script Info]\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Main,Hi\n", "line 3: not a whole cue of ASS"),
        ("<tt><body><div>Hello</div></body></tt>", "text outside a paragraph: 'Hello'"),
        ("<tt><body><p>Hello", "the TTML file is cut short"),
        ("0:00:01.000,0:00:02.000\nHi\n\n0:00:03.000,0:0\nSo\n", "line 4: the times are damaged"),
    ],
)
def test_text_that_cannot_be_placed_is_refused(text, cause):
    with pytest.raises(ClausulaError, match=cause):
        words(text)
