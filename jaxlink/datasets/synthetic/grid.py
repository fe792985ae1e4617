"""Setting a table: its text, its lines and shades, its links and its gold `Table`.

    columns = [Column("Item"), Column("Net", align=1, over="Price"), Column("Gross", align=1, over="Price")]
    rows = ["Hardware", [Text("Bolt", note="zinc plated"), "1.00", "1.20"], ["Nut", "", "0.60"]]
    placed = set_table(sheet, x, y, width, columns, rows, replace(any_style(sheet), ruling="grid"))

A cell is one `answer`, linked from its column's header and from its row's. Those are `question`s. A header over several
columns, a group's title, and the corner above the row headers are `header`s of their questions. The cells of a table
without headers are unlinked, except that a lone column of text holds the keys of a lone column of amounts.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby, islice, pairwise
from typing import NamedTuple

from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import RULINGS, Column, Row, Style, Text, any_style, column_widths
from jaxlink.document.form import Cell, Entity, Link, Table

_NOTE_SIZE = 0.82
_WIDEST_SPACE = 5


class Placed(NamedTuple):
    places: list[tuple[float, float]]
    """The left edge and the width of each column's text."""
    end: float
    edges: list[float]
    """Where the upright lines are or would be, one more than there are columns."""
    style: Style
    """As it was set: the type may have shrunk."""


def set_table(
    sheet: Sheet,
    x: float,
    y: float,
    width: float,
    columns: Sequence[Column],
    rows: Sequence[Row],
    style: Style | None = None,
    row_headers: bool = False,
) -> Placed:
    """Set a table from (x, y) within a width. With `row_headers`, the first column names the rows."""
    body = [row if isinstance(row, str) else [Text(c) if isinstance(c, str) else c for c in row] for row in rows]
    records = [row for row in body if not isinstance(row, str)]
    if not any(column.header for column in columns):
        amounts = [[_is_amount(cell.text) for cell in column] for column in zip(*records, strict=True)]
        row_headers = len(amounts) == 2 and not all(amounts[0]) and all(amounts[1])
    widths, style = column_widths(sheet, width, columns, records, style or any_style(sheet))
    stubs = row_headers * (1 + any(record[0].rows > 1 for record in records))
    grid = _Grid(sheet, columns, list(accumulate(widths, initial=x)), style, stubs, y)
    grid.head()
    for row in (rest := iter(body)):
        if isinstance(row, str):
            grid.group(row)
        elif row[0].rows > 1:
            grid.beside(row[0], [row, *(more for more in islice(rest, row[0].rows - 1) if not isinstance(more, str))])
        else:
            grid.record(row)
    grid.finish()
    return Placed([grid.place(index) for index in range(len(columns))], grid.y, grid.edges, style)


def _is_amount(text: str) -> bool:
    return sum(map(str.isalpha, text)) <= min(2 * sum(map(str.isdigit, text)), 4)


class _Grid:
    """A table that is being set, row by row."""

    def __init__(
        self, sheet: Sheet, columns: Sequence[Column], edges: list[float], style: Style, stubs: int, y: float
    ) -> None:
        self.sheet, self.columns, self.edges, self.style = sheet, columns, edges, style
        self.stubs = stubs
        """How many of the first columns hold the headers of rows."""
        self.drawn, self.pad = RULINGS[style.ruling], style.pad_y + (sheet.leading - 1) * style.size / 2
        self.top = self.body_top = self.y = y
        self.row = self.header_rows = 0
        self.cells: list[Cell] = []
        self.headers: dict[int, Entity] = {}
        self.above: Entity | None = None
        """The parent of the row headers."""

    def place(self, first: int, count: int = 1) -> tuple[float, float]:
        left = self.edges[first] + self.style.pad_x
        return left, self.edges[first + count] - self.style.pad_x - left

    def head(self) -> None:
        if not any(column.header for column in self.columns):
            return
        style, tiers = self.style, [(self.top, 0)]
        atop = self._spans([column.atop for column in self.columns], 0)
        tiers += [(self.y, 1)] * bool(atop)
        spans = self._spans([column.over for column in self.columns], len(tiers) - 1)
        tiers += [(self.y, len(tiers))] * bool(spans)
        texts = [Text(column.header, bold=style.bold_header) for column in self.columns]
        bottom = self.y + max(self._height(text, self.place(index)[1]) for index, text in enumerate(texts))
        self.header_rows = len(tiers)
        for index, (column, text) in enumerate(zip(self.columns, texts, strict=True)):
            (top, row), corner = tiers[-1 if index in spans else index in atop], index < self.stubs
            if text.text:
                align = column.align if style.header_align is None else style.header_align
                label = "header" if corner else "question"
                header = self._write(text, label, self.place(index), top, bottom, align, style.header_level)
                self.cells.append(Cell(header.id, row, index, self.header_rows - row))
                self.sheet.links += [Link(spans[index].id, header.id)] if index in spans and not corner else []
                self.headers[index] = header
            if index:
                before = self.columns[index - 1]
                parted = tiers[index in atop and before.atop == column.atop][0]
                self._upright(index, top if column.over and before.over == column.over else parted, bottom)
        self.above = self.headers.pop(self.stubs - 1, None)
        self._close_head(self._units(bottom) if any(column.unit for column in self.columns) else bottom)

    def group(self, title: str) -> None:
        text, count = Text(title, bold=self.style.bold_header), len(self.columns)
        first = int(self.style.centred_groups and count > 2)
        place = self.place(first, count - first)
        bottom = self.y + self._height(text, place[1])
        self.above = self._write(text, "header", place, self.y, bottom, first / 2, 0)
        covered = count if first else sum(edge < self.above.box[2] for edge in self.edges[:-1])
        self.cells.append(Cell(self.above.id, self.row, first, 1, covered - first))
        for index in range(covered, count) if "rows" not in self.drawn else ():
            self._upright(index, self.y, bottom)
        self._close_row(bottom, self.style.shaded_header and "rows" in self.drawn)

    def beside(self, title: Text, records: list[list[Text]]) -> None:
        """A group of rows whose title spans them in the first column."""
        top, row, first, self.above = self.y, self.row, len(self.sheet.entities), None
        for record in records:
            self.record([Text(""), *record[1:]], open_above=self.y > top)
        self.y = max(self.y, top + self._height(title, self.place(0)[1]))
        level = 0.5 if "rows" in self.drawn and self.sheet.chance.random() < 0.6 else self.style.level % 1
        header = self._write(title, "header", self.place(0), top, self.y, self.columns[0].align, level)
        self.sheet.adopt(header, first)
        self.cells.append(Cell(header.id, row, 0, self.row - row))

    def record(self, texts: list[Text], open_above: bool = False) -> None:
        bottom = self.y + max(self._height(text, self.place(index)[1]) for index, text in enumerate(texts))
        stub, end = None, bottom
        for index, (column, text) in enumerate(zip(self.columns, texts, strict=True)):
            if index:
                self._upright(index, self.y, bottom)
            if not text.text:
                continue
            names_row = index == self.stubs - 1
            label = "question" if names_row else "answer"
            cell = self._write(text, label, self.place(index), self.y, bottom, column.align, self.style.level)
            if text.note and text.reach > 1:
                cell, end = self._run_under(text, label, index, end)
            if names_row and self.style.leaders:
                self._lead(cell)
            parents = (self.above,) if names_row else (self.headers.get(index), stub)
            self.sheet.links += [Link(parent.id, cell.id) for parent in parents if parent]
            self.cells.append(Cell(cell.id, self.row, index))
            stub = cell if names_row else stub
        self._close_row(end, self.style.zebra and self.row % 2 == 0, int(open_above))

    def finish(self) -> None:
        if self.style.depth:
            self._level("rows", self.y)
            for index in range(1, len(self.columns)):
                self._upright(index, self.y, self.y + self.style.depth)
            self.y += self.style.depth
        self._level("top", self.top)
        self._level("bottom", self.y)
        for edge in (self.edges[0], self.edges[-1]) if "sides" in self.drawn else ():
            self.sheet.rule(edge, self.top, edge, self.y)
        if self.row > self.header_rows:
            self.sheet.tables.append(Table(tuple(self.cells), self.header_rows))

    def _run_under(self, text: Text, label: str, index: int, top: float) -> tuple[Entity, float]:
        """Add a note of several columns to the cell just written. Gives the cell and the y at which the row ends."""
        sheet, size, indent = self.sheet, _NOTE_SIZE * self.style.size, text.indent * self.style.size
        left, room = self.place(index, min(text.reach, len(self.columns) - index))
        y = top - 2 * self.pad + (sheet.leading - 1) * size
        y += self.pad * ("columns" in self.drawn)
        sheet.write(text.note, label, left + indent, y, room - indent, size)
        bottom = y + sheet.height(text.note, room - indent, size) + self.pad
        for other in range(1, len(self.columns)):
            if not index < other < index + text.reach:
                self._upright(other, top, bottom)
        return sheet.join_last(), bottom

    def _lead(self, stub: Entity) -> None:
        (_, _, left, bottom), right = stub.words[-1].box, self.edges[self.stubs] - self.style.pad_x
        if right - left > 1.5:
            self.sheet.rule(left + 0.3, bottom - 0.15, right, bottom - 0.15)

    def _units(self, top: float) -> float:
        bottom = top + self.style.size + 2 * self.pad
        for index, column in enumerate(self.columns):
            if index:
                self._upright(index, top, bottom)
            if column.unit:
                unit = self._write(Text(column.unit), "other", self.place(index), top, bottom, column.align, 0)
                self.cells.append(Cell(unit.id, self.header_rows, index))
        self._level("rows", top)
        self.header_rows += 1
        return bottom

    def _spans(self, titles: list[str], row: int) -> dict[int, Entity]:
        """Set the headers over groups of columns, and give each under the indices of its columns."""
        runs = groupby(range(len(self.columns)), lambda index: (titles[index], self.columns[index].atop))
        groups = [(Text(over, bold=self.style.bold_header), list(run)) for (over, _), run in runs if over]
        if not groups:
            return {}
        top = self.y
        self.y += max(self._height(text, self.place(run[0], len(run))[1]) for text, run in groups)
        spans: dict[int, Entity] = {}
        for text, run in groups:
            left, room = self.place(run[0], len(run))
            header = self._write(text, "header", (left, room), top, self.y, 0.5, 1)
            self.cells.append(Cell(header.id, row, run[0], 1, len(run)))
            spans |= dict.fromkeys(run, header)
            if self.drawn:
                reach = self.style.pad_x * ("columns" in self.drawn)
                self.sheet.rule(left - reach, self.y, left + room + reach, self.y)
        return spans

    def _close_head(self, bottom: float) -> None:
        self._level("head", bottom)
        for left, right in pairwise(self.edges) if "each head" in self.drawn else ():
            self.sheet.rule(left + self.style.pad_x, bottom, right - self.style.pad_x, bottom)
        if self.style.shaded_header:
            self.sheet.shade((self.edges[0], self.top, self.edges[-1], bottom))
        self.body_top, self.y, self.row = bottom, bottom, self.header_rows

    def _close_row(self, bottom: float, shaded: bool, first: int = 0) -> None:
        if self.y > self.body_top:
            self._level("rows", self.y, first)
        if shaded:
            self.sheet.shade((self.edges[0], self.y, self.edges[-1], bottom))
        # A row that is left blank is no row of the gold table.
        self.y, self.row = bottom, max(self.header_rows, self.cells[-1].row + 1 if self.cells else 0)

    def _level(self, name: str, y: float, first: int = 0) -> None:
        if name in self.drawn:
            self.sheet.rule(self.edges[first], y, self.edges[-1], y)

    def _upright(self, index: int, top: float, bottom: float) -> None:
        if "columns" in self.drawn:
            self.sheet.rule(self.edges[index], top, self.edges[index], bottom)

    def _height(self, text: Text, room: float) -> float:
        """With its padding."""
        size, room = self.style.size, room - text.indent * self.style.size
        note = self.sheet.height(text.note, room, _NOTE_SIZE * size) + (self.sheet.leading - 1) * size
        hang = text.hang * size
        return (
            self.sheet.height(text.text, room - hang, size, -hang)
            + note * (bool(text.note) and text.reach == 1)
            + 2 * self.pad
        )

    def _write(
        self, text: Text, label: str, place: tuple[float, float], top: float, bottom: float, align: float, level: float
    ) -> Entity:
        sheet, size, indent = self.sheet, self.style.size, text.indent * self.style.size
        left, room = place[0] + indent, place[1] - indent
        y = top + self.pad + (level and level * (bottom - top - self._height(text, place[1])))
        if text.ruled and "rows" not in self.drawn:
            sheet.rule(left, top, left + room, top)
        if text.sign:
            sheet.write(text.sign, label, left, y, room, size, bold=text.bold)
        hang, aside = text.hang * size, 1.2 * size * bool(text.sign)
        start, rest = left + hang + aside, room - hang - aside
        justified = self.style.justified and "columns" in self.drawn and not align
        loose = _WIDEST_SPACE if justified and sheet.measure(text.text, size) > rest else 0
        entity = sheet.write(text.text, label, start, y, rest, size, align, -hang, text.bold, loose)
        if text.sign:
            entity = sheet.join_last()
        if not text.note or text.reach > 1:
            return entity
        y += sheet.height(text.text, room, size) + (sheet.leading - 1) * size
        sheet.write(text.note, label, left, y, room, _NOTE_SIZE * size, align)
        return sheet.join_last()
