"""What `segment` and `align` return."""

import copy
import csv
import io
import pickle
from collections import Counter
from dataclasses import replace
from operator import delitem, iadd, setitem

import pytest
from format_results import result_of, said

from clausula.formats.tables import word_table
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word
from clausula.segmenting.aligning import align
from clausula.segmenting.result import Result

UNITS = [said("One."), said("Two.", 1)]


def test_units_read_like_a_list():
    result = Result((result_of(*UNITS),))
    assert (result.units, result.units[1:], Result((result_of(),)).units) == (UNITS, UNITS[1:], [])
    for own in (result.units[:], copy.copy(result.units), list(result.units)):
        own.clear()
    assert pickle.loads(pickle.dumps(result)).units == result.units == UNITS


@pytest.mark.parametrize(
    "change",
    [
        lambda result: result.units.pop(),
        lambda result: result.units.sort(key=id),
        lambda result: iadd(result.units, UNITS),
        lambda result: setitem(result.units, 0, None),
        lambda result: delitem(result.units, slice(None)),
        lambda result: setitem(result.repairs, "odd", 5),
    ],
)
def test_a_result_cannot_be_changed(change):
    repairs = Counter(odd=1)
    result = Result((result_of(*UNITS),), repairs)
    repairs.clear()
    with pytest.raises(TypeError):
        change(result)
    assert (result.units, result.repairs) == (UNITS, {"odd": 1})


def test_each_language_is_listed_once():
    parts = (replace(result_of(), languages=codes) for codes in (("fr", "en"), ("en",)))
    assert Result(tuple(parts)).languages == ("fr", "en")


def test_align_writes_what_the_command_writes(cli, examples, tmp_path):
    text, sound = examples / "conversation.txt", examples / "conversation.opus"
    alignment = align(text, sound)
    assert (alignment.words[0].text, alignment.words[0].start) == ("Did", pytest.approx(0.23, abs=0.1))
    assert alignment.render() == cli("align", text, sound).out
    assert alignment.save(tmp_path / "talk.srt") == [tmp_path / "talk.srt"]
    assert "Did you get a chance" in (tmp_path / "talk.srt").read_text()
    with pytest.raises(ClausulaError, match="never overwritten"):
        alignment.save(text, "csv")


def test_align_needs_both_words_and_sound(examples):
    for arguments in ({"text": "is it"}, {"source": examples / "conversation.opus"}, {}):
        with pytest.raises(ClausulaError, match="needs a transcript and its audio"):
            align(**arguments)


def test_the_table_of_words_has_their_scores():
    table = word_table.write(Recording((Word("is", 0, 1, score=0.87654), Word("it"))))
    assert [row["score"] for row in csv.DictReader(io.StringIO(table))] == ["0.877", ""]
