"""The text of a Word document (.docx)."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from clausula.formats.markup import local_name
from clausula.records.errors import ClausulaError

ZIP_SIGNATURE = b"PK\x03\x04"
_BODY = "word/document.xml"
_LARGEST_BODY = 1 << 28
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A paragraph's tab stops, a second copy of each text box, text that was moved away, and readings set above letters.
_UNSEEN = {"pPr", "Fallback", "moveFrom", "rt"}


def text_of(content: bytes) -> str:
    """The paragraphs with a blank line after each, and each row of a table as a line with tabs between its cells."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if _BODY not in archive.namelist():
                raise ClausulaError("is a ZIP archive but no Word document; unpack it, or save it as text or CSV")
            if archive.getinfo(_BODY).file_size > _LARGEST_BODY:
                raise ClausulaError(f"a Word document may hold at most {_LARGEST_BODY >> 20} MB of text")
            return "".join(_pieces(ElementTree.fromstring(archive.read(_BODY))))
    except (zipfile.BadZipFile, zlib.error, SyntaxError, RuntimeError, EOFError, LookupError, ValueError) as error:
        raise ClausulaError("is a damaged Word document (DOCX); open it and save it again, or as text") from error


def _pieces(element: ElementTree.Element) -> Iterator[str]:
    for child in element:
        name = local_name(child.tag)
        if name == "t":
            yield child.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "tr":
            yield (
                "\t".join(" ".join("".join(_pieces(cell)).split()) for cell in child if local_name(cell.tag) == "tc")
                + "\n"
            )
        elif name not in _UNSEEN:
            yield from _pieces(child)
            yield {"p": "\n\n", "tbl": "\n"}.get(name, "")
