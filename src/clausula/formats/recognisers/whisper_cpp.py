"""The JSON of whisper.cpp: segments in milliseconds, with sub-word tokens if it was asked for the full form."""

import re
from typing import Any

from clausula.formats.document import Document
from clausula.formats.recognisers.whisper import SOUND
from clausula.formats.tidying import tidy
from clausula.formats.tokens import joined
from clausula.formats.values import first_object, objects, seconds, speaker_name, text_at
from clausula.records.recording import Recording
from clausula.records.words import Word

_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|<\|.*\|>")


def recognises(document: Document) -> bool:
    return isinstance(document.json, dict) and isinstance(document.json.get("transcription"), list)


def read(document: Document) -> list[Recording]:
    content = document.json
    segments = objects(content["transcription"], "transcription")
    # With --max-len 1 a segment is a token, and only its lack of a space shows that it continues a word.
    keeps_spaces = any(text_at(segment, "text").startswith(" ") for segment in segments)
    tokens = []
    for segment in segments:
        tokens += [] if keeps_spaces or not text_at(segment, "text")[:1].isprintable() else [Word("\n")]
        tokens += _tokens(segment)
        if tokens and segment.get("speaker_turn_next") is True:
            tokens[-1] = tokens[-1]._replace(ends_paragraph=True)
    is_translated = first_object(content.get("params")).get("translate") is True
    language = "en" if is_translated else text_at(first_object(content.get("result")), "language") or None
    return [Recording(tidy(joined(tokens)), language=language)]


def _tokens(segment: dict[str, Any]) -> list[Word]:
    speaker = None if segment.get("speaker") == "?" else speaker_name(segment.get("speaker"))
    whole = _timed(segment, speaker)
    if SOUND.fullmatch(whole.text):
        return []
    tokens = [_timed(item, speaker) for item in objects(segment.get("tokens"), "tokens")]
    tokens = [token for token in tokens if not _SPECIAL_TOKEN.fullmatch(token.text)]
    # Where a program has replaced the halves of a character, the tokens no longer spell the text.
    is_usable = any(token.end for token in tokens) and not any("\ufffd" in token.text for token in tokens)
    return tokens if is_usable else [whole]


def _timed(item: dict[str, Any], speaker: str | None) -> Word:
    times = first_object(item.get("offsets") or item.get("timestamps"))
    return Word(text_at(item, "text"), seconds(times.get("from"), 1000), seconds(times.get("to"), 1000), speaker)
