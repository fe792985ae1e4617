"""Tables in jaxlink's own JSON: as columns and rows for users, and as cells, which read back whole."""

from collections.abc import Container, Sequence
from typing import Annotated, Any

from pydantic import Field

from jaxlink.document.form import MAX_WORDS, Cell, Continuation, Form, Id, Table
from jaxlink.document.tables import grids
from jaxlink.errors import JaxlinkError
from jaxlink.io.formats.schema import Count, Number, Record, Text, numbers

_MOST_CELLS = 50 * MAX_WORDS
"""On a page, with the empty ones."""

_Span = Annotated[int, Field(ge=1)]


class _Continuation(Record):
    table: Count
    places: list[Count]


class StoredTable(Record):
    cells: Annotated[list[tuple[Id, Count, Count, _Span, _Span]], Field(min_length=1)]
    header_rows: Count = 0
    score: Number = 1.0
    columns: list[Text] = []
    continues: _Continuation | None = None


def parse(stored: Sequence[StoredTable], ids: Container[Id]) -> tuple[Table, ...] | None:
    """An empty list is also written for a page whose tables are not known, so it says nothing."""
    if not stored:
        return None
    tables = tuple(_table(table, ids) for table in stored)
    areas = (max(table.width, len(own.columns)) * table.height for table, own in zip(tables, stored, strict=True))
    if sum(areas) + sum(cell.columns for table in tables for cell in table.cells) > _MOST_CELLS:
        raise JaxlinkError(f"a page's tables have more cells than the limit of {_MOST_CELLS:,}")
    return tables


def _table(stored: StoredTable, ids: Container[Id]) -> Table:
    carried = stored.continues
    continues = Continuation(carried.table, tuple(stored.columns), tuple(carried.places)) if carried else None
    table = Table(tuple(Cell(*cell) for cell in stored.cells), stored.header_rows, stored.score, continues)
    if missing := [cell.entity for cell in table.cells if cell.entity not in ids]:
        raise JaxlinkError(f"a table names the missing id {missing[0]!r}")
    if carried and (len(carried.places) != table.width or max(carried.places) >= len(stored.columns)):
        raise JaxlinkError("a continued table needs a place among its `columns` for each column of its `cells`")
    return table


def dump(form: Form) -> list[dict[str, Any]]:
    return [
        {
            "columns": grid.columns,
            "rows": grid.rows,
            "continued": grid.continued,
            "box": numbers(grid.box),
            "score": round(grid.score, 4),
            "header_rows": table.header_rows,
            "cells": [[cell.entity, cell.row, cell.column, cell.rows, cell.columns] for cell in table.cells],
            "continues": table.continues and {"table": table.continues.table, "places": table.continues.places},
        }
        for table, grid in zip(form.tables or (), grids(form), strict=True)
    ]
