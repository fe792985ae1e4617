"""How an input is known again: by where it really lies, by its size and time, and after a move by its content."""

import hashlib
import os
import stat
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from jaxlink.io.options import STDIN

DIGEST_DIGITS = 32


def place(file: Path) -> str:
    """One path for all the ways to name a file. A link with a name of its own is an input of its own."""
    real = os.path.realpath(file)
    same_name = real.rpartition(os.sep)[2] == file.name
    return real if same_name else str(Path(os.path.realpath(file.parent), file.name))


def distinct(files: Iterable[Path]) -> list[Path]:
    first: dict[str, Path] = {}
    for file in files:
        first.setdefault(place(file), file)
    return list(first.values())


class Sources:
    """Inputs as a folder's journal names them: from that folder, so that nothing changes when both are moved."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.real = folder, os.path.realpath(folder)

    def of(self, file: Path) -> str:
        source = place(file)
        with suppress(ValueError):  # on another drive
            source = os.path.relpath(source, self.real)
        # What comes through a pipe is another document each time, whose result must not replace the last.
        return source if stamp(file, "") else f"{source}/{uuid.uuid4().hex}"

    def of_relative(self, path: str) -> str:
        """For a path from the folder as that was named, whatever links lie on the way."""
        with suppress(ValueError):
            return os.path.relpath(place(Path(os.path.normpath(self.folder.absolute() / path))), self.real)
        return path

    def file(self, source: str) -> Path:
        return Path(self.real, source)


def stamp(file: Path, settings: str) -> str:
    """It changes with the file or the settings. What is not a regular file has none."""
    with suppress(OSError, ValueError):
        status = file.stat()
        if stat.S_ISREG(status.st_mode) and file != STDIN:
            return hashlib.sha256(ascii((settings, status.st_size, status.st_mtime_ns)).encode()).hexdigest()[:16]
    return ""


def digest(file: Path) -> str:
    with suppress(OSError, ValueError):
        if file.is_file() and file != STDIN:
            with file.open("rb") as content:
                return hashlib.file_digest(content, "sha256").hexdigest()[:DIGEST_DIGITS]
    return ""
