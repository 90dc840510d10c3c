"""Rows of scores as aligned text or as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence

from clausula.formats.tables.spreadsheet import guarded

Row = Mapping[str, str | float | None]


def csv_text(rows: Sequence[Row]) -> str:
    """Every column at full precision, with text that no spreadsheet takes for a formula."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({name: guarded(value) if isinstance(value, str) else value for name, value in row.items()})
    return text.getvalue()


def table(rows: Sequence[Row], formats: Mapping[str, str] | None = None) -> str:
    """Aligned columns, text to the left and numbers to the right. A column with no values is left out.

    Fractions have one decimal unless `formats` gives their column another format.
    """
    names = [
        name
        for name in dict.fromkeys(name for row in rows for name in row)
        if any(row.get(name) is not None for row in rows)
    ]
    columns = []
    for name in names:
        cells = [name, *(_cell(row.get(name), (formats or {}).get(name, ".1f")) for row in rows)]
        align = str.ljust if any(isinstance(row.get(name), str) for row in rows) else str.rjust
        columns.append([align(cell, max(map(len, cells))) for cell in cells])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _cell(value: str | float | None, style: str) -> str:
    if isinstance(value, str):
        return "".join(character if character.isprintable() else " " for character in value)
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else format(value, style)
