import shutil
import subprocess
from itertools import pairwise

import pytest
from format_results import result_of, said, unit_of
from hypothesis import given
from hypothesis import strategies as st

from clausula.formats.captions.subtitles import CueLimits, cues_of
from clausula.records.errors import ClausulaError
from clausula.records.words import Word
from clausula.segmenting.outputs import render, save

LONG = "We could try cleaning those recordings ourselves tomorrow morning perhaps people might come next Friday."
TWO_LINES = "Most of them sound fine, but two have a lot of traffic noise."


def shown(*units, limits=None):
    return [(round(cue.start, 2), round(cue.end, 2), *cue.lines) for cue in cues_of(units, limits)]


def test_a_sentence_that_fits_stays_whole_and_breaks_at_its_comma():
    assert shown(said(TWO_LINES)) == [(0, 3.25, "Most of them sound fine,", "but two have a lot of traffic noise.")]


@pytest.mark.parametrize("word", ["ourselves", "morning", "perhaps"])
def test_a_long_sentence_is_cut_at_its_likeliest_gap(word):
    first, _ = shown(said(LONG, likely=[word]))
    assert first[-1].endswith(word)


def test_no_word_is_stranded_even_after_a_likely_gap():
    lines = [line for cue in shown(said(LONG, likely=["We", "next"])) for line in cue[2:]]
    assert min(len(line.split()) for line in lines) >= 3


def test_slow_speech_is_cut_by_time():
    cues = shown(said("one two three four five six seven eight", step=1.25))
    assert len(cues) == 2
    assert max(end - start for start, end, _ in cues) <= 7


def test_short_cues_are_held_where_there_is_room():
    assert shown(said("Yes."), said("No.", 0.6), said("Oh.", 5)) == [(0, 0.6, "Yes."), (0.6, 1.6, "No."), (5, 6, "Oh.")]


def test_two_people_at_once_share_a_cue():
    result = [result_of(said("We went to the store."), said("Mm-hm.", 0.5, "B"))]
    assert render(result, "srt") == "1\n00:00:00,000 --> 00:00:01,250\n- We went to the store.\n- Mm-hm.\n\n"
    assert render(result, "vtt").endswith("00:00:01.250\n<v A>- We went to the store.</v>\n<v B>- Mm-hm.</v>\n")


def test_the_shorter_remark_follows_and_hardly_delays_the_speaker():
    assert [cue[:2] for cue in shown(said(TWO_LINES), said("Mm-hm.", 1, "B"))] == [(0, 3.25), (3.25, 4.25)]
    _, remark, following = shown(said(TWO_LINES), said("Mm-hm.", 1, "B"), said(TWO_LINES, 3.25))
    assert (remark, following[0]) == ((2.95, 3.55, "Mm-hm."), 3.55)
    assert shown(said("I think so too.", 0, "B"), said(TWO_LINES, 0.1))[1][2] == "I think so too."


def test_cues_keep_up_with_a_crowd():
    units = [said(TWO_LINES, 3.25 * turn, speaker) for turn in range(100) for speaker in "ABCD"]
    assert cues_of(units)[-1].start < units[-1].end + 10


def test_a_long_chinese_clause_is_broken_between_characters():
    text = "我们明天早上再把这些录音整理一下" * 4 + "。"
    lines = [line for cue in shown(unit_of([Word(text, 0, 6)])) for line in cue[2:]]
    assert "".join(lines) == text
    assert max(map(len, lines)) <= 42


def test_limits_reach_the_file_and_are_checked(tmp_path):
    (path,) = save([result_of(said(TWO_LINES))], tmp_path / "a.srt", None, (), limits=CueLimits(25, 1))
    assert path.read_text().split("\n")[2:4] == ["Most of them sound fine,", ""]
    with pytest.raises(ClausulaError, match="limit of lines must be from 1 to 5, not 0"):
        CueLimits(lines=0)


def test_untimed_words_get_a_clear_error():
    with pytest.raises(ClausulaError, match="needs times and the words have none"):
        render([result_of(unit_of([Word("hello")]))], "srt")


@given(
    st.lists(
        st.tuples(
            st.lists(st.text("abc", min_size=1, max_size=11), min_size=1, max_size=40),
            st.floats(-1, 30),
            st.sampled_from("ABC"),
            st.sampled_from([0, 0.1, 0.3, 2, 9]),
        ),
        max_size=8,
    ),
    st.builds(CueLimits, st.integers(12, 50), st.integers(1, 3), st.floats(1, 8)),
)
def test_any_units_keep_the_limits_and_every_word(rows, limits):
    units = [said(" ".join(tokens), start, speaker, step) for tokens, start, speaker, step in rows]
    cues = cues_of(units, limits)
    assert all(one.end <= other.start for one, other in pairwise(cues))
    heard = {speaker: [] for speaker in "ABC"}
    for cue in cues:
        assert 0 <= cue.start < cue.end <= cue.start + limits.duration + 1e-9
        assert len(cue.lines) <= limits.lines
        assert max(len(cue.dash + line) for line in cue.lines) <= limits.line_length
        for speaker, line in zip(cue.speakers * len(cue.lines), cue.lines, strict=False):
            heard[speaker] += line.split()
    assert heard == {who: [word.text for unit in units if unit.speaker == who for word in unit.words] for who in "ABC"}


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")
@pytest.mark.parametrize("ending", ["srt", "vtt"])
def test_ffmpeg_shows_every_word_as_text(ending, tmp_path):
    odd = "<b>bold</b> <script> R&amp;D"
    units = said(odd), said("00:00:01,000 --> 00:00:02,000", 2), said("Yes.", 2.1, "<B>--"), said(LONG, 4)
    (path,) = save([result_of(*units)], tmp_path / f"talk.{ending}", None, ())
    run = subprocess.run(["ffmpeg", "-v", "warning", "-i", path, "-f", "ass", "-"], capture_output=True, check=True)
    events = [line.split(",", 9)[9] for line in run.stdout.decode().splitlines() if line.startswith("Dialogue:")]
    text = " ".join(events).replace("\\N", " ").replace("\u2060", "")
    assert (text, run.stderr) == (f"{odd} - 00:00:01,000 --> 00:00:02,000 - Yes. {LONG}", b"")
