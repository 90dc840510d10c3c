"""A subtitle's cue as it is read, and the lines of times that part cues in SRT, WebVTT and SBV."""

import html
import re
from typing import NamedTuple

from clausula.formats.passages import clock_seconds
from clausula.formats.terminal import one_line
from clausula.formats.tidying import without_control_codes
from clausula.formats.values import shown
from clausula.records.errors import ClausulaError, blame

TIME = r"\d++:\d\d?+(?::\d\d?+)?+(?:[.,]\d++)?+"
TIMING = re.compile(rf"[ \t]*+({TIME})[ \t]*+--?>[ \t]*+({TIME})(?:[ \t].*)?")
INNER_TIME = re.compile(rf"<({TIME})>")
_DAMAGED_TIMING = re.compile(r"\s*+(?:-?\d\S{0,20}:\S{0,20}\s*+-->|\d++:\d\d:\d\d\.\d++,[\d:.]*+\s*+$)")


class Caption(NamedTuple):
    """The lines have WebVTT's markup, whatever format they come from."""

    start: float | None
    end: float | None
    lines: list[str]


def captions_of(text: str, timing: re.Pattern[str] = TIMING) -> list[Caption]:
    """Each line of times, with all the lines up to the next. What comes before the first is left out."""
    captions = [Caption(None, None, [])]
    for number, line in enumerate(without_control_codes(text).split("\n"), 1):
        if ":" in line and (times := timing.fullmatch(line)):
            with blame(f"line {number}"):
                captions.append(Caption(clock_seconds(times[1]), clock_seconds(times[2]), []))
        elif ":" in line and _DAMAGED_TIMING.match(line):
            raise ClausulaError(f"line {number}: the times are damaged or cut short: {shown(line)}")
        else:
            captions[-1].lines.append(line)
    last = "\n".join(captions[-1].lines)
    if len(captions) > 1 and (not captions[-1].lines or re.search(r"\n\n(?:\d++\n)?\d[\d:.,]*+[ -]*+\n?\Z", last)):
        raise ClausulaError(f"line {number}: the last cue is cut short")
    return captions[1:]


def voiced(speaker: str | None, text: str) -> str:
    """The text in WebVTT's span for a speaker, if it has one."""
    if speaker is None:
        return text
    # By number, since FFmpeg shows the rest of a name after a named reference. Hyphens could make an arrow.
    name = re.sub(r"[<>&]|-$", lambda match: f"&#{ord(match[0])};", one_line(speaker))
    return f"<v {name}>{text}</v>"


def escaped(text: str) -> str:
    return html.escape(text, quote=False)
