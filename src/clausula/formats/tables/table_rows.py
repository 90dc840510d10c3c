"""The header and rows of a table of words or units, as people and spreadsheets save it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from clausula.formats.document import Document
from clausula.formats.tables.columns import MILLISECONDS, name_parts
from clausula.formats.values import shown
from clausula.records.errors import ClausulaError

_DELIMITERS = ",\t;|"
_TITLE_LINES = 12
_LONGEST_HEADER = 10_000
_ONE_WORD = ("word", "words", "token", "tokens", "wort", "mot", "palabra")
# The names that each column goes by, best first.
_COLUMN_NAMES = {
    "word": (*_ONE_WORD, "text", "label", "transcript", "transcription", "utterance", "sentence", "content"),
    "start": ("start", "begin", "onset", "tmin", "xmin", "from", "ts", "tstart", "tbeg", "time", "timestamp"),
    "end": ("end", "stop", "offset", "tmax", "xmax", "to", "endts", "tend", "finish"),
    "duration": ("duration", "dur", "tdur"),
    "speaker": (
        "speaker",
        "speakerlabel",
        "speakertag",
        "spk",
        "spkr",
        "talker",
        "participant",
        "who",
        "channel",
        "name",
    ),
    "recording": ("recording", "file", "filename"),
    "gender": ("gender", "sex"),
    "punctuation": ("punctuation",),
    "tier": ("tier", "type"),
}
_QUALIFIERS = MILLISECONDS | {"time", "s", "sec", "secs", "seconds", "in", "id", "name", "hh", "mm", "ss"}


@dataclass(frozen=True)
class Header:
    """`columns` gives the place of each column that Clausula knows, and `headings` every column's plain name."""

    cells: Sequence[str]
    line: str = ""
    delimiter: str = ","

    @property
    def headings(self) -> list[str]:
        return [_heading(cell) for cell in self.cells]

    @property
    def columns(self) -> dict[str, int]:
        headings = self.headings
        places = {
            column: headings.index(found)
            for column, names in _COLUMN_NAMES.items()
            if (found := next((name for name in names if name in headings), None))
        }
        # An offset is the end beside an onset, and otherwise the start.
        if "start" not in places and "offset" in headings:
            places["start"] = headings.index("offset")
            if places["end"] == places["start"]:
                del places["end"]
        return places

    @property
    def has_single_words(self) -> bool:
        """A `word` column holds one word, even if it has a space. A `text` column holds whole utterances."""
        return self.headings[self.columns["word"]] in _ONE_WORD

    def per_second(self, column: str) -> int:
        place = self.columns.get(column)
        return 1000 if place is not None and MILLISECONDS.intersection(name_parts(self.cells[place])) else 1


def find_header(document: Document) -> Header | None:
    for index, line in enumerate(document.head[:_TITLE_LINES]):
        if len(line) > _LONGEST_HEADER:
            continue
        delimiter = max(_DELIMITERS, key=line.count)
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        header = Header(cells, line, delimiter)
        if "word" not in (columns := header.columns):
            continue
        # One heading alone is also how prose may begin, so the rest must look like a table too.
        rest, is_named = document.head[index + 1 : index + 20], header.has_single_words
        if len(cells) == 1 and is_named and index == 0 and 2 * sum(" " in row.strip() for row in rest) < len(rest) + 1:
            return Header(cells, line, "," if any(row.startswith('"') for row in rest) else "\t")
        if len(columns.keys() - {"tier"}) > 1 or (
            len(cells) > 1 and is_named and rest and all(delimiter in row for row in rest)
        ):
            return header
    return None


def rows_under(header: Header, document: Document, *, is_quoted: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. There is a cell for every column, and an empty one at place -1."""
    before, _, body = f"\n{document.text}".partition(f"\n{header.line}\n")
    skipped = before.count("\n") + 1
    delimiter, width, needed = header.delimiter, len(header.cells), header.columns["word"] + 1
    quoting = csv.QUOTE_MINIMAL if is_quoted or _is_quoted(body, header) else csv.QUOTE_NONE
    rows = csv.reader(io.StringIO(body), delimiter=delimiter, quoting=quoting, skipinitialspace=True)  # type: ignore[arg-type]
    # The module's limit is shared by the whole process, and a unit's words may pass it.
    usual_limit = csv.field_size_limit(max(csv.field_size_limit(), len(body)))
    try:
        for cells in rows:
            if cells == header.cells or not "".join(cells).strip():
                continue
            if len(cells) == width + 1 and needed == width and delimiter == "," and not cells[-1]:
                # An unquoted word with a comma of its own, unless every line ends in a separator.
                cells[-2:] = [cells[-2] + ("" if _ends_every_line(body) else delimiter)]
            if len(cells) != width:
                if cells[0].startswith(("#", "```")) and len(cells) == 1:
                    continue
                _check_width(cells, header, needed, skipped + rows.line_num)
                cells = cells[:width] + [""] * (width - len(cells))
            cells.append("")
            yield skipped + rows.line_num, cells
    except csv.Error as error:
        raise ClausulaError(f"line {skipped + rows.line_num}: {error}") from error
    finally:
        csv.field_size_limit(usual_limit)


def _ends_every_line(body: str) -> bool:
    lines = [line for line in body[:500].split("\n")[:-1] if line]
    return len(lines) > 1 and all(line.endswith(",") for line in lines)


def _check_width(cells: list[str], header: Header, needed: int, number: int) -> None:
    if len(cells) < needed or "".join(cells[len(header.cells) :]).strip():
        cause = "is cut short" if len(cells) < needed else "has too many cells (quote any that hold a separator)"
        raise ClausulaError(f"line {number}: the row {cause}: {shown(header.delimiter.join(cells))}")


def _is_quoted(body: str, header: Header) -> bool:
    """Whether quotation marks enclose cells. One that only opens a word would swallow the rows after it."""
    edge = re.escape(header.delimiter)
    # Among single words, a line break that is followed by a whole row is not within a cell.
    whole_row = rf"(?:[^\n{edge}]*+{edge}){{{len(header.cells) - 1}}}"
    line_break = rf"\n(?!{whole_row})" if header.has_single_words or header.delimiter == "\t" else r"\n"
    cell = re.compile(rf'(?:^|{edge}) *+"(?:(?:[^"\n]++|""|{line_break})*+" *+(?={edge}|$)|())', re.MULTILINE)
    return '"' in body and not any(match.lastindex for match in cell.finditer(body))


def _heading(cell: str) -> str:
    """A column's name without case, spaces or units: "Start Time (s)" and "word_start" are both "start"."""
    parts = name_parts(cell)
    core = [part for part in parts if part not in _QUALIFIERS] or parts[:1]
    if len(core) == 2 and core[0] == "word":
        core = core[1:]
    return "" if core == ["word"] and "id" in parts else "".join(core).removesuffix("time") or "".join(core)
