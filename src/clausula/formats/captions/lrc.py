"""LRC, the format of timed lyrics, which whisper.cpp also writes."""

import re

from clausula.formats.captions.caption import Caption
from clausula.formats.captions.cue_text import caption_words
from clausula.formats.document import Document
from clausula.formats.passages import clock_seconds
from clausula.records.errors import blame
from clausula.records.recording import Recording

_TIME = re.compile(r"\[(\d++:\d\d(?:\.\d++)?)\]")
_TIMES = re.compile(rf"\s*+(?:{_TIME.pattern})++")
_TAG = re.compile(r"\s*+\[([A-Za-z#]++):(.*)\]\s*+")
_OFFSET = re.compile(r"^\s*?\[offset: *+([-+]?\d{1,9}) *+\]", re.IGNORECASE | re.MULTILINE)
_OPENING = re.compile(r"\s*+\[\d++:\d\d\.\d++\]")


def recognises(document: Document) -> bool:
    lines = document.head[:40]
    is_telling = any(_OPENING.match(line) or _TAG.fullmatch(line) for line in lines)
    return is_telling and any(map(_TIMES.match, lines)) and all(_TIMES.match(x) or _TAG.fullmatch(x) for x in lines)


def read(document: Document) -> list[Recording]:
    offset = _OFFSET.search("\n".join(document.head[:40]))
    advance = int(offset[1]) / 1000 if offset else 0.0
    timed: list[tuple[float, list[str]]] = []
    for number, line in enumerate(document.text.split("\n"), 1):
        if times := _TIMES.match(line):
            # A line that is sung several times has all its times before it.
            with blame(f"line {number}"):
                starts = [max(round(clock_seconds(time) - advance, 3), 0.0) for time in _TIME.findall(times[0])]
            timed += [(start, [line[times.end() :]]) for start in starts]
        elif timed and not _TAG.fullmatch(line):
            timed[-1][1].append(line)
    timed.sort(key=lambda entry: entry[0])
    # A time with no text ends the line before it.
    ends = [None if "".join(lines).strip() else start for start, lines in timed[1:]]
    captions = [Caption(start, end, lines) for (start, lines), end in zip(timed, [*ends, None], strict=False)]
    return [Recording(caption_words(captions))]
