"""Pages as a workbook: a sheet of pairs, and a sheet for each table, however many pages it runs over."""

import json
from collections.abc import Iterable
from functools import partial

from jaxlink.document.form import Form
from jaxlink.document.pairs import listing
from jaxlink.document.tables import Numbering, carried, grids
from jaxlink.io import workbook
from jaxlink.io.workbook import Sheet, Workbook

_PLACE = ("source", "page")
_MOST_SHEETS = 100
"""Each keeps a file open. Further tables stand one under another in one sheet."""


def render(form: Form) -> str:
    """What `pack` needs of a page. What is in a table is left out of its pairs."""
    tabled = {cell.entity for table in form.tables or () for cell in table.cells}
    pairs, unlinked = listing(form)
    rows: list[list[object]] = [
        [pair.key, pair.value, pair.header, round(pair.score, 4)]
        for pair in pairs
        if (pair.key_id if pair.value_id is None else pair.value_id) not in tabled
    ]
    rows += [[None, entity.text, None, None] for entity in unlinked if entity.id not in tabled]
    tables = [(grid.columns, grid.rows) for grid in grids(form)]
    return json.dumps([form.source, form.name, form.page, rows, tables, carried(form)])


def pack(pages: Iterable[str]) -> bytes:
    return workbook.build(partial(_fill, pages))


def _fill(pages: Iterable[str], book: Workbook) -> None:
    listed = Sheet(book, "Pairs", ("key", "value", "header", "score", *_PLACE))
    numbering, sheets, latest = Numbering(), list[Sheet](), None
    for source, name, page, rows, tables, continues in map(json.loads, pages):
        place = [f"{source} ({name})" if name else source, page]
        for row in rows:
            listed.add(row + place)
        for (columns, body), number in zip(tables, numbering.of(source, name, page, continues), strict=True):
            if number == len(sheets) < _MOST_SHEETS:
                sheets.append(Sheet(book, f"Table {number + 1}", (*columns, *_PLACE)))
            elif number == len(sheets) == _MOST_SHEETS:
                sheets.append(Sheet(book, "More tables", ()))
            sheet = sheets[min(number, _MOST_SHEETS)]
            if number >= _MOST_SHEETS and number != latest:
                sheet.add([f"Table {number + 1}"])
                sheet.add_header((*columns, *_PLACE))
                latest = number
            for row in body:
                sheet.add(row + place)
