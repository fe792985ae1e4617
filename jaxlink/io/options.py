"""What a user can choose about reading and writing. The command line imports this without the formats themselves."""

from pathlib import Path
from typing import Literal, NamedTuple

STDIN = Path("/dev/stdin")
"""It stands for standard input, also on systems without such a file."""

OutputFormat = Literal["json", "csv", "xlsx", "funsd", "label-studio"]
SheetFormat = Literal["json", "csv", "xlsx"]
"""The formats that a file's name can ask for, and in which named fields are written."""


class ReadOptions(NamedTuple):
    scan: bool = False
    """Read every page by OCR alone, also that of a PDF with text of its own."""
    languages: tuple[str, ...] = ()
    """The languages that OCR should expect."""
