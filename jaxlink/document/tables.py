"""A form's tables as the columns and rows that users want."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jaxlink.document import geometry, tokens
from jaxlink.document.form import Box, Cell, Entity, Form, Table

Row = list[list[Entity]]
"""For each column, the entities in its cell, in reading order."""


class Grid(NamedTuple):
    columns: list[str]
    """Each column's headers, from the top down, joined by a space."""
    rows: list[list[str]]
    """The rows under the headers."""
    continued: bool
    """Whether it carries on a table of the previous page, whose columns it then has."""
    box: Box
    score: float
    page: int


def tables(forms: Form | Iterable[Form]) -> list[Grid]:
    """The tables of a page, or of many. A table that runs over them is one, with its first page's box and number."""
    found, numbering = list[Grid](), Numbering()
    for form in [forms] if isinstance(forms, Form) else forms:
        numbers = numbering.of(form.source, form.name, form.page, carried(form))
        for part, number in zip(grids(form), numbers, strict=True):
            if number == len(found):
                found.append(part)
            else:
                found[number].rows.extend(part.rows)
                found[number] = found[number]._replace(score=min(found[number].score, part.score))
    return found


def carried(form: Form) -> list[int | None]:
    """For each table, which table of the previous page it carries on."""
    return [table.continues.table if table.continues else None for table in form.tables or ()]


class Numbering:
    """Numbers tables from 0 as pages go by. The parts of one table share their number."""

    def __init__(self) -> None:
        self._next_page: tuple[str, str, int] | None = None
        self._numbers: list[int] = []
        self._count = 0

    def of(self, source: str, name: str, page: int, carried: Sequence[int | None]) -> list[int]:
        before = dict(enumerate(self._numbers)) if (source, name, page) == self._next_page else {}
        self._next_page, self._numbers = (source, name, page + 1), []
        for index in carried:
            if index is not None and index in before:
                self._numbers.append(before[index])
            else:
                self._numbers.append(self._count)
                self._count += 1
        return self._numbers


def grids(form: Form) -> list[Grid]:
    if not form.tables:
        return []
    cells = Cells(form)
    return [
        Grid(
            cells.columns(table),
            [list(map(text, row)) for row in cells.rows(table)],
            table.continues is not None,
            geometry.hull(cells.entities[cell.entity].box for cell in table.cells),
            table.score,
            form.page,
        )
        for table in form.tables
    ]


def text(cell: Iterable[Entity]) -> str:
    return tokens.join_lines([line for entity in cell for line in entity.text.splitlines()])


class Cells:
    """What stands in the cells of a page's tables."""

    def __init__(self, form: Form) -> None:
        self.form, self.entities = form, {entity.id: entity for entity in form.entities}

    def columns(self, table: Table) -> list[str]:
        return list(table.continues.columns) if table.continues else self.own_headers(table)

    def own_headers(self, table: Table) -> list[str]:
        """As printed on this page. A header that spans several columns is part of each one's."""
        above: Row = [[] for _ in range(table.width)]
        for cell in table.cells:
            for column in range(cell.column, cell.column + cell.columns) if cell.row < table.header_rows else ():
                above[column].append(self.entities[cell.entity])
        return [text(_in_order(headers, self.form.angle)) for headers in above]

    def rows(self, table: Table) -> list[Row]:
        """The rows under the headers. A cell that spans several rows or columns is in the first of them."""
        width, places = len(table.continues.columns) if table.continues else table.width, table.places
        found: dict[int, Row] = defaultdict(lambda: [[] for _ in range(width)])
        for cell in table.cells:
            if cell.row >= table.header_rows:
                found[cell.row][places[cell.column]].append(self.entities[cell.entity])
        return [[_in_order(cell, self.form.angle) for cell in found[row]] for row in sorted(found)]

    def upright(self, cells: Iterable[Cell]) -> geometry.Boxes:
        return geometry.upright(geometry.as_array(self.entities[cell.entity].box for cell in cells), self.form.angle)


def _in_order(entities: list[Entity], angle: float) -> list[Entity]:
    if len(entities) < 2:
        return entities
    boxes = geometry.upright(geometry.as_array(entity.box for entity in entities), angle)
    step = -1 if tokens.right_to_left("".join(entity.text for entity in entities)) else 1
    return [entities[index] for line in geometry.lines(boxes.tolist()) for index in line[::step]]
