"""Times, names and words as files spell them."""

import math
import re
import reprlib
from datetime import timedelta
from numbers import Real
from typing import Any
from unicodedata import normalize

from clausula.records.errors import ClausulaError
from clausula.records.words import Word

LATEST_TIME = 10_000 * 3600.0
_NO_VALUE = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "-", "*", "--undefined--"})
_CLOCK = re.compile(r"(?:(\d{1,9}):)?(\d{1,9}):(\d\d?(?:\.\d*)?)")
_NUMBER = re.compile(r"(-?(?:\d++\.?\d*+|\.\d++)(?:e[-+]?\d++)?) ?(?:s|secs?|seconds?|(ms))?")
_ISO_DURATION = re.compile(r"pt(?:(\d{1,9})h)?(?:(\d{1,9})m)?(?:(\d{1,9}(?:\.\d*)?)s)?")
_GROUPING = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}\b)")
_NUMERALS = (str, int, Real)
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 60


def seconds(value: object, per_second: int = 1) -> float | None:
    """A time given as a number, as text with a decimal point or comma, or as [hours:]minutes:seconds.

    Services also write "1.5s", "PT1.5S" and {"seconds": 1, "nanos": 500000000}.
    `per_second` is 1000 where bare numbers count milliseconds.
    """
    if type(value) is float:
        time = value / per_second
    elif value is None:
        return None
    else:
        time = _as_time(value, per_second)
    if -LATEST_TIME <= time <= LATEST_TIME:
        return time
    if math.isnan(time):
        return None
    raise ClausulaError(f"the time {shown(value)} is past the limit of {LATEST_TIME / 3600:,.0f} hours")


def end_after(start: float | None, duration: float | None) -> float | None:
    return None if start is None or duration is None else seconds(round(start + duration, 6))


def speaker_name(value: object) -> str | None:
    if isinstance(value, str):
        return value.strip() or None
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, dict | list):
        raise ClausulaError(f"{shown(value)} is not a name")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def word_from(item: dict[str, Any], speaker: object = None, per_second: int = 1) -> Word:
    """A word from a mapping with `word` or `text`, and perhaps `start`, `end` and `speaker`."""
    text = item["word"] if "word" in item else item.get("text")
    if not isinstance(text, str):
        raise ClausulaError(f"a word needs text under 'word' or 'text': {shown(item)}")
    own = item.get("speaker")
    start, end = seconds(item.get("start"), per_second), seconds(item.get("end"), per_second)
    return Word(text, start, end, speaker_name(speaker if own is None else own))


def objects(value: object, what: str) -> list[dict[str, Any]]:
    """A JSON list of objects; a missing one is empty."""
    if value is None:
        return []
    if isinstance(value, list | tuple):
        items = [item for item in value if isinstance(item, dict)]
        if len(items) == len(value):
            return items
    raise ClausulaError(f"'{what}' should be a list of objects, not {shown(value)}")


def first_object(value: object) -> dict[str, Any]:
    """A JSON object, or the first of a list. Anything else has no keys."""
    if isinstance(value, list | tuple) and value:
        value = value[0]
    return value if isinstance(value, dict) else {}


def text_at(item: dict[str, Any], key: str) -> str:
    """The text under a key; a missing one is empty."""
    value = item.get(key)
    if value is None or isinstance(value, str):
        return value or ""
    raise ClausulaError(f"'{key}' should be text, not {shown(value)}")


def shown(value: object) -> str:
    """A value short enough for a one-line message."""
    text = _BRIEF.repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def _as_time(value: object, per_second: int) -> float:
    if isinstance(value, _NUMERALS) and not isinstance(value, bool):
        try:
            return float(value[:-1]) if isinstance(value, str) and value[-1:] == "s" else float(value) / per_second
        except OverflowError:
            return math.inf
        except ValueError:
            text = _GROUPING.sub("", normalize("NFKC", str(value)).strip().lower().replace(",", "."))
        if text in _NO_VALUE:
            return math.nan
        if number := _NUMBER.fullmatch(text):
            return float(number[1]) / (1000 if number[2] else per_second)
        if clock := _CLOCK.fullmatch(text) or _ISO_DURATION.fullmatch(text):
            return round(int(clock[1] or 0) * 3600 + int(clock[2] or 0) * 60 + float(clock[3] or 0), 9)
    elif isinstance(value, timedelta):
        return value.total_seconds()
    elif isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:
        return round(_as_time(value.get("seconds", 0), 1) + _as_time(value.get("nanos", 0), 10**9), 6)
    raise ClausulaError(f"{shown(value)} is not a time in seconds")
