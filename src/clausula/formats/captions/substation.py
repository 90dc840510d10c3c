"""Subtitles that pysubs2 parses: SubStation Alpha (ASS and SSA), and MicroDVD."""

import re
import warnings

from clausula.formats.captions.caption import Caption, escaped, voiced
from clausula.formats.captions.cue_text import caption_words
from clausula.formats.document import Document
from clausula.formats.values import seconds, shown, speaker_name
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording

_SECTION = re.compile(r"\s*+\[(?:Script Info|V4\+? Styles|Events)\]", re.IGNORECASE)
_EVENT = re.compile(r"\s*+Dialogue:")
# pysubs2 takes the ten usual fields for granted, and would lose the text of a line with fewer.
_WHOLE_EVENT = re.compile(r"[^,]*+(?:, *+\d++:\d\d?:\d\d?[.,]\d++ *+){2}(?:,[^,]*+){2}(?:,[-\d. ]*+){3},[^,]*+,")
_FRAMES = re.compile(r"\s*+\{\d++\} *+\{\d++\}")
_FRAME_RATE = re.compile(r"\s*+\{[01]\} *+\{[01]\} *+([1-9]\d{0,2}(?:\.\d++)?)\s*+")


def recognises(document: Document) -> bool:
    return _SECTION.match(document.text) is not None


def read(document: Document) -> list[Recording]:
    lines = [line if _EVENT.match(line) else "" for line in document.text.split("\n")]
    if not any(lines) and "[events]" not in document.text.lower():
        raise ClausulaError("the ASS file is cut short: it has no [Events]")
    return _recordings(lines, "ASS", _WHOLE_EVENT)


def recognises_microdvd(document: Document) -> bool:
    return _FRAMES.match(document.text) is not None


def read_microdvd(document: Document) -> list[Recording]:
    if (rate := _FRAME_RATE.fullmatch(document.head[0])) is None:
        raise ClausulaError("MicroDVD counts frames, and this file states no rate; add a first line such as {1}{1}25")
    return _recordings(document.text.replace(rate[0], "", 1).split("\n"), "MicroDVD", _FRAMES, float(rate[1]))


def _recordings(lines: list[str], name: str, form: re.Pattern[str], rate: float | None = None) -> list[Recording]:
    from pysubs2 import SSAFile

    for number, line in enumerate(lines, 1):
        if line.strip() and not form.match(line):
            raise ClausulaError(f"line {number}: not a whole cue of {name} subtitles: {shown(line)}")
    try:
        # It warns of margins and layers that it cannot read, and we use none.
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            text = "\n".join(filter(None, map(str.strip, lines)))
            events = SSAFile.from_string(text, format_=name.lower(), fps=rate).events
    except (ValueError, OverflowError) as error:
        raise ClausulaError(f"the {name} file has a time that cannot be read") from error
    captions = [
        Caption(
            seconds(event.start, 1000),
            seconds(event.end, 1000),
            voiced(speaker_name(event.name), escaped(event.plaintext)).split("\n"),
        )
        for event in sorted(events, key=lambda event: event.start)
        if "\\p" not in event.text or not event.is_drawing
    ]
    return [Recording(caption_words(captions))]
