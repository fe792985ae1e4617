"""A file that is being read. Each view of its content is decoded once, when a format first asks for it."""

import io
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

from jaxlink.document.form import Form
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.io.options import ReadOptions
from jaxlink.system.storage import parse_json

MAX_BYTES = 512 * 2**20
"""For what has to be held in memory: text, and all that comes from a stream."""
_JSON = re.compile(r"""\s*("?[{\[]|null)""")
_JSON_LINES = re.compile(r"""\s*[{\["].*[}\]"][ \t]*\n\s*[{\["]""")
_DECLARED = re.compile(
    rb"""\s*<.*?(?:encoding|charset)=["']?(iso-8859-(?:[1-9]|1[3-6])|windows-125[0-8]|latin1|shift_jis|gbk|gb2312|big5)\b""",
    re.IGNORECASE | re.DOTALL,
)
"""The older encodings that XML and HTML may name."""

Pages = Iterable[Form | JaxlinkError]
"""What a reader gives. An error among the pages names a part of the file that is missing from them."""


@dataclass
class Source:
    content: Path | bytes
    """All of it, for the libraries that open it themselves. A reader opens nothing else."""
    file: BinaryIO
    options: ReadOptions

    @cached_property
    def head(self) -> bytes:
        return self.file.read(1024)

    @cached_property
    def text(self) -> str:
        """The content with plain line ends, or nothing for a binary file."""
        encoding = json.detect_encoding(self.head)
        # Zero bytes are either UTF-16's, or a sign of a binary file. The head may end within a character.
        if b"\0" in self.head and {"\0", "\ufffd"} & set(self.head.decode(encoding, "replace")[:-1]):
            return ""
        content = self.head + self.file.read(MAX_BYTES)
        if len(content) > MAX_BYTES:
            raise JaxlinkError(f"is not an image or a PDF, and is over the limit of {MAX_BYTES >> 20} MB for text")
        declared = _DECLARED.match(self.head)
        text = content.decode(declared[1].decode() if declared else encoding)
        if not text or text.isspace():
            raise JaxlinkError("the file is empty")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def is_json(self) -> bool:
        return _JSON.match(self.text) is not None

    @cached_property
    def is_markup(self) -> bool:
        return re.match(r"\s*<", self.text) is not None

    @cached_property
    def records(self) -> list[Any]:
        """The file's JSON values: its lines, the items of its list or of its `documents`, or its one value."""
        if not self.is_json:
            return []
        if _JSON_LINES.match(self.text):
            return [_parse_line(*line) for line in enumerate(self.text.split("\n"), 1) if line[1].strip()]
        data = _parse(self.text)
        # Azure's result has `documents` too, beside its pages.
        if isinstance(data, dict) and isinstance(data.get("documents"), list) and "pages" not in data:
            return data["documents"]
        return data if isinstance(data, list) else [] if data is None else [data]

    @cached_property
    def keys(self) -> list[str]:
        """The keys of the first record, by which a JSON format is recognised."""
        return list(self.records[0]) if self.records and isinstance(self.records[0], dict) else []

    def has(self, *keys: str) -> bool:
        return any(key in self.keys for key in keys)


def read_whole(stream: Any) -> bytes:
    """What is left of an open file. One from a pipe or a socket may come in pieces."""
    if not hasattr(stream, "read"):
        raise JaxlinkError(f"expected a path, bytes or an open file, found {type(stream).__name__}")
    if getattr(stream, "closed", False):
        raise JaxlinkError("the file is closed")
    if not isinstance(stream.read(0), bytes):
        raise JaxlinkError('is not open for reading bytes; open it with the mode "rb"')
    content = io.BytesIO()
    while piece := stream.read(2**20):
        content.write(piece)
        if content.tell() > MAX_BYTES:
            raise JaxlinkError(f"is over the limit of {MAX_BYTES >> 20} MB for a pipe or an open file; give its path")
    return content.getvalue()


def _parse_line(number: int, line: str) -> Any:
    with blaming(f"line {number}"):
        return _parse(line)


def _parse(text: str) -> Any:
    """Google's libraries give JSON as a string, which users often encode once more when they save it."""
    data = parse_json(text)
    return parse_json(data) if isinstance(data, str) else data
