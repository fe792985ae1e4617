"""Where a picture shows a table: its frame, and the lines between its rows and between its columns."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from jaxtyping import Float

from jaxlink.document import geometry
from jaxlink.document.form import Form, Segment, Table
from jaxlink.document.tables import Cells

_MARGIN = 0.3
"""Text heights around the table's text."""


def table_lines(form: Form) -> list[Segment]:
    """Of all its tables, on the page as it lies."""
    cells = Cells(form)
    return [tuple(line) for table in form.tables or () for line in _lines(cells, table).tolist()]


def _lines(cells: Cells, table: Table) -> Float[np.ndarray, "lines 4"]:
    boxes = cells.upright(table.cells)
    margins = _MARGIN * geometry.unit(boxes) * np.array((-1, -1, 1, 1))
    left, top, right, bottom = np.add(geometry.hull(boxes.tolist()), margins).tolist()
    xs = _borders([(cell.column, cell.columns) for cell in table.cells], boxes[:, 0::2])
    ys = _borders([(cell.row, cell.rows) for cell in table.cells], boxes[:, 1::2])
    lines = [(x, top, x, bottom) for x in (left, *xs, right)] + [(left, y, right, y) for y in (top, *ys, bottom)]
    return geometry.turn(np.reshape(lines, (-1, 2)), cells.form.angle).reshape(-1, 4)


def _borders(places: Sequence[tuple[int, int]], extents: Float[np.ndarray, "cells 2"]) -> list[float]:
    """The middles of the gaps between neighbouring columns, or rows, by the cells that span no others."""
    spans: dict[int, tuple[float, float]] = {}
    for (place, span), (start, end) in zip(places, extents.tolist(), strict=True):
        if span == 1:
            known = spans.get(place, (start, end))
            spans[place] = min(known[0], start), max(known[1], end)
    return [(first[1] + second[0]) / 2 for first, second in pairwise(sorted(spans.values()))]
