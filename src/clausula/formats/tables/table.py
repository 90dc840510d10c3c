"""Word tables: CSV and TSV with a header that names a `word` column, and the same as a JSON list."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice
from statistics import median
from typing import Any

from clausula.formats.document import Document
from clausula.formats.recognisers.accounting import check_details_read
from clausula.formats.recognisers.repeats import settled
from clausula.formats.tables.spreadsheet import unguarded
from clausula.formats.tables.table_rows import Header, find_header, rows_under
from clausula.formats.tidying import running_words, tidy
from clausula.formats.time_faults import NOT_SECONDS, check_times
from clausula.formats.values import end_after, first_object, objects, seconds, shown, speaker_name, word_from
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording
from clausula.records.words import Word

_Rows = Iterable[tuple[int, list[Any]]]
_COLUMNS = ("word", "start", "end", "duration", "speaker", "recording", "gender", "punctuation", "tier")
# Aligners and recognisers list these among the words.
_NOT_WORDS = frozenset({"phone", "phones", "phoneme", "phonemes", "syllable", "syllables", "audio_event", "non-lex"})
# Whisper's own TSV and whisper.cpp's CSV are in milliseconds and do not say so.
_WHISPER_HEADERS = (["start", "end", "text"], ["start", "end", "speaker", "text"])
_TIMES = ("start", "end", "duration")
_ROW = ("word", "start", "end", "speaker")
_TOO_LONG_FOR_A_WORD = 20
_PROBED_ROWS = 50
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def recognises(document: Document) -> bool:
    return document.json is None and find_header(document) is not None


def read(document: Document) -> list[Recording]:
    header = find_header(document)
    assert header is not None
    rows = rows_under(header, document)
    if "'" in document.text:
        rows = ((number, list(map(unguarded, cells))) for number, cells in rows)
    first_rows = list(islice(rows, _PROBED_ROWS))
    recordings = _recordings(header, chain(first_rows, rows), "line")
    for recording in recordings:
        check_times(recording.words)
    unknown = [place for place in range(len(header.cells)) if place not in header.columns.values()]
    check_details_read(
        [{header.cells[place]: cells[place] for place in unknown} for _, cells in first_rows], recordings
    )
    return recordings


def recognises_list(document: Document) -> bool:
    items = _listed(document)
    if not isinstance(items, list):
        return isinstance(document.json, dict) and not document.json
    return all(map(_is_row, items)) or "word" in Header([str(key) for key in first_object(items)]).columns


def read_list(document: Document) -> list[Recording]:
    """Words as strings, as [text, start, end, speaker], or as objects whose keys are a table's headings."""
    listed = _listed(document) or []
    if all(map(_is_row, listed)):
        cells = ([*([item] if isinstance(item, str) else item), *[None] * len(_ROW)] for item in listed)
        return _recordings(Header(_ROW), enumerate(cells, 1), "word")
    items = settled(objects(listed, "words"))
    known = [key for key in dict.fromkeys(chain.from_iterable(items)) if Header([str(key)]).columns]
    keys = list({Header([str(key)]).headings[0]: key for key in reversed(known)}.values())
    rows = ([*map(item.get, keys), None] for item in items)
    return _recordings(Header([str(key) for key in keys]), enumerate(rows, 1), "word")


def word_by_headings(item: dict[str, Any], speaker: object = None) -> Word:
    """A word from a mapping whose keys may be any of a table's headings, such as `start_ms` or `speaker_id`."""
    renamed = _renamed_keys(tuple(item))
    if not renamed:
        return word_from(item, speaker)
    usual = dict(item)
    for column, key, per_second in renamed:
        usual[column] = seconds(item[key], per_second) if column in _TIMES else item[key]
    if "end" not in usual and "duration" in usual:
        usual["end"] = end_after(seconds(usual.get("start")), usual["duration"])
    return word_from(usual, speaker)


@lru_cache(maxsize=256)
def _renamed_keys(keys: tuple[str, ...]) -> list[tuple[str, str, int]]:
    """The columns that go by other names than their own, each with its key and its unit of time."""
    header = Header([str(key) for key in keys])
    places = header.columns
    present = {*keys, "word"} if "text" in keys else set(keys)
    wanted: list[str] = [name for name in _ROW if name in places and name not in present]
    wanted += ["duration"] * ("duration" in places and "end" not in places)
    return [(column, keys[places[column]], header.per_second(column)) for column in wanted]


def _is_row(item: object) -> bool:
    return isinstance(item, str) or (isinstance(item, list) and 0 < len(item) <= len(_ROW) and isinstance(item[0], str))


def _listed(document: Document) -> Any:
    content = document.json
    if isinstance(content, dict):
        # JSON lines with one word.
        return [content] if "word" in content else content.get("words")
    return content


def _recordings(header: Header, rows: _Rows, row_name: str) -> list[Recording]:
    places, has_single_words = header.columns, header.has_single_words
    at_word, at_start, at_end, at_duration, at_speaker, at_name, at_gender, at_mark, at_tier = (
        places.get(column, -1) for column in _COLUMNS
    )
    rows = iter(rows)
    first_rows = list(islice(rows, _PROBED_ROWS))
    start_unit, end_unit, duration_unit = _units_of_time(header, first_rows)
    words: dict[str | None, list[Word]] = {}
    genders: dict[str | None, dict[str | None, str]] = {}
    for number, cells in chain(first_rows, rows):
        if cells[at_tier] and str(cells[at_tier]).rpartition(" - ")[2].lower() in _NOT_WORDS:
            continue
        try:
            text = _text(cells[at_word]) + (_text(cells[at_mark]) if cells[at_mark] else "")
            start, end = _time(cells[at_start], start_unit), _time(cells[at_end], end_unit)
            if end is None:
                end = end_after(start, _time(cells[at_duration], duration_unit))
            name, speaker = speaker_name(cells[at_name]), speaker_name(cells[at_speaker])
            if cells[at_gender]:
                genders.setdefault(name, {})[speaker] = _text(cells[at_gender]).strip()
        except ClausulaError as error:
            raise ClausulaError(f"{row_name} {number}: {error}") from error
        if has_single_words or text.isalnum() or not text:
            words.setdefault(name, []).append(Word(text, start, end, speaker))
        else:
            words.setdefault(name, []).extend(running_words(text, start, end, speaker))
    if first_rows and not any(word.text.strip() for items in words.values() for word in items):
        raise ClausulaError(f"the word column, {shown(header.cells[at_word])}, is empty")
    return [Recording(tidy(items), name, genders=genders.get(name, {})) for name, items in words.items()]


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, int | float):
        return str(cell)
    raise ClausulaError(f"{shown(cell)} is not text")


def _time(cell: object, per_second: int) -> float | None:
    if per_second > 1 and isinstance(cell, str) and _THOUSANDS_OR_DECIMALS.fullmatch(cell):
        raise ClausulaError(f"{shown(cell)} may have thousands or decimals; save milliseconds as whole, plain numbers")
    return None if cell == "" else seconds(cell, per_second)


def _units_of_time(header: Header, rows: _Rows) -> list[int]:
    """How many of the start's, the end's and the duration's numbers make a second."""
    units = [header.per_second(column) for column in _TIMES]
    if max(units) > 1 or not _has_overlong_words(header, rows):
        return units
    if header.line and header.cells in _WHISPER_HEADERS:
        return [1000] * 3
    raise ClausulaError(NOT_SECONDS)


def _has_overlong_words(header: Header, rows: _Rows) -> bool:
    """Whether times are whole numbers and, as seconds, would make the usual word absurdly long."""
    places, lengths = header.columns, []
    for _, cells in rows:
        start, end, duration, text = (
            cell if isinstance(cell := cells[places.get(column, -1)], str) else shown(cell)
            for column in ("start", "end", "duration", "word")
        )
        if _is_whole(start) and (_is_whole(end) or _is_whole(duration)):
            length = float(end) - float(start) if _is_whole(end) else float(duration)
            lengths.append(length / max(len(text.split()), 1))
    return bool(lengths) and median(lengths) >= _TOO_LONG_FOR_A_WORD


def _is_whole(cell: str) -> bool:
    return cell.strip().isdecimal()
