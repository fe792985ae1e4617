"""The files that a result asks for, the names that they get, and what has become of them since."""

import hashlib
import os
import zipfile
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from jaxlink.batch.inputs import DIGEST_DIGITS
from jaxlink.batch.job import Result
from jaxlink.batch.journal import Kind, Output
from jaxlink.io.formats.table import WRITERS
from jaxlink.io.options import OutputFormat

_PICTURE_SUFFIX = ".links.png"
_NAME_BYTES = 255
_TAIL_CHARACTERS = 10


class Wanted(NamedTuple):
    stem: str
    suffix: str
    content: bytes

    def name(self, number: int = 1) -> str:
        """A name that is too long loses its middle, since its end tells the pages apart."""
        head = self.stem[:-_TAIL_CHARACTERS][:_NAME_BYTES]
        tail = self.stem[-_TAIL_CHARACTERS:] + (f"-{number}" if number > 1 else "") + self.suffix
        while len(os.fsencode(head + tail)) > _NAME_BYTES:
            head = head[:-1]
        return head + tail

    def output(self, name: str) -> Output:
        return Output(name, len(self.content), _digest(self.content))


def wanted(result: Result, kind: Kind) -> dict[str, Wanted]:
    """A result's files in a format, or its pictures, each under a key that is the same in every run."""
    seen, files = Counter[str](), {}
    for file in _pictures(result) if kind == "pictures" else _results(result, kind):
        seen[file.stem] += 1
        files[f"{file.stem}{file.suffix}/{seen[file.stem]}"] = file
    return files


def _pictures(result: Result) -> Iterator[Wanted]:
    return (Wanted(page.stem, _PICTURE_SUFFIX, page.picture) for page in result.pages if page.picture)


def _results(result: Result, to: OutputFormat) -> Iterator[Wanted]:
    """One file for the input, or one for each page in FUNSD's schema, which holds no more."""
    writer = WRITERS[to]
    if writer.file_per_page:
        yield from (Wanted(page.stem, writer.suffix, writer.file([page.text])) for page in result.pages)
    else:
        yield Wanted(result.file.stem, writer.suffix, writer.file(page.text for page in result.pages))


class State(Enum):
    INTACT = auto()
    """As jaxlink wrote it."""
    GONE = auto()
    """Missing or emptied, so that there is nothing to lose."""
    EDITED = auto()
    BROKEN = auto()
    """Cut off within a line, or no longer a file that can be read. It is not a result, but neither is it ours."""


def state(folder: Path, output: Output) -> State:
    path = folder / output.name
    if not os.path.lexists(path):
        return State.GONE
    content = _content(path)
    if content is None:
        return State.BROKEN
    if _digest(content) == output.digest:
        return State.EDITED if path.is_symlink() else State.INTACT
    if not content.strip(b"\0 \r\n"):  # A power cut can leave a file of zeros.
        return State.BROKEN if path.is_symlink() else State.GONE
    ends_whole = content.endswith(b"\n") or zipfile.is_zipfile(path)
    return State.BROKEN if len(content) < output.size and not ends_whole else State.EDITED


def holds(path: Path, content: bytes) -> bool:
    return _content(path, len(content) + 1) == content


def _content(path: Path, most: int = -1) -> bytes | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(most)
    except OSError:
        return None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGEST_DIGITS]
