"""Tables of gestures and of hand positions: a header, then rows."""

import csv
import io
import re
from collections.abc import Iterator

from clausula.formats.document import Document
from clausula.formats.values import shown
from clausula.records.errors import ClausulaError

MILLISECONDS = frozenset({"ms", "msec", "millis", "milliseconds"})


def name_parts(name: str) -> list[str]:
    """The words of a name in lower case: "Begin Time (ms)" and "beginTime_ms" give the same three."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def headings(document: Document) -> list[list[str]]:
    """The parts of each column's name."""
    return [name_parts(cell) for _, cells in [next(_lines(document), (0, []))] for cell in cells]


def rows(document: Document) -> Iterator[tuple[int, list[str]]]:
    """The line number and the cells of each row under the header, which may leave out empty cells at its end."""
    lines = _lines(document)
    width = len(next(lines)[1])
    for number, cells in lines:
        if "".join(cells[width:]).strip():
            raise ClausulaError(f"line {number}: the row has more cells than the header: {shown(cells)}")
        yield number, cells + [""] * (width - len(cells))


def _lines(document: Document) -> Iterator[tuple[int, list[str]]]:
    delimiter = max(",\t;", key="".join(document.head[:1]).count)
    reader = csv.reader(io.StringIO(document.text), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from ((reader.line_num, cells) for cells in reader if "".join(cells).strip())
    except csv.Error as error:
        raise ClausulaError(f"line {reader.line_num}: {error}") from error
