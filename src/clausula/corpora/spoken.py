"""Talks, parliament records and conversation in many languages, as tables with a word a row."""

from functools import lru_cache
from pathlib import Path

from clausula.corpora.labels import in_spoken_order, tsv_rows
from clausula.records.recording import Recording
from clausula.records.words import Word


def documents(folder: Path, split: str) -> list[str]:
    """Names such as de-tedmdb.test/talk_1976: the table, which begins with its language, and a document in it."""
    return [f"{path.stem}/{name}" for path in sorted(folder.glob(f"*.{split}.tsv")) for name in _table(path)]


def read_document(folder: Path, name: str) -> Recording:
    """The language is left unstated, as users leave it."""
    table, _, document = name.partition("/")
    return Recording(in_spoken_order(_table(folder / f"{table}.tsv")[document]), name, kind="sentences")


@lru_cache(maxsize=1)
def _table(path: Path) -> dict[str, list[Word]]:
    words: dict[str, list[Word]] = {}
    for row in tsv_rows(path):
        words.setdefault(row["document"], []).append(_word(row))
    return words


def _word(row: dict[str, str]) -> Word:
    start, end = (float(row[edge]) if row.get(edge) else None for edge in ("start", "end"))
    return Word(row["word"], start, end, row.get("speaker"), "untyped" if row["ends_unit"] == "1" else None)
