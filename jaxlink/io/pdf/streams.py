"""What a file's bytes say that PDFium does not: whether a stream may be damaged, and whether rare features occur.

This look costs little beside loading the object tree, which it spares most files.
"""

import base64
import mmap
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

_STREAM = re.compile(rb"stream(?:\r\n|\n|\r)")
_FILTER = re.compile(rb"/(\w+Decode)")
_NO_CONTENT = re.compile(rb"/Subtype\s*/(Image|\w+C\b|OpenType|XML)|/Length1|/(XRef|EmbeddedFile|FunctionType|N\s)")
"""Marks an image, a font, a colour profile or the like."""
_STRING = re.compile(rb"\([^()\\]*(?:\\.[^()\\]*)*\)", re.S)
_BINARY = re.compile(rb"[^\s!-~]")
MOST_BYTES = 256 * 2**20


class Hints(NamedTuple):
    """Each is true where the file has the feature, and also where that cannot be ruled out."""

    damage: bool = True
    layers: bool = True
    user_unit: bool = True


@contextmanager
def _mapped(path: Path) -> Iterator[mmap.mmap]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield content


def read_hints(pdf: Path | bytes) -> Hints:
    layers = user_unit = False
    with _mapped(pdf) if isinstance(pdf, Path) else nullcontext(pdf) as content:
        for before, data in _parts(content):
            dictionary = before[before.rfind(b"obj") :]
            packed = b"/ObjStm" in dictionary
            if data and (packed or b"/Form" in dictionary or not _NO_CONTENT.search(dictionary)):
                filters = [name.decode() for name in _FILTER.findall(dictionary)]
                decoded = decode(data, filters)
                if decoded is None or (not filters and _BINARY.search(_STRING.sub(b"", data))):
                    return Hints()
                before += decoded if packed else b""
            layers, user_unit = layers or b"/OCProperties" in before, user_unit or b"/UserUnit" in before
            if b"/Encrypt" in before:
                return Hints()
    return Hints(False, layers, user_unit)


def _parts(content: mmap.mmap | bytes) -> Iterator[tuple[bytes, bytes]]:
    """The file as pairs of what lies between two streams and the data of the second."""
    position = 0
    while (match := _STREAM.search(content, position)) and (end := content.find(b"endstream", match.end())) >= 0:
        yield content[position : match.start()], content[match.end() : end]
        position = end + len(b"endstream")
    yield content[position:], b""


def decode(data: bytes, filters: Sequence[str]) -> bytes | None:
    """A stream's content, or None if it is cut short or corrupt. Filters without such checks are left undone."""
    try:
        for name in filters:
            if name == "ASCII85Decode":
                data = base64.a85decode(data.partition(b"~>")[0].strip().removeprefix(b"<~"))
            elif name == "FlateDecode":
                data = _inflate(data)
            else:
                break
    except (ValueError, zlib.error):
        return None
    return data


def _inflate(data: bytes) -> bytes:
    """Some producers leave out the checksum, or end on a flush, and lose nothing by it."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    content = inflater.decompress(data[2:], MOST_BYTES)
    checksum = inflater.unused_data[:4]
    if len(content) == MOST_BYTES:  # The rest is left unchecked.
        return content
    if not inflater.eof and data.strip() and not data.rstrip(b"\r\n").endswith(b"\0\0\xff\xff"):
        raise ValueError("the stream is cut short")
    if len(checksum) == 4 and checksum.strip(b"\0\r\n") and int.from_bytes(checksum) != zlib.adler32(content):
        raise ValueError("the checksum is wrong")
    return content
