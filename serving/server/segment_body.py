"""The body of ``/v1/segment``, read as a file is, but within the server's limits."""

import contextlib
import gzip
import io
import zipfile
import zlib

from storyseam import formats
from storyseam.errors import InputError
from storyseam.formats import ReadOptions
from storyseam.serving.server.http_server import TooLargeError
from storyseam.serving.server.options import Options
from storyseam.transcript import Transcript

#: In messages, and as the id of a transcript that has none.
_NAME = "transcript"
_GZIP = b"\x1f\x8b"


def read_transcripts(body: bytes, reading: ReadOptions, limits: Options) -> list[Transcript]:
    if not body:
        raise InputError("The body is empty. Send a transcript, as curl --data-binary @FILE does.")
    body = _unpacked(body, limits.max_request_bytes)
    try:
        transcripts = formats.parse(body, _NAME, reading)
    except InputError as error:
        if b"-->" in body and b"\n" not in body:
            raise InputError(f"{error} It has no line ends: curl needs --data-binary.") from None
        raise
    if (sentences := sum(len(each.sentences) for each in transcripts)) > limits.max_sentences:
        raise TooLargeError(
            f"The body has {sentences} sentences, and the limit is {limits.max_sentences} "
            "(--max_sentences). Send them in several requests."
        )
    return transcripts


def _unpacked(body: bytes, limit: int) -> bytes:
    """The readers unpack too, but up to a file's far higher limit. They report broken data."""
    if body.startswith(_GZIP):
        with contextlib.suppress(OSError, EOFError, zlib.error):
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit + 1)
            if body.startswith(_GZIP):
                raise InputError("The body is gzipped twice. Unpack it.")
    if max(len(body), _document_bytes(body)) > limit:
        raise TooLargeError(f"The body unpacks to over {limit} bytes (--max_request_bytes).")
    return body


def _document_bytes(body: bytes) -> int:
    """Of a Word file's text. No part unpacks to more than its stated size."""
    if not body.startswith(b"PK"):
        return 0
    try:
        parts = zipfile.ZipFile(io.BytesIO(body)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        return 0
    return max((part.file_size for part in parts if part.filename.endswith(".xml")), default=0)
