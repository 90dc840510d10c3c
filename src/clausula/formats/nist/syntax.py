"""What NIST's CTM, STM and RTTM share: rows of fields between spaces, comments, channels and times."""

import re
from collections.abc import Callable, Mapping

from clausula.formats.document import Document
from clausula.formats.values import shown
from clausula.records.errors import ClausulaError
from clausula.records.recording import Original

TIME = r"(?:-?(?:\d++(?:[.,]\d*+)?|[.,]\d++)(?:[eE][-+]?\d++)?|\*)"
# "I counted 1 2 3" has the shape of a row too, so either the channel must look like one or a time have decimals.
RECORDING_AND_CHANNEL = r"\s*+\S++\s++(?:[A-Dab]|<?NA>?|(?=\S*\d)\S++|\S++(?=.{0,80}?\d[.,]\d++\s++\d))\s++"
_CHANNELS = "NIST channels"
_SCORING_BRACKETS = re.compile(r"^\(([^()]++)\)$|\(\d\)")
_COMMENT = (";;", "#")


def has_rows(document: Document, shape: re.Pattern[str]) -> bool:
    """Whether at least half of the first rows have this shape, so that a damaged one gets its own message."""
    rows = [line for line in document.head if not line.lstrip().startswith(_COMMENT)][:20]
    fitting = sum(bool(shape.fullmatch(row[:2000])) for row in rows)
    return fitting > 0 and 2 * fitting >= len(rows)


def read_rows(document: Document, fewest_fields: int, take: Callable[[list[str]], None]) -> None:
    """Pass on the fields of each row, and put the line's number on any error."""
    for number, line in enumerate(document.text.split("\n"), 1):
        fields = line.split()
        if not fields or fields[0].startswith(_COMMENT):
            continue
        try:
            if len(fields) < fewest_fields:
                raise ClausulaError(f"the row is cut short: {shown(line)}")
            take(fields)
        except ClausulaError as error:
            raise ClausulaError(f"line {number}: {error}") from error


def remembered(channels: Mapping[str | None, str]) -> Original:
    """Each speaker's channel, kept with the recording because md-eval scores channel by channel."""
    return Original(_CHANNELS, "\n".join(f"{channel} {speaker or ''}" for speaker, channel in channels.items()))


def channels_of(original: Original | None) -> dict[str | None, str]:
    lines = original.text.split("\n") if original and original.format == _CHANNELS else []
    return {speaker or None: channel for channel, _, speaker in (line.partition(" ") for line in lines) if channel}


def spoken_form(token: str) -> str:
    r"""A word without the notation for scoring it.

    Tags follow a semicolon, though `\;` is a semicolon in the word, as is one at its end. A word in round brackets may
    be left out without penalty. TED-LIUM and Sphinx number pronunciations, as in "the(2)".
    """
    if token.find(";") not in (-1, len(token) - 1):
        token = re.sub(r"(?<!\\);.*", "", token).replace("\\;", ";")
    return _SCORING_BRACKETS.sub(r"\1", token) if "(" in token else token
