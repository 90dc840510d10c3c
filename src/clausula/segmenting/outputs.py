"""Every output format, the page included."""

from collections.abc import Mapping
from pathlib import Path

from clausula.formats.writing import WRITERS, Output, Writer, writer_for


def _page(output: Output) -> str:
    from clausula.report.transcript import write

    return write(output.segmentations, output.path)


ALL_WRITERS: Mapping[str, Writer] = {**WRITERS, "html": Writer(".html", _page, one_timeline=True)}


def find_writer(format: str | None, path: Path | None = None) -> Writer:
    """The format with this name, or else the one that the path's ending names."""
    return writer_for(format, path, writers=ALL_WRITERS)
