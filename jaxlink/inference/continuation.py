"""The step that finds the tables which carry on from the previous page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from rapidfuzz import fuzz, process, utils

from jaxlink.document import geometry
from jaxlink.document.form import Continuation, Form, Table
from jaxlink.document.tables import Cells

_ALIKE = 80
"""The least similarity, of 100, between a header and its repetition."""
_MOST = 0.7
"""The share of a table's columns that must fit those of the previous page."""
_ALIGNED = 1.0
"""The most text heights between the left edges, the middles or the right edges of two parts of a column."""
_LARGEST_SHIFT = 5.0
"""How many text heights a page may lie further left or right than the previous one, as scans and facing pages do."""
_WIDEST = 200
"""Columns. Every column is compared with every other, so a wider table is never carried on."""

Spans = Float[np.ndarray, "columns 2"]
"""The left and right edge of each column's text; NaN where it has none."""


class _Columns(NamedTuple):
    headers: list[str]
    spans: Spans
    empty: Bool[np.ndarray, "columns"]
    """Which have had no cell under their header, so that the span is the header's."""
    text_height: float


class _Open(NamedTuple):
    """A table that the next page may carry on."""

    page: Form
    table: int
    columns: _Columns


def continue_tables(pages: Iterable[Form]) -> Iterator[Form]:
    """Each page, with the table marked that carries on one of the page before it. Only that page is remembered."""
    last: _Open | None = None
    for page in pages:
        if not page.tables:
            last = None
            yield page
            continue
        own, cells = [replace(table, continues=None) for table in page.tables], Cells(page)
        # A box of one row, such as a letterhead's or a footer's, may stand between the two parts of a table.
        long = [index for index, table in enumerate(own) if table.height - table.header_rows > 1]
        carried: dict[int, _Columns] = {}
        if last and (page.source, page.name, page.page) == (last.page.source, last.page.name, last.page.page + 1):
            for index in range(long[0] + 1 if long else len(own)):
                if found := _carry_on(last, cells, own[index]):
                    continuation, carried[index] = found
                    own[index] = replace(own[index], continues=continuation)
                    break
        final = max([*long, *carried], default=len(own) - 1)
        ended = own[final].width > _WIDEST or _ends_early(page, own[final])
        last = None if ended else _Open(page, final, carried.get(final) or _measure(cells, own[final]))
        yield replace(page, tables=tuple(own))


def _ends_early(page: Form, table: Table) -> bool:
    """A table in the upper half of its page with several pairs under it, such as totals, is complete."""
    if page.size is None:
        return False
    boxes = geometry.upright(geometry.as_array([(0, 0, *page.size), *page.boxes()]), page.angle)
    places = {entity.id: box for entity, box in zip(page.entities, boxes[1:].tolist(), strict=False)}
    bottom = max(places[cell.entity][3] for cell in table.cells)
    values = {entity.id for entity in page.entities if entity.label == "answer" and places[entity.id][1] > bottom}
    return bottom < boxes[0, 1::2].mean() and len(values & {link.child for link in page.links}) > 1


def _measure(page: Cells, table: Table, scale: float = 1.0) -> _Columns:
    cells = [cell for cell in table.cells if cell.columns == 1] or list(table.cells)
    boxes = scale * page.upright(cells)
    columns, in_body = np.array([(cell.column, cell.row >= table.header_rows) for cell in cells]).T
    empty = np.bincount(columns, in_body, table.width) == 0
    telling = in_body.astype(bool) | empty[columns]
    spans = np.full((table.width, 2), np.nan)
    np.fmin.at(spans[:, 0], columns[telling], boxes[telling, 0])
    np.fmax.at(spans[:, 1], columns[telling], boxes[telling, 2])
    return _Columns(page.own_headers(table), spans, empty, geometry.unit(boxes))


def _carry_on(last: _Open, page: Cells, table: Table) -> tuple[Continuation, _Columns] | None:
    """How a table carries on the open one, if it does, and their columns as they then lie on its page."""
    if table.width > _WIDEST:
        return None
    # Two pages of one paper may have been scanned at different resolutions.
    lengths = [max(form.size or (0, 0)) for form in (last.page, page.form)]
    scale = lengths[0] / lengths[1] if min(lengths) > 0 else 1.0
    before, own = last.columns, _measure(page, table, scale)
    repeated = _repeated_headers(own.headers, before.headers)
    if repeated.any(axis=1).sum() < _MOST * sum(map(bool, own.headers)):
        return None
    fits = {shift: _fit(own, before, shift) for shift in _shifts(own, before)}
    shift = max(
        fits, key=lambda shift: (fits[shift][0] | repeated).any(axis=1).sum() + (fits[shift][0] & repeated).sum()
    )
    aligned, gaps = fits[shift]
    places = np.lexsort((gaps, ~aligned, ~repeated), axis=1)[:, 0]
    filled = np.flatnonzero(~np.isnan(own.spans[:, 0]))
    fitting = {
        place for column, place in zip(filled, places[filled], strict=True) if (aligned | repeated)[column, place]
    }
    if len(fitting) < max(_MOST * len(filled), min(2, len(before.headers))) or (np.diff(places[filled]) < 0).any():
        return None
    spans, empty = before.spans + shift, before.empty.copy()
    for column in np.flatnonzero(~own.empty):
        spans[places[column]], empty[places[column]] = own.spans[column], False
    now = _Columns(before.headers, spans / scale, empty, own.text_height / scale)
    return Continuation(last.table, tuple(before.headers), tuple(places.tolist())), now


def _repeated_headers(own: Sequence[str], before: Sequence[str]) -> Bool[np.ndarray, "own before"]:
    """For each header, the earlier ones that it is most like."""
    alike = process.cdist(own, before, scorer=fuzz.ratio, processor=utils.default_process)
    alike[[not header for header in own]] = 0
    return (alike >= _ALIKE) & (alike == alike.max(axis=1, keepdims=True))


def _anchors(spans: Spans) -> Float[np.ndarray, "columns 3"]:
    return np.column_stack([spans, spans.mean(axis=1)])


def _shifts(own: _Columns, before: _Columns) -> list[float]:
    """How far the page may have moved, the least first: not at all, or so that its first or last column is aligned."""
    shifts = (_anchors(own.spans)[[0, -1], None] - _anchors(before.spans)).ravel()
    return [0.0, *sorted(shifts[np.abs(shifts) <= _LARGEST_SHIFT * before.text_height].tolist(), key=abs)]


def _fit(
    own: _Columns, before: _Columns, shift: float
) -> tuple[Bool[np.ndarray, "own before"], Float[np.ndarray, "own before"]]:
    """Which columns stand where which earlier ones stood, and the gaps between them, negative where they overlap."""
    spans = before.spans + shift
    gaps = np.maximum(own.spans[:, None, 0], spans[:, 0]) - np.minimum(own.spans[:, None, 1], spans[:, 1])
    distances = np.abs(_anchors(own.spans)[:, None] - _anchors(spans)).min(axis=2)
    # A header need not be aligned as its cells are.
    aligned = (distances <= _ALIGNED * before.text_height) | ((gaps < 0) & (before.empty | own.empty[:, None]))
    return aligned & ((gaps < 0).sum(axis=1, keepdims=True) < 2), gaps
