"""The lines and shades that a PDF page draws with paths, with underscores and as the borders of its fields."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float
from PIL import Image

from jaxlink.document import geometry
from jaxlink.document.boxes import grown, middles, overlaps, sides
from jaxlink.document.form import Form, Graphics
from jaxlink.document.geometry import Boxes
from jaxlink.io.graphics import pixels, rules
from jaxlink.io.graphics.rules import Segments
from jaxlink.io.pdf.glyphs import Glyphs, directions, ink_boxes
from jaxlink.io.pdf.objects import Objects
from jaxlink.io.pdf.page import Page, without
from jaxlink.io.pdf.shapes import THIN, Shapes, read_shapes
from jaxlink.io.pdf.words import is_slanted

_TYPED = frozenset("_＿─━│┃═║")
_BODY_TYPE = (7, 10, 14)
"""The least, the usual and the most points of the type by which lines are measured."""
_NOTICED = 6
"""The difference in colour, of 255, that can be seen."""
_PAPER = 0.8
"""The share of the page from which a filled area is the paper itself."""
_SCAN = 0.5
"""The share of the page from which its pictures are searched for lines."""
_HOLLOW = 0.7
"""A shade of which more is painted out again only served to draw frames."""
_STEP = 2
"""Points between the places at which a line is looked for among the page's pixels."""
# What bounds the time for a map.
_MOST_PLACES = 100_000
_MOST_PAIRS = 4_000_000
_MOST_REDRAWN = 20_000


class Borders(NamedTuple):
    """What a page's fields draw around their values."""

    lines: Float[np.ndarray, "lines 4"] = np.zeros((0, 4))
    shades: Float[np.ndarray, "shades 4"] = np.zeros((0, 4))


@dataclass(frozen=True)
class Drawing:
    """A page's graphics so far, on the upright page."""

    pieces: Float[np.ndarray, "pieces 4"]
    shades: Float[np.ndarray, "shades 4"]
    angle: float
    unit: float

    def with_borders(self, borders: Borders) -> "Drawing":
        if not any(map(len, borders)):
            return self
        pieces, shades = (geometry.upright(boxes, self.angle) for boxes in borders)
        return replace(self, pieces=np.vstack([self.pieces, pieces]), shades=np.vstack([self.shades, shades]))

    @cached_property
    def lines(self) -> Segments:
        return rules.ruling(rules.merge(self.pieces, self.unit), self.unit)

    def graphics(self) -> Graphics:
        shades = self.shades[sides(self.shades).max(axis=1) > 2 * self.unit]
        return rules.as_graphics(self.lines, shades[rules.largest(sides(shades).prod(axis=1))], self.angle)


def read_drawing(page: Page, objects: Objects, glyphs: Glyphs, layered: bool) -> Drawing:
    """In a `layered` file any path may be switched off."""
    angle = geometry.text_angle(directions(glyphs.angles[~is_slanted(glyphs.angles)][::8]))
    unit = float(np.clip(np.median(glyphs.sizes) if len(glyphs.sizes) else _BODY_TYPE[1], *_BODY_TYPE[::2]))
    shapes = _on_page(page, read_shapes(objects.paths, angle), angle)
    thin = sides(shapes.boxes).min(axis=1) <= THIN
    areas, paper = _areas(page, shapes.where(~thin), min(rules.MOST, _MOST_PAIRS // (len(thin) + 1)))
    blank = _alike(areas.colours, paper)
    shades, frames = _shades(areas.where(~blank), areas.where(blank))
    strokes = shapes.where(thin)
    pale = _alike(strokes.colours, paper)
    strokes = strokes.where(~pale | _lie_on(strokes, areas.where(~blank), pale))
    doubtful = layered | objects.paths.masked[strokes.paths] | _lie_under(strokes, areas)
    seen = _seen_parts(page, objects, rules.merge(strokes.boxes[doubtful], unit), angle)
    typed = geometry.upright(ink_boxes(page, glyphs.places[glyphs.among(_TYPED.__contains__)]), angle)
    return Drawing(np.vstack([strokes.boxes[~doubtful], seen, typed, rules.outlines(frames)]), shades, angle, unit)


def with_graphics(form: Form, page: Page, objects: Objects, drawing: Drawing) -> Form:
    """A page that is mostly a picture, such as a scan with an OCR layer, has its lines in that picture as well."""
    graphics, whole = rules.without_ticks(drawing.graphics(), form), geometry.as_array([(0, 0, *page.size)])
    if geometry.shared_area(whole[0], objects.images).sum() < _SCAN * np.prod(page.size):
        return replace(form, graphics=graphics)
    if not pixels.installed():
        return form
    with without(np.r_[objects.texts.handles, objects.paths.handles]):
        view = page.view(whole, pixels.TEXT_HEIGHT / drawing.unit, annotations=False)
    words = view.to_pixels(geometry.as_array(form.boxes()))
    found = pixels.find_graphics(Image.fromarray(view.pixels), words, form.angle)
    return replace(form, graphics=rules.combined(graphics, rules.moved(found, view.to_points)))


def _on_page(page: Page, shapes: Shapes, angle: float) -> Shapes:
    """Cut to the crop box."""
    frame = geometry.turned(geometry.as_array([(0, 0, *page.size)]), -angle)[0]
    inside = geometry.shared_lengths(frame, shapes.boxes).min(axis=1) >= 0
    return shapes._replace(boxes=shapes.boxes.clip(np.tile(frame[:2], 2), np.tile(frame[2:], 2))).where(inside)


def _alike(colours: Float[np.ndarray, "shapes 3"], other: Float[np.ndarray, "... 3"]) -> Bool[np.ndarray, "shapes"]:
    return np.abs(colours - other).max(axis=1) <= _NOTICED


def _areas(page: Page, areas: Shapes, most: int) -> tuple[Shapes, Float[np.ndarray, "3"]]:
    """The `most` largest areas that are not the paper, and the paper's colour."""
    sizes = sides(areas.boxes).prod(axis=1)
    whole = sizes > _PAPER * np.prod(page.size)
    kept = np.isin(np.arange(len(sizes)), rules.largest(sizes, most))
    return areas.where(kept & ~whole), areas.colours[whole][-1] if whole.any() else np.full(3, 255.0)


def _shades(tinted: Shapes, blank: Shapes) -> tuple[Float[np.ndarray, "shades 4"], Float[np.ndarray, "frames 4"]]:
    """The shades, and the blank areas within them, whose edges show as frames."""
    under, over = overlaps(tinted.boxes, blank.boxes, 0)
    under, over = (index[blank.paths[over] >= tinted.paths[under]] for index in (under, over))
    outer, inner = tinted.boxes[under], blank.boxes[over]
    shared = np.hstack([np.maximum(outer[:, :2], inner[:, :2]), np.minimum(outer[:, 2:], inner[:, 2:])])
    erased = np.bincount(under, sides(shared).prod(axis=1), len(tinted.boxes))
    margins = (inner - outer) * (1, 1, -1, -1)
    framed = (margins.min(axis=1) > -0.1) & (margins.max(axis=1) > 0.1)
    shades = tinted.boxes[erased < _HOLLOW * sides(tinted.boxes).prod(axis=1)]
    return np.unique(shades.round(1), axis=0), blank.boxes[np.unique(over[framed])]


def _lie_on(strokes: Shapes, areas: Shapes, asked: Bool[np.ndarray, "shapes"]) -> Bool[np.ndarray, "shapes"]:
    """Which of the `asked` strokes are painted within an area."""
    stroke, area = overlaps(grown(np.tile(middles(strokes.boxes[asked]), 2), 0.1), grown(areas.boxes, -1))
    stroke = np.flatnonzero(asked)[stroke]
    return np.bincount(stroke[areas.paths[area] < strokes.paths[stroke]], minlength=len(asked)) > 0


def _lie_under(strokes: Shapes, areas: Shapes) -> Bool[np.ndarray, "shapes"]:
    """The strokes that an area is painted over, or that lie on one of their own colour."""
    stroke, area = overlaps(grown(strokes.boxes, 0.1), grown(areas.boxes, -1))
    hidden = (areas.paths[area] > strokes.paths[stroke]) | _alike(strokes.colours[stroke], areas.colours[area])
    return np.bincount(stroke[hidden], minlength=len(strokes.paths)) > 0


def _seen_parts(page: Page, objects: Objects, lines: Segments, angle: float) -> Boxes:
    """The parts of some lines that show when the page's paths are drawn, so clipping and covers need no rules here."""
    lines = lines[rules.largest(sides(lines).max(axis=1))]
    if not len(lines) or len(objects.paths.handles) > _MOST_REDRAWN:
        return lines
    lengths = sides(lines).max(axis=1)
    counts = np.ceil(lengths / max(_STEP, lengths.sum() / _MOST_PLACES)).astype(int)
    owners = np.repeat(np.arange(len(lines)), counts)
    steps = (sides(lines) / counts[:, None])[owners]
    starts = lines[owners, :2] + steps * (np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners])[:, None]
    with without(np.r_[objects.texts.handles, objects.image_handles]):
        view = page.view(grown(geometry.turned(lines, angle), THIN), 1, annotations=False)
    places = (starts + steps / 2)[:, None] + (steps == 0)[:, None] * np.array([-3, -0.5, 0.5, 3])[:, None]
    pixels = (geometry.turn(places, angle) * view.scale - view.corner).astype(int)
    columns, rows = pixels.clip(0, np.array(view.pixels.shape[1::-1]) - 1).T
    colours = view.pixels[rows, columns].astype(np.int16)
    seen = (np.abs(colours[1:3] - colours[0]) + np.abs(colours[1:3] - colours[3])).max(axis=(0, 2)) > 2 * _NOTICED
    return np.hstack([starts, starts + steps])[seen]
