"""XLSX workbooks, written a row at a time through temporary files, so that memory does not grow with the rows."""

import datetime
import io
import re
import tempfile
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

from jaxlink.document.tokens import character_width
from jaxlink.errors import JaxlinkError

Value = str | bool | float | Decimal | datetime.date | None

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME = 2**20, 2**14, 31
_LONGEST_TEXT = 16_000
"""Excel holds 32,767 units of UTF-16 in a cell, and a character takes one or two."""
_MOST_DIGITS = 15
_WIDTHS = (8, 60)
_MEASURED_ROWS = 200
_MARK = "#FFE699"


class Workbook:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._styles: dict[tuple[str, bool], Any] = {}
        self._names = {"history"}  # Excel keeps this name for itself.
        self.header_style = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})

    def add(self, name: str) -> Any:
        """A worksheet under this name, or with a number after it."""
        plain = re.sub(r"[^\w \u0900-\u0963()-]|[^\0-\uffff]", " ", name).strip() or "Sheet"
        free, number = plain[:_LONGEST_NAME], 1
        while free.lower() in self._names:
            number += 1
            free = f"{plain[: _LONGEST_NAME - 6]} ({number})"
        self._names.add(free.lower())
        return self._book.add_worksheet(free)

    def style(self, number_format: str, marked: bool) -> Any:
        if (number_format, marked) not in self._styles:
            settings = {"num_format": number_format} | ({"bg_color": _MARK} if marked else {})
            self._styles[number_format, marked] = self._book.add_format(settings)
        return self._styles[number_format, marked]


class Sheet:
    """Rows under a header. Those beyond Excel's limit go on in a further sheet."""

    def __init__(self, book: Workbook, name: str, header: Sequence[str]) -> None:
        self._book, self._name, self._header = book, name, header
        self._open()

    def _open(self) -> None:
        self._sheet, self._row = self._book.add(self._name), 0
        self._widths: dict[int, float] = {}
        if self._header:
            self._sheet.freeze_panes(1, 0)
            self.add_header(self._header)

    def add_header(self, texts: Sequence[str]) -> None:
        self._add([(text, self._book.header_style) for text in texts])

    def add(self, values: Sequence[Value], marked: bool = False) -> None:
        """Text stays text, whatever it looks like. A `marked` row is coloured."""
        self._add([(value, self._book.style(shown, marked)) for value, shown in map(_typed, values)])

    def _add(self, cells: Sequence[tuple[Value, Any]]) -> None:
        if len(cells) > _MOST_COLUMNS:
            raise JaxlinkError(f"a table has {len(cells):,} columns; the limit in XLSX is {_MOST_COLUMNS:,}")
        if self._row == _MOST_ROWS:
            self._open()
        for column, (value, style) in enumerate(cells):
            if value and isinstance(value, str):
                self._write_text(column, value, style)
            else:
                self._sheet.write(self._row, column, value, style)
            if self._row < _MEASURED_ROWS:
                self._widen(column, str(value)[: _WIDTHS[1]])
        self._row += 1

    def _write_text(self, column: int, text: str, style: Any) -> None:
        text = text[:_LONGEST_TEXT].encode("utf-8", "replace").decode()
        if text.startswith("<r>") and text.endswith("</r>"):  # Some versions of XlsxWriter take this for markup.
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:], style)
        else:
            self._sheet.write_string(self._row, column, text, style)

    def _widen(self, column: int, text: str) -> None:
        width = min(max(3 + 2 * sum(map(character_width, text)), _WIDTHS[0]), _WIDTHS[1])
        if width > self._widths.get(column, 0):
            self._widths[column] = width
            self._sheet.set_column(column, column, width)


def _typed(value: Value) -> tuple[Value, str]:
    """A value as Excel can hold it without loss, and its number format."""
    if isinstance(value, datetime.date):
        return (value, "yyyy-mm-dd") if value.year > 1900 else (value.isoformat(), "@")
    if isinstance(value, Decimal):
        decimals = len(f"{value:f}".partition(".")[2])
        exact = len(value.as_tuple().digits) <= _MOST_DIGITS and decimals <= _MOST_DIGITS
        return (value, "#,##0" + ("." + "0" * decimals) * bool(decimals)) if exact else (f"{value:f}", "@")
    return value, "@" if isinstance(value, str) else "General"


def build(fill: Callable[[Workbook], None]) -> bytes:
    """The file of the workbook that `fill` writes. The same rows always give the same bytes."""
    import xlsxwriter

    content = io.BytesIO()
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            xlsxwriter.Workbook(content, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book,
        ):
            book.set_properties({"created": datetime.datetime(2000, 1, 1)})
            fill(Workbook(book))
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        raise JaxlinkError(f"a workbook could not be put together in {tempfile.gettempdir()}: {error}") from error
    return content.getvalue()
