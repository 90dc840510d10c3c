"""YouTube's SBV subtitles, and SubViewer's, which they come from."""

import re

from clausula.formats.captions.caption import captions_of
from clausula.formats.captions.cue_text import caption_words
from clausula.formats.document import Document
from clausula.records.recording import Recording

_TIME = r"\d++:\d\d:\d\d\.\d++"
_TIMING = re.compile(rf"\s*+({_TIME}), ?({_TIME})\s*+")


def recognises(document: Document) -> bool:
    first = document.head[0] if document.head else ""
    return any(map(_TIMING.fullmatch, document.head[: 30 if first.startswith("[INFORMATION]") else 3]))


def read(document: Document) -> list[Recording]:
    return [Recording(caption_words(captions_of(document.text.replace("[br]", "\n"), _TIMING)))]
