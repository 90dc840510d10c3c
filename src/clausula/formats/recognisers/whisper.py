"""Whisper's JSON from openai-whisper, faster-whisper, whisper-timestamped, WhisperX, Transformers and OpenAI's API."""

import re
from typing import Any

from clausula.formats.document import Document
from clausula.formats.tidying import running_words, tidy
from clausula.formats.tokens import joined, whole_words, with_marks_of
from clausula.formats.values import first_object, objects, seconds, speaker_name, text_at, word_from
from clausula.records.recording import Recording
from clausula.records.words import Word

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
    segments = objects(_first_list(content, _SEGMENT_LISTS), "segments")
    listed = objects(_first_list(content, _WORD_LISTS), "words")
    text = " ".join(text_at(segment, "text").strip() for segment in segments).strip() or text_at(content, "text")
    if listed and not any(segment.get("words") for segment in segments):
        words = with_marks_of(
            text, _with_speakers_of(segments, list(whole_words(text, [word_from(item) for item in listed])))
        )
    elif segments:
        words = with_marks_of(text, [word for segment in segments for word in _segment_words(segment)])
    else:
        words = running_words(text, None, None)
    language = content.get("language") or content.get("detected_language")
    # A translation is always into English, and the file names the language that was spoken.
    language = "en" if content.get("task") == "translate" else language if isinstance(language, str) else None
    return [Recording(tidy(words), language=language)]


def _content(document: Document) -> dict[str, Any]:
    content = document.json
    if isinstance(content, list):
        # Whisper leaves a space before each segment's text.
        first = first_object(content)
        is_whispers = first.keys() & _SEGMENT_KEYS or (isinstance(text := first.get("text"), str) and text[:1] == " ")
        return {"segments": content} if is_whispers else {}
    # Hosted workers wrap the result.
    return first_object(first_object(content).get("output")) or first_object(content)


def _first_list(content: dict[str, Any], keys: tuple[str, ...]) -> list[Any] | None:
    return next((content[key] for key in keys if isinstance(content.get(key), list) and content[key]), None)


def _segment_words(segment: dict[str, Any]) -> list[Word]:
    speaker, text, items = speaker_name(segment.get("speaker")), text_at(segment, "text"), segment.get("words")
    if SOUND.fullmatch(text):
        return []
    if not items:
        return running_words(text, *_span(segment), speaker)
    if isinstance(items, list) and all(isinstance(item, list | tuple) for item in items):
        # Before version 1.1, faster-whisper's words were named tuples.
        items = [dict(zip(("start", "end", "word"), item, strict=False)) for item in items]
    words = [word_from(item, speaker) for item in objects(items, "words")]
    if "t_dtw" in first_object(items):
        # The server of whisper.cpp lists tokens under the name of words.
        return joined(words)
    words = list(whole_words(text, words)) or words
    if all(word.start is None for word in words):
        start, end = _span(segment)
        words[0] = words[0]._replace(start=start)
        words[-1] = words[-1]._replace(end=end)
    return words


def _span(segment: dict[str, Any]) -> tuple[float | None, float | None]:
    pair = segment.get("timestamp")
    if isinstance(pair, list | tuple) and len(pair) == 2:
        return seconds(pair[0]), seconds(pair[1])
    return seconds(segment.get("start")), seconds(segment.get("end"))


def _with_speakers_of(segments: list[dict[str, Any]], words: list[Word]) -> list[Word]:
    """Words that are listed apart from the segments take the speaker of the one that they start in."""
    if not any(segment.get("speaker") is not None for segment in segments):
        return words
    starts = [_span(segment)[0] or 0.0 for segment in segments]
    named, index = [], 0
    for word in words:
        while word.start is not None and index + 1 < len(starts) and starts[index + 1] <= word.start:
            index += 1
        named.append(word if word.speaker else word._replace(speaker=speaker_name(segments[index].get("speaker"))))
    return named
