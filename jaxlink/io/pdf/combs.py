"""The values of the combs that a PDF page draws."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int

from jaxlink.document import geometry
from jaxlink.document.form import Form, Word
from jaxlink.document.geometry import Boxes
from jaxlink.io.graphics import combs, readings, rules
from jaxlink.io.graphics.ticks import CROSSES
from jaxlink.io.pdf.boxes import grown, middles, overlaps, sides
from jaxlink.io.pdf.glyphs import ILLEGIBLE, Glyphs
from jaxlink.io.pdf.graphics import Drawing

# In text heights.
_WIDTHS = (0.6, 3)
_HEIGHTS = (1.2, 3.4)
"""A longer divider runs on into the next row, as those of a table do."""
_THIN = 0.01


def join_combs(form: Form, glyphs: Glyphs, drawing: Drawing) -> Form:
    cells = _find_cells(drawing)
    if len(cells) < 2:
        return form
    boxes = geometry.upright(glyphs.boxes, drawing.angle)
    points = grown(np.tile(middles(boxes), 2), _THIN)
    cells = cells[np.bincount(overlaps(cells, points, 0)[0], minlength=len(cells)) == 1]
    rows = combs.find_rows(cells)
    hulls = geometry.as_array(geometry.hull(cells[row].tolist()) for row in rows)
    owners, inside = overlaps(hulls, points, 0)
    values = {
        tuple(hull): _value(glyphs, boxes, inside[owners == number], cells[row], drawing.angle)
        for number, (hull, row) in enumerate(zip(hulls.tolist(), rows, strict=True))
    }
    values = {hull: value for hull, value in values.items() if _is_value(value.text)}
    words = combs.with_values(form.words, drawing.angle, geometry.as_array(values), list(values.values()))
    return replace(form, words=tuple(words))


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
    return cells[np.unique(cells[:, ::2].round(1) @ (1, 1j) + 1e5 * cells[:, 3].round(), return_index=True)[1]]


def _beside(posts: Float[np.ndarray, "posts 4"], lines: Float[np.ndarray, "lines 4"], reach: float) -> Boxes:
    """The space from each post to the nearest line that passes its foot, within `reach` to the right."""
    spans, levels = np.sort(posts[:, :1] + (0.01 * reach, reach)), posts[:, 3:] - 0.05 * abs(reach)
    post, line = overlaps(np.c_[spans[:, 0], levels - _THIN, spans[:, 1], levels], grown(lines, _THIN), 0)
    steps = np.full(len(posts), np.inf)
    np.minimum.at(steps, post, np.abs(lines[line, 0] - posts[post, 0]))
    found = np.isfinite(steps)
    return rules.hulls(posts[found] + np.outer(steps[found] * np.sign(reach), (0, 0, 1, 0)))


def _value(glyphs: Glyphs, boxes: Boxes, own: Int[np.ndarray, "own"], cells: np.ndarray, angle: float) -> Word:
    own = own[np.argsort(middles(boxes[own])[:, 0])]
    skips = np.diff(middles(boxes[own])[:, 0], prepend=np.inf) > (1 + combs.SPACE) * np.diff(cells[:, 0]).min()
    text = "".join(
        " " * skip + character for skip, character in zip(skips.tolist(), glyphs.characters[own], strict=True)
    )
    box = readings.on_page(geometry.hull(boxes[own].tolist()), angle)
    return Word(text, box, round(float(glyphs.sizes[own[0]]), 1))
