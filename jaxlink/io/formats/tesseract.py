"""Tesseract's TSV, also as pandas or a spreadsheet saves it. Only its words are trusted: its lines cross columns."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from jaxlink.document.form import Form, Word
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.io import confidence
from jaxlink.io.confidence import Percentage
from jaxlink.io.formats import runs
from jaxlink.io.formats.schema import Count, Number, Record
from jaxlink.io.source import Pages, Source

_PAGE, _WORD = 1, 5
_HEADER = re.compile(r'^[\w\t,;" :]*\bpage_num[" ]*([\t,;])[\w\t,;" :]*$', re.IGNORECASE | re.MULTILINE)
_QUOTED = re.compile(r'"([^"]|"")*"').fullmatch
_THOUSANDS = re.compile(r"[1-9]\d?\.\d{3}").fullmatch


class _Row(Record):
    level: int
    page_num: Count
    block_num: int
    par_num: int
    line_num: int
    left: Number
    top: Number
    width: Number
    height: Number
    conf: Percentage = None
    text: str

    def word(self) -> Word:
        box = self.left, self.top, self.left + self.width, self.top + self.height
        chance = None if self.conf is None else confidence.TESSERACT(self.conf / 100)
        return Word(self.text.strip(), box, confidence=chance)


def _find_header(source: Source) -> re.Match[str] | None:
    """Tesseract's messages may come before it, where both its streams went to one file."""
    start = source.text[:4096]
    return _HEADER.search(start) if "page_num" in start.lower() else None


def recognises(source: Source) -> bool:
    return _find_header(source) is not None


def read(source: Source) -> Pages:
    pages = defaultdict(list)
    for row in _rows(source):
        pages[row.page_num].append(row)
    for page, rows in (pages or {1: []}).items():
        sheets = [(row.width, row.height) for row in rows if row.level == _PAGE]
        if len(sheets) > 1:
            raise JaxlinkError(f"has {len(sheets)} pages numbered {page}; keep each image's TSV in a file of its own")
        rows = [row for row in rows if row.level == _WORD and row.text.strip()]
        lines = [
            list(map(_Row.word, line)) for _, line in groupby(rows, lambda r: (r.block_num, r.par_num, r.line_num))
        ]
        words = tuple(word for line in lines for word in line)
        yield Form(words=words, page=page, size=next(iter(sheets), None), angle=runs.angle_of_lines(lines))


def _rows(source: Source) -> Iterator[_Row]:
    start = _find_header(source)
    assert start
    first, *others = _cells(source.text[start.start() :].split("\n"), start[1])
    header = [name.strip().lower() for name in first]
    # Editors strip the tab before an empty text.
    least = len(header) - (header[-1] == "text" and source.text.endswith("\n"))
    for number, cells in enumerate(others, source.text.count("\n", 0, start.start()) + 2):
        if "".join(cells).strip() and cells != first:
            with blaming(f"line {number}"):
                if len(cells) < least:
                    raise JaxlinkError(f"has {len(cells)} of {len(header)} columns; the file may be truncated")
                yield _row(dict(zip(header, [*cells, ""], strict=False)))


def _is_quoted(lines: list[str]) -> bool:
    """Tesseract quotes nothing, so `"A"` is the page's own text. Programs that save the table again do quote.

    They quote every cell, or each that holds a quote, and Excel also each that holds a comma.
    """
    cells = [cell for line in lines if '"' in line or "," in line for cell in line.split("\t")]
    quoted, commas = [cell for cell in cells if '"' in cell], [cell for cell in cells if "," in cell]
    if not all(map(_QUOTED, quoted)):
        return False
    return '"' in lines[0] or any('""' in cell[1:-1] for cell in quoted) or (bool(commas) and all(map(_QUOTED, commas)))


def _cells(lines: list[str], delimiter: str) -> list[list[str]]:
    if delimiter == "\t" and not _is_quoted(lines):
        return [line.split("\t") for line in lines]
    try:
        return [next(csv.reader([line], delimiter=delimiter), []) for line in lines]
    except csv.Error as error:
        raise JaxlinkError(f"the table is damaged ({error})") from error


def _row(cells: dict[str, str]) -> _Row:
    box = [cells.get(name, "").strip() for name in ("left", "top", "width", "height")]
    dotted = [cell for cell in box if not cell.isdigit()]
    if 0 < len(dotted) < len(box) and all(map(_THOUSANDS, dotted)):
        raise JaxlinkError(f"{dotted[0]} may hold a thousands separator; save the pixels as plain whole numbers")
    return _Row.model_validate(cells)
