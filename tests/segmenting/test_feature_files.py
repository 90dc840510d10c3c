"""The feature table as files, and its page in the docs."""

import csv
import io
import sys
from pathlib import Path

import numpy as np
import pytest
from builders import RATE, timed_words, unlabelled, voice

from clausula.formats.audio import AudioArray
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word
from clausula.segmenting.features import FEATURE_COLUMNS, WORD_COLUMNS, _measured, features_csv, save_features

ROOT = Path(__file__).parents[2]
TALK = Recording(tuple(timed_words("is it |? banana", "A")), "talk")


def feature_rows(recordings):
    for words, features in map(_measured, recordings):
        for cells, values in zip(words, features, strict=True):
            yield dict(zip((*WORD_COLUMNS, *FEATURE_COLUMNS), (*cells, *values.tolist()), strict=True))


def read(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    ("words", "labels"),
    [
        (TALK.words, [(0, None), (1, "question"), (1, None)]),
        (timed_words("Dr. Who? Yes."), [(0, None), (1, "question"), (1, "statement")]),
        (unlabelled(TALK.words), [(None, None)] * 3),
    ],
)
def test_the_label_is_given_where_it_is_known(words, labels):
    assert [(row["boundary"], row["type"]) for row in feature_rows([Recording(tuple(words))])] == labels


def test_csv_has_a_row_a_word_and_leaves_the_undefined_empty(tmp_path):
    save_features([TALK, Recording(), TALK], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == features_csv([TALK, TALK])
    rows = read(features_csv([TALK]))
    assert list(rows[1].values())[:8] == ["talk", "A", "it", "0.25", "0.5", "1", "question", "0.8"]
    assert (rows[2]["word"], rows[2]["pause"], rows[2]["pitch_word_last"]) == ("banana", "", "")


def test_words_stay_text_in_a_spreadsheet():
    words = (Word("=SUM(A1)", speaker="@a"), Word('a,"b"\r\n'), Word("\ud83d"))
    rows = read(features_csv([Recording(words)]))
    assert [row["word"] for row in rows] == ["'=SUM(A1)", 'a,"b"\r\n', "\\ud83d"]
    assert rows[0]["speaker"] == "'@a"


def test_parquet_holds_the_same_rows(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    recordings = [TALK, Recording(), Recording((Word("=a"),))]
    save_features(recordings, tmp_path / "out.parquet")
    expected = [
        {name: None if isinstance(cell, float) and np.isnan(cell) else cell for name, cell in row.items()}
        for row in feature_rows(recordings)
    ]
    assert parquet.read_table(tmp_path / "out.parquet").to_pylist() == expected


def test_what_cannot_be_written_is_refused(tmp_path, monkeypatch):
    source = tmp_path / "talk.csv"
    source.write_text("word\nhello\n")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for name, message in {"a.parquet": r"extra \[parquet\]", "a.xlsx": ".csv or", "talk.csv": "is an input"}.items():
        with pytest.raises(ClausulaError, match=message):
            save_features([TALK], tmp_path / name, [source])
    with pytest.raises(ClausulaError, match="give a transcript"):
        save_features([Recording(audio=AudioArray.of(voice([], 1), RATE))], tmp_path / "a.csv")
    assert list(tmp_path.iterdir()) == [source]


def test_the_docs_page_is_up_to_date(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    from recipes.feature_docs import PAGE, with_current_tables

    page = (ROOT / PAGE).read_text(encoding="utf-8")
    assert page == with_current_tables(page), "run python -m recipes.feature_docs"


def test_the_docs_page_defines_every_column_once():
    from recipes.feature_docs import MARKER, PAGE, expanded

    tables = (ROOT / PAGE).read_text(encoding="utf-8").partition(MARKER)[2].partition("## Shriberg's names")[0]
    patterns = [line.split("`")[1] for line in tables.splitlines() if line.startswith("| `")]
    assert sorted(name for pattern in patterns for name in expanded(pattern)) == sorted(FEATURE_COLUMNS)
