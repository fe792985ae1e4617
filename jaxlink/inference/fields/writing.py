"""Records as JSON lines, as CSV, or as a workbook with a sheet of documents and one for each table."""

import csv
import io
from collections.abc import Iterable
from functools import partial

from jaxlink.inference.fields.record import Record, written
from jaxlink.inference.fields.schema import Schema
from jaxlink.io import workbook
from jaxlink.io.formats import native
from jaxlink.io.formats.schema import json_line
from jaxlink.io.options import SheetFormat
from jaxlink.io.workbook import Sheet, Workbook


def file(records: Iterable[Record], schema: Schema, to: SheetFormat) -> bytes:
    if to == "xlsx":
        return workbook.build(partial(_fill, records, schema))
    text = opening(schema, to) + "".join(line(record, to) for record in records)
    return text.encode("utf-8-sig" if to == "csv" else "utf-8", "backslashreplace")


def opening(schema: Schema, to: SheetFormat) -> str:
    return _csv_row(_header(schema)) if to == "csv" else ""


def line(record: Record, to: SheetFormat) -> str:
    """In CSV, a value that could not be read is left empty, since a spreadsheet would guess at its text."""
    if to == "json":
        return json_line(record.json())
    values = (found and written(found.value) for found in record.fields.values())
    cells = (str(value).lower() if isinstance(value, bool) else value for value in values)
    return _csv_row([record.source, *cells, "; ".join(record.review)])


def _header(schema: Schema) -> list[str]:
    return ["source", *schema.fields, "review"]


def _csv_row(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(map(native.csv_cell, cells))
    return text.getvalue()


def _fill(records: Iterable[Record], schema: Schema, book: Workbook) -> None:
    documents = Sheet(book, "documents", _header(schema))
    tables = {name: Sheet(book, name, ["source", *columns]) for name, columns in schema.tables.items()}
    for record in records:
        values = (found and (found.text if found.value is None else found.value) for found in record.fields.values())
        documents.add([record.source, *values, "; ".join(record.review)], marked=bool(record.review))
        for name, rows in record.tables.items():
            for row in rows:
                tables[name].add([record.source, *row.values()], marked=bool(record.review))
