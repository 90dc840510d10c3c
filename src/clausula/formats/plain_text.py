"""Plain text, with or without `NAME:` before each turn."""

import re

from clausula.formats.document import Document
from clausula.formats.labels import attributed
from clausula.formats.other_formats import refuse_other_format
from clausula.formats.tidying import running_words, tidy
from clausula.records.errors import ClausulaError
from clausula.records.recording import Recording

_CUT_SHORT = re.compile(r"\s*+(?:File type ?=|NIST_1A|\d++\n\d\d:[\d:,]*+[ >-]*+$|;;|\[Script Info\])")
_INNER_JSON = re.compile(r'^[ \t]*+[\[{][\s\[{]*+"\w++"\s*+:', re.MULTILINE)
_TIME_RANGE = re.compile(r"\d:\d\d[.,\d]*+ *+-->")
_DATA_CELL = re.compile(r"(?:^|[,;\t|]) *-?\d[\d.:]* *[,;\t|]|[;\t|] *-?\d[\d.:]* *$|(?:^|\s)\d+\.\d+\s+\d+\.\d+\s")
_NUMBER_IN_PROSE = re.compile(r"\d{1,3}(?:,\d{3})+\b(?![.,]\d)|, \d{4},|\d, (?=[^\W\d])")
_LONGEST_ROW = 300


def recognises(document: Document) -> bool:
    """Anything may be said, so this only rules out what is plainly markup or data."""
    refuse_other_format(document.text[:4000])
    lines = document.head[:50]
    if document.json is not None or _CUT_SHORT.match(document.text) or any(map(_TIME_RANGE.search, lines)):
        return False
    if inner := _INNER_JSON.search(document.text[:4000]):
        number = document.text.count("\n", 0, inner.start()) + 1
        raise ClausulaError(f"line {number}: JSON begins here, after other text; remove that text")
    return sum(map(_is_data, lines)) < max(2, len(lines) / 2)


def read(document: Document) -> list[Recording]:
    lines = attributed([line for line in document.text.split("\n") if line.strip()])
    return [Recording(tidy(word for speaker, line in lines for word in running_words(line, None, None, speaker)))]


def _is_data(line: str) -> bool:
    return len(line) < _LONGEST_ROW and _DATA_CELL.search(_NUMBER_IN_PROSE.sub(" ", line)) is not None
