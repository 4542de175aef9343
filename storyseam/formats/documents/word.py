"""The text of a Word file, which is then read like any other.

python-docx would bring lxml (12 MB), unpack every part unchecked, and pass over tracked insertions.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from storyseam.errors import InputError
from storyseam.formats import xml_text

#: Of the document's XML. Teams writes about 2 MB for an hour.
MAX_BYTES = 64 * 2**20

_PARTS = ("word/document.xml", "word/document2.xml")
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
#: Tab stops, text that was deleted or moved away, and pictures with their stand-ins.
_NOT_TEXT = ("pPr", "del", "moveFrom", "drawing", "pict", "Fallback", "rt")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def text_of(data: bytes) -> str:
    """Each paragraph on a line, and each row of a table, with tabs between its cells."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if part.filename in _PARTS]
            # Word uses no other method, and Python unpacks the others without a bound.
            parts = [part for part in parts if part.compress_type <= zipfile.ZIP_DEFLATED]
            document = archive.open(parts[0]).read(MAX_BYTES + 1) if parts else None
    except _ZIP_ERRORS as error:
        raise InputError(f"it is no whole Word file: {error}. Copy it again.") from None
    if document is None:
        raise InputError(
            "this is a zip archive, but no Word file. Unpack it, or save a spreadsheet as CSV."
        )
    if len(document) > MAX_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_BYTES >> 20} MB. Split it.")
    return "".join(_pieces(xml_text.parse(document)))


def _pieces(element: Element) -> Iterator[str]:
    if element.tag == "t":
        yield element.text or ""
    elif element.tag == "tr":
        cells = (" ".join("".join(_pieces(cell)).split()) for cell in element if cell.tag == "tc")
        yield "\t".join(cells) + "\n"
    elif element.tag not in _NOT_TEXT:
        yield _CHARACTERS.get(element.tag, "")
        for child in element:
            yield from _pieces(child)
        yield "\n" * (element.tag == "p")
