"""A result as the page for people shows it: a picture of each page, and items that know their place on it."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from jaxlink.document import geometry
from jaxlink.document.form import Box, Form
from jaxlink.document.pairs import pairs, unlinked_values
from jaxlink.document.tables import grids
from jaxlink.document.ticks import MARKS, is_tick_box
from jaxlink.errors import JaxlinkError
from jaxlink.inference.fields.record import Record
from jaxlink.io import drawing
from jaxlink.io.options import SheetFormat
from jaxlink.io.table_lines import table_lines

_DOUBTFUL = 0.8
_PIXELS = 1600
_MARGIN = 0.15
"""Text heights between a text and its frame, so that neither the frame nor an arrow hides a letter."""

Item = dict[str, Any]


def of(
    forms: Sequence[Form],
    record: Record | None,
    missing: JaxlinkError | None,
    files: Mapping[str, Mapping[SheetFormat, bytes]],
) -> dict[str, Any]:
    """The downloads come along, since the service keeps nothing to make them from later."""
    return {
        "pages": list(map(_page, forms)),
        "record": record and record.json(),
        "faults": missing.lines() if missing else [],
        "files": {
            name: {to: base64.b64encode(file).decode() for to, file in own.items()} for name, own in files.items()
        },
    }


def _page(form: Form) -> dict[str, Any]:
    canvas, items = _canvas(form), list(_items(form))
    return {
        "number": form.page,
        "name": form.name,
        "picture": canvas.data_url(),
        "frame": canvas.frame,
        "doubtful": sorted((item for item in items if item["score"] < _DOUBTFUL), key=lambda item: item["score"]),
        "sure": [item for item in items if item["score"] >= _DOUBTFUL],
    }


def _canvas(form: Form) -> drawing.Canvas:
    """A picture that cannot be drawn, such as a broken one within OCR output, does not cost the result."""
    try:
        return drawing.canvas(form, _PIXELS)
    except JaxlinkError:
        return drawing.canvas(replace(form, image=None), _PIXELS)


def _items(form: Form) -> Iterator[Item]:
    """What is in a table is left out of the pairs, as in a workbook."""
    tabled = {cell.entity for table in form.tables or () for cell in table.cells}
    margins = _MARGIN * geometry.unit(geometry.as_array(form.boxes())) * np.array((-1, -1, 1, 1))

    def around(box: Box) -> Box:
        return tuple((box + margins).tolist())

    for pair in pairs(form):
        if (pair.key_id if pair.value_id is None else pair.value_id) not in tabled:
            shown = pair._replace(key_box=around(pair.key_box), value_box=pair.value_box and around(pair.value_box))
            ends = drawing.arrow_ends(shown.key_box, shown.value_box, 0) if shown.value_box else ()
            kind = "tick" if is_tick_box(pair.value or "") else "pair"
            ticked = kind == "tick" and str(pair.value) in MARKS
            yield shown._asdict() | {"kind": kind, "ticked": ticked, "arrow": [end.tolist() for end in ends]}
    for entity in unlinked_values(form):
        if entity.id not in tabled:
            yield {"kind": "unlinked", "value": entity.text, "value_box": around(entity.box), "score": entity.score}
    for table, grid in zip(form.tables or (), grids(form), strict=True):
        yield grid._asdict() | {"kind": "table", "lines": table_lines(replace(form, tables=(table,)))}
