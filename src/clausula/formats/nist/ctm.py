"""NIST's time-marked conversations: recording, channel, start, duration, word, and perhaps more."""

import re

from clausula.formats.document import Document
from clausula.formats.nist import syntax
from clausula.formats.tidying import is_noise, tidy
from clausula.formats.time_faults import check_seconds
from clausula.formats.values import end_after, seconds
from clausula.records.recording import Recording
from clausula.records.words import Word

_ROW = re.compile(
    rf"{syntax.RECORDING_AND_CHANNEL}{syntax.TIME}\s++{syntax.TIME}\s++\S++(?:\s++(?:{syntax.TIME}|<?NA>?)(?:\s++\S++){{0,2}})?\s*"
)
_NO_SPEAKER = ("unknown", "null", "NA", "<NA>")
_NOT_WORDS = ("non-lex", "misc", "noscore")
_Row = tuple[str, float | None, float | None, str | None, str]


def recognises(document: Document) -> bool:
    return syntax.has_rows(document, _ROW)


def read(document: Document) -> list[Recording]:
    """Channels are speakers, unless the eighth field names them. Of alternative readings, the first is taken."""
    recordings: dict[str, list[_Row]] = {}
    in_later_alternative = False

    def take(fields: list[str]) -> None:
        nonlocal in_later_alternative
        text, start = syntax.spoken_form(fields[4]), seconds(fields[2])
        if text[:1] == "<" and text.upper() in ("<ALT>", "<ALT_END>"):
            in_later_alternative = text.upper() == "<ALT>"
        rows = recordings.setdefault(fields[0], [])
        is_word = text != "@" and not is_noise(text) and (len(fields) < 7 or fields[6].lower() not in _NOT_WORDS)
        if is_word and not in_later_alternative:
            speaker = fields[7] if len(fields) > 7 and fields[7] not in _NO_SPEAKER else None
            rows.append((text, start, end_after(start, seconds(fields[3])), speaker, fields[1]))

    syntax.read_rows(document, 5, take)
    return [_recording(name, rows) for name, rows in recordings.items()]


def _recording(name: str, rows: list[_Row]) -> Recording:
    # A lone channel says nothing about who speaks.
    has_channels = len({row[4] for row in rows}) > 1
    words = [
        Word(text, start, end, speaker or (channel if has_channels else None))
        for text, start, end, speaker, channel in rows
    ]
    check_seconds(words)
    channels = {word.speaker: row[4] for word, row in zip(words, rows, strict=True)}
    return Recording(tidy(words), name, original=syntax.remembered(channels))
