"""JSON lines as a stream's input. A bad line costs nothing but itself."""

import json
from collections.abc import Iterator, Sequence
from typing import IO, Any

from clausula.formats.document import Document
from clausula.formats.reading import read_document
from clausula.formats.recognisers.accounting import has_speech
from clausula.formats.recognisers.dialect import Dialect
from clausula.formats.recognisers.repeats import is_interim
from clausula.formats.recognisers.session import Session
from clausula.formats.recognisers.table import dialect_of, holds_words
from clausula.formats.tidying import tidy, words_in
from clausula.formats.time_faults import check_seconds
from clausula.formats.values import seconds, shown, speaker_name
from clausula.records.errors import ClausulaError
from clausula.records.words import Word
from clausula.segmenting.sources import as_item

Event = Word | float | ClausulaError
"""A word, the time that has been reached, or what is wrong with a line."""

LONGEST_VALUE = 1 << 24
# The keys under which services say what kind of message they send.
_KIND_KEYS = frozenset({"type", "message", "message_type", "event"})
_Sessions = dict[Dialect, Session]


def read_events(file: IO[bytes]) -> Iterator[Event]:
    """It reads no further than the line that completes an event. Recognisers' messages are read as in a file."""
    sessions: _Sessions = {}
    for number, raw in _values(file):
        try:
            events = list(_events(_parsed(raw), sessions))
        except ClausulaError as error:
            events = [error]
        yield from _checked(events, f"line {number}")
    yield from _checked([word for session in sessions.values() for word in session.finish()], "the last line")


def _checked(events: Sequence[Event], place: str) -> Iterator[Event]:
    """A line's first fault, and then its other events. Words whose times cannot be seconds are kept without them."""
    words = [event for event in events if isinstance(event, Word)]
    try:
        for some in (words, *([word] for word in words)):
            check_seconds(some)
    except ClausulaError as error:
        events = [error, *(each._replace(start=None, end=None) if isinstance(each, Word) else each for each in events)]
    if faults := [event for event in events if isinstance(event, ClausulaError)]:
        yield ClausulaError(f"{place}: {faults[0]}")
    yield from (event for event in events if not isinstance(event, ClausulaError))


def _values(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each value with its first line's number. Vosk prints a result over many lines, all indented but the braces."""
    block, first = bytearray(), 0
    for number, line in enumerate(_lines(file), 1):
        if block and (line.startswith((b"{", b"[")) or len(block) > LONGEST_VALUE):
            yield first, bytes(block)
            block.clear()
        if block:
            block += line
            if line.startswith((b"}", b"]")):
                yield first, bytes(block)
                block.clear()
        elif line.rstrip() in (b"{", b"[", b"[{"):
            block, first = bytearray(line), number
        elif line.strip():
            yield number, line
    if block:
        yield first, bytes(block)


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    while line := file.readline(LONGEST_VALUE + 1):
        rest = line
        while len(rest) > LONGEST_VALUE and not rest.endswith(b"\n"):
            rest = file.readline(LONGEST_VALUE + 1)
        yield line


def _parsed(raw: bytes) -> Any:
    if len(raw) > LONGEST_VALUE:
        raise ClausulaError(f"is longer than the limit of {LONGEST_VALUE >> 20} MB")
    try:
        return json.loads(raw.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise ClausulaError("is not text in UTF-8") from error
    except (RecursionError, ValueError) as error:
        raise ClausulaError(f'{shown(raw.decode().strip())} is not JSON such as {{"word": "yes"}}') from error


def _events(value: Any, sessions: _Sessions) -> Iterator[Event]:
    is_tuple = isinstance(value, list) and len(value) > 1 and isinstance(value[0], str) and _is_time(value[1])
    for item in value if isinstance(value, list) and not is_tuple else [value]:
        try:
            yield from _item_events(item, sessions)
        except ClausulaError as error:
            yield error
            yield from _salvaged(item)


def _is_time(value: object) -> bool:
    return value is None or isinstance(value, int | float)


def _item_events(item: Any, sessions: _Sessions) -> Sequence[Event]:
    if not isinstance(item, dict):
        return _phrase(as_item(item))
    if dialect := dialect_of(item):
        return sessions.setdefault(dialect, Session(dialect)).hear(item)
    if is_interim(item):
        return []
    if "word" in item:
        return [as_item(item)]
    if holds_words(item) or item.get("error"):
        speaker = speaker_name(item.get("speaker"))
        recordings = read_document(Document.of_json([item] if "timestamp" in item else item)).recordings
        return [word._replace(speaker=word.speaker or speaker) for each in recordings for word in each.words]
    if "time" in item and "text" not in item:
        if (time := seconds(item["time"])) is None:
            raise ClausulaError(f"{shown(item['time'])} is not a time in seconds")
        return [time]
    if not _KIND_KEYS.isdisjoint(item) and "text" not in item and not has_speech(item):
        return []
    return _phrase(as_item(item))


def _phrase(item: Word) -> list[Word]:
    return list(tidy(words_in(item))) if " " in item.text.strip() else [item]


def _salvaged(item: Any) -> Iterator[Word]:
    """The words of a faulty item. One whose times cannot be read is kept without them."""
    if not isinstance(item, dict):
        return
    listed = item.get("result", item.get("words"))
    for part in listed if isinstance(listed, list) else [item]:
        try:
            word = as_item(part)
        except ClausulaError:
            text = part.get("word", part.get("text")) if isinstance(part, dict) else None
            if not isinstance(text, str):
                continue
            word = Word(text, speaker=speaker_name(part.get("speaker")))
        yield word._replace(speaker=word.speaker or speaker_name(item.get("speaker")))
