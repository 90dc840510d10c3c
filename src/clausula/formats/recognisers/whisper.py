"""Whisper's JSON from openai-whisper, faster-whisper, whisper-timestamped, WhisperX, Transformers and OpenAI's API."""

import re
from collections.abc import Sequence
from typing import Any

from clausula.formats.document import Document
from clausula.formats.recognisers.repeats import settled
from clausula.formats.speakers import with_speakers_from
from clausula.formats.tables.table import word_by_headings
from clausula.formats.tidying import running_words, tidy, words_in
from clausula.formats.time_faults import WINDOW, in_seconds
from clausula.formats.tokens import joined, whole_words, with_initials_joined, with_marks_of
from clausula.formats.values import end_after, first_object, objects, seconds, text_at, word_from
from clausula.records.recording import Recording
from clausula.records.words import Word

_LONGEST_OVERLAP = 6.0
_SEGMENT_LISTS = ("segments", "speakers", "chunks")
_WORD_LISTS = ("words", "word_timestamps", "word_segments")
_SEGMENT_KEYS = frozenset({"words", "seek", "tokens", "avg_logprob", "timestamp"})
# A whole segment such as "(dog barks)" or "[Laughs]" describes a sound.
SOUND = re.compile(r"\s*+[\[(*](?![a-z]++[\])*])[^\[\]()*]++[\])*]\.?\s*+")


def recognises(document: Document) -> bool:
    content = _content(document)
    if (segments := _first_list(content, _SEGMENT_LISTS)) is not None:
        return bool(first_object(segments).keys() & {"text", "words"})
    if (words := _first_list(content, _WORD_LISTS)) is not None:
        return any("start" in item for item in words if isinstance(item, dict))
    return content.get("segments") == [] or isinstance(content.get("text"), str)


def read(document: Document) -> list[Recording]:
    content = _content(document)
    segments = _on_one_clock(settled(objects(_first_list(content, _SEGMENT_LISTS), "segments")))
    listed = objects(_first_list(content, _WORD_LISTS), "words")
    text = " ".join(text_at(segment, "text").strip() for segment in segments).strip() or text_at(content, "text")
    if listed and not any(segment.get("words") for segment in segments):
        turns = {whole.start or 0.0: whole.speaker for whole in map(_as_a_whole, segments)}
        items = [word_by_headings(item, content.get("speaker")) for item in listed]
        words = with_marks_of(text, with_speakers_from(turns, whole_words(text, items)))
    elif segments:
        words = with_marks_of(text, _words_of_segments(segments, text_at(content, "text")))
    else:
        words = running_words(*word_from({**content, "word": text})[:4])
    language = content.get("language") or content.get("detected_language")
    # A translation is always into English, and the file names the language that was spoken.
    language = "en" if content.get("task") == "translate" else language if isinstance(language, str) else None
    return [Recording(tuple(in_seconds(with_initials_joined(tidy(words)))), language=language)]


def _content(document: Document) -> dict[str, Any]:
    content = document.json
    if isinstance(content, list):
        # Whisper leaves a space before each segment's text.
        first = first_object(content)
        if key := next((key for key in ("segments", "chunks") if isinstance(first.get(key), list)), None):
            # The results for several parts of a recording.
            segments = [each for part in objects(content, "results") for each in objects(part.get(key), key)]
            return {"segments": segments, "language": first.get("language")}
        is_whispers = first.keys() & _SEGMENT_KEYS or (isinstance(text := first.get("text"), str) and text[:1] == " ")
        return {"segments": content} if is_whispers else {}
    # Hosted workers wrap the result.
    return first_object(first_object(content).get("output")) or first_object(content)


def _first_list(content: dict[str, Any], keys: tuple[str, ...]) -> list[Any] | None:
    return next((content[key] for key in keys if isinstance(content.get(key), list) and content[key]), None)


def _words_of_segments(segments: list[dict[str, Any]], text: str) -> Sequence[Word]:
    if all("words" not in segment and len(text_at(segment, "text").split()) <= 1 for segment in segments):
        # Transformers gives each word, token or character a chunk of its own.
        pieces = whole_words(text, [_as_a_whole(segment) for segment in segments])
        return [word for piece in pieces for word in words_in(piece) if not SOUND.fullmatch(piece.text)]
    return [word for segment in segments for word in _segment_words(segment)]


def _segment_words(segment: dict[str, Any]) -> Sequence[Word]:
    whole, items = _as_a_whole(segment), segment.get("words")
    if SOUND.fullmatch(whole.text):
        return []
    if not items:
        # `tidy` notes the space before a segment where it parts two phrases.
        return [Word(" ")] * whole.text.startswith(" ") + running_words(*whole[:4])
    if isinstance(items, list) and all(isinstance(item, list | tuple) for item in items):
        # Before version 1.1, faster-whisper's words were named tuples.
        items = [dict(zip(("start", "end", "word"), item, strict=False)) for item in items]
    words = [word_by_headings(item, whole.speaker) for item in objects(items, "words")]
    # The server of whisper.cpp lists tokens under the name of words.
    words = joined(words) if "t_dtw" in first_object(items) else list(whole_words(whole.text, words))
    # WhisperX cannot time figures, but one at a segment's edge shares that edge.
    if words and words[0].start is None:
        words[0] = words[0]._replace(start=whole.start)
    if words and words[-1].end is None:
        words[-1] = words[-1]._replace(end=whole.end)
    return words


def _as_a_whole(segment: dict[str, Any]) -> Word:
    return word_by_headings({**segment, "word": text_at(segment, "text")})


def _on_one_clock(segments: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Transformers' chunks with a start and an end. Some versions count from zero again where a window ends."""
    offset, latest = 0.0, 0.0
    moved = []
    for segment in segments:
        pair, edges = segment.get("timestamp"), {}
        if isinstance(pair, list | tuple) and len(pair) == 2:
            for edge, time in zip(("start", "end"), map(seconds, pair), strict=True):
                if time is not None and time < latest - _LONGEST_OVERLAP and latest <= WINDOW:
                    offset += latest
                latest = latest if time is None else time
                edges[edge] = end_after(time, offset) if offset else time
        moved.append(segment | edges)
    return moved
