"""JSON lines as a stream's input. A bad line costs nothing but itself."""

import json
from collections.abc import Iterator
from typing import IO, Any

from clausula.formats.document import Document
from clausula.formats.reading import read_document
from clausula.formats.recognisers import vosk
from clausula.formats.values import seconds, shown, speaker_name
from clausula.records.errors import ClausulaError
from clausula.records.words import Word
from clausula.segmenting.sources import as_word

Event = Word | float | ClausulaError
"""A word, the time that has been reached, or what is wrong with a line."""

LONGEST_VALUE = 1 << 24
_RESULT_KEYS = {"result", "words", "alternatives"}
_WORD_KEYS = {"word", "start", "end"}


def read_events(file: IO[bytes]) -> Iterator[Event]:
    """It reads no further than the line that completes an event."""
    for number, raw in _values(file):
        try:
            events = list(_events(_parsed(raw)))
        except ClausulaError as error:
            events = [error]
        faults = [event for event in events if isinstance(event, ClausulaError)]
        if faults:
            yield ClausulaError(f"line {number}: {faults[0]}")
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


def _events(value: Any) -> Iterator[Event]:
    is_tuple = isinstance(value, list) and len(value) > 1 and isinstance(value[0], str) and _is_time(value[1])
    for item in value if isinstance(value, list) and not is_tuple else [value]:
        try:
            yield from _item_events(item)
        except ClausulaError as error:
            yield error
            yield from _salvaged(item)


def _is_time(value: object) -> bool:
    return value is None or isinstance(value, int | float)


def _item_events(item: Any) -> list[Event]:
    if not isinstance(item, dict):
        return [as_word(item)]
    if "partial" in item:
        return []
    if "segments" in item:
        return list(read_document(Document.of_json(item)).recordings[0].words)
    if item.keys() & _RESULT_KEYS or ("text" in item and not item.keys() & _WORD_KEYS):
        speaker = speaker_name(item.get("speaker"))
        return [word._replace(speaker=word.speaker or speaker) for word in vosk.words_of(item)]
    if "time" in item and "word" not in item and "text" not in item:
        if (time := seconds(item["time"])) is None:
            raise ClausulaError(f"{shown(item['time'])} is not a time in seconds")
        return [time]
    return [as_word(item)]


def _salvaged(item: Any) -> Iterator[Word]:
    """The words of a faulty item. One whose times cannot be read is kept without them."""
    if not isinstance(item, dict):
        return
    listed = item.get("result", item.get("words"))
    for part in listed if isinstance(listed, list) else [item]:
        try:
            word = as_word(part)
        except ClausulaError:
            text = part.get("word", part.get("text")) if isinstance(part, dict) else None
            if not isinstance(text, str):
                continue
            word = Word(text, speaker=speaker_name(part.get("speaker")))
        yield word._replace(speaker=word.speaker or speaker_name(item.get("speaker")))
