"""The values of the combs that a PDF page draws."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int, Shaped

from jaxlink.document import geometry
from jaxlink.document.boxes import dots, grown, overlaps, sides
from jaxlink.document.form import Box, Form, Word
from jaxlink.document.geometry import Boxes
from jaxlink.document.ticks import is_tick_box
from jaxlink.io.graphics import combs, rules
from jaxlink.io.graphics.ticks import CROSSES
from jaxlink.io.pdf.glyphs import ILLEGIBLE, Glyphs
from jaxlink.io.pdf.graphics import Drawing
from jaxlink.io.pdf.words import is_slanted

# In text heights.
_WIDTHS = (0.6, 3)
_HEIGHTS = (1.2, 3.4)
"""A longer divider runs on into the next row, as those of a table do."""
_THIN = 0.01


class _Value(NamedTuple):
    text: str
    box: Box
    comb: Box
    """Upright."""
    characters: Int[np.ndarray, "characters"]


def join_combs(form: Form, glyphs: Glyphs, drawing: Drawing) -> Form:
    """The page with one word for the text of each comb, or one entity where each cell is a field of its own."""
    cells, angle = _find_cells(drawing), drawing.angle
    if len(cells) < 2:
        return form
    # A watermark's letters are not the comb's.
    glyphs = glyphs.where((glyphs.sizes < _WIDTHS[1] * drawing.unit) & ~is_slanted(glyphs.angles - angle))
    values = list(_read_values(cells, glyphs.characters, glyphs.boxes, angle))
    joined = [Word(value.text, value.box, round(float(glyphs.sizes[value.characters[0]]), 1)) for value in values]
    words = combs.with_values(form.words, angle, geometry.as_array(value.comb for value in values), joined)
    fields = [field for field in form.entities if len(field.text) == 1 and not is_tick_box(field.text)]
    entities, texts = {entity.id: entity for entity in form.entities}, np.array([field.text for field in fields])
    for value in _read_values(cells, texts, geometry.as_array(field.box for field in fields), angle):
        first, *_ = (entities.pop(fields[index].id, fields[index]) for index in value.characters)
        entities[first.id] = replace(first, text=value.text, box=value.box)
    return replace(form, entities=tuple(entities.values()), words=tuple(words))


def _read_values(
    cells: Float[np.ndarray, "cells 4"], characters: Shaped[np.ndarray, "boxes"], boxes: Boxes, angle: float
) -> Iterator[_Value]:
    """What stands along each row of cells that hold one character each."""
    points = dots(geometry.upright(boxes, angle))
    cells = cells[np.bincount(overlaps(cells, points, 0)[0], minlength=len(cells)) == 1]
    rows = combs.find_rows(cells)
    hulls = [geometry.hull(cells[row].tolist()) for row in rows]
    owners, inside = overlaps(geometry.as_array(hulls), points, 0)
    for number, (hull, row) in enumerate(zip(hulls, rows, strict=True)):
        own = inside[owners == number]
        own = own[np.argsort(points[own, 0])]
        skips = np.diff(points[own, 0], prepend=np.inf) > (1 + combs.SPACE) * np.diff(cells[row, 0]).min()
        text = "".join(" " * skip + character for skip, character in zip(skips.tolist(), characters[own], strict=True))
        if _is_value(text):
            yield _Value(text, geometry.hull(boxes[own].round(2).tolist()), hull, own)


def _is_value(text: str) -> bool:
    """Not a row of crosses or dashes, nor of characters that only OCR can read."""
    return ILLEGIBLE not in text and any(character.isalnum() for character in set(text) - CROSSES)


def _find_cells(drawing: Drawing) -> Boxes:
    """The narrow spaces between a short upright line and the next line on either side."""
    unit, (across, down) = drawing.unit, sides(drawing.pieces).T
    lines = rules.merge(drawing.pieces[down > across], unit / 3)
    lines = lines[rules.largest(sides(lines)[:, 1])]
    posts = lines[sides(lines)[:, 1] < _HEIGHTS[1] * unit]
    cells = np.vstack([_beside(posts, lines, side * _WIDTHS[1] * unit) for side in (1, -1)])
    cells[:, 1] = np.minimum(cells[:, 1], cells[:, 3] - _HEIGHTS[0] * unit)
    cells = cells[sides(cells)[:, 0] > _WIDTHS[0] * unit]
    # A cell between two short lines is found from both.
    return cells[np.unique(cells[:, [0, 2, 3]].round(), axis=0, return_index=True)[1]]


def _beside(posts: Float[np.ndarray, "posts 4"], lines: Float[np.ndarray, "lines 4"], reach: float) -> Boxes:
    """The space from each post to the nearest line that passes its foot, within `reach` to the right."""
    spans, levels = np.sort(posts[:, :1] + (0.01 * reach, reach)), posts[:, 3:] - 0.05 * abs(reach)
    post, line = overlaps(np.c_[spans[:, 0], levels - _THIN, spans[:, 1], levels], grown(lines, _THIN), 0)
    steps = np.full(len(posts), np.inf)
    np.minimum.at(steps, post, np.abs(lines[line, 0] - posts[post, 0]))
    found = np.isfinite(steps)
    return rules.hulls(posts[found] + np.outer(steps[found] * np.sign(reach), (0, 0, 1, 0)))
