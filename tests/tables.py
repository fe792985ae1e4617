"""Pages with tables, and workbooks as Excel would show them."""

import openpyxl

from jaxlink.document.form import Cell, Entity, Form, Link, Table

HEADER = ("Item", "Qty", "Price", "Amount")
ROWS = [("Hex bolt M8", "10", "0.50", "5.00"), ("Washer", "200", "0.10", "20.00")]
LEFTS = (40, 260, 340, 450)


def entity(id, text, left, top, label="answer", **more):
    return Entity(id, text, (left, top, left + 6 * len(text), top + 10), label, **more)


def page(rows=ROWS, header=HEADER, lefts=LEFTS, top=600, pairs=(), number=1, source="a.pdf"):
    """A table at `top`, and under it a pair on each line."""
    entities, links, cells = [], [], []
    for row, texts in enumerate([header, *rows] if header else rows):
        for column, text in enumerate(texts):
            if text:
                label = "question" if header and not row else "answer"
                entities.append(entity(f"{row}.{column}", text, lefts[column], top + 14 * row, label))
                cells.append(Cell(entities[-1].id, row, column))
                links += [Link(f"0.{column}", entities[-1].id)] if header and row and header[column] else []
    for line, (key, value) in enumerate(pairs):
        y = top + 14 * (len(rows) + 2 + line)
        entities += [entity(f"k{line}", key, 200, y, "question"), entity(f"v{line}", value, 450, y)]
        links.append(Link(f"k{line}", f"v{line}"))
    tables = (Table(tuple(cells), int(bool(header))),) if cells else ()
    return Form(entities, links, source=source, page=number, size=(600, 800), tables=tables)


def sheets(path):
    return {sheet.title: [list(row) for row in sheet.values] for sheet in openpyxl.load_workbook(path)}
