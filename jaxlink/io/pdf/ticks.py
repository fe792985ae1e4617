"""Tick boxes that a PDF page only draws: as paths, as small pictures, as glyphs or as typed brackets.

The page's objects say where one may be. Only those places are drawn, and shown to the network that scans go through.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pypdfium2.raw as raw
from jaxtyping import Bool, Float
from PIL import Image, ImageDraw

from jaxlink.document import geometry
from jaxlink.document.boxes import dots, grown, middles, overlapped, overlaps, sides
from jaxlink.document.form import Entity, Form
from jaxlink.document.geometry import Boxes
from jaxlink.document.ticks import TICKED, UNTICKED, is_tick_box
from jaxlink.io.graphics import rules, ticks
from jaxlink.io.graphics.boxed import look
from jaxlink.io.graphics.readings import cut_out
from jaxlink.io.graphics.tick_network import SIDE, STRIDE, Sightings, detect
from jaxlink.io.graphics.typed import with_typed
from jaxlink.io.pdf import fonts
from jaxlink.io.pdf.glyphs import ink_boxes
from jaxlink.io.pdf.graphics import Drawing
from jaxlink.io.pdf.objects import Annotations, Objects, Paths
from jaxlink.io.pdf.page import Page, View

_SIDES = (5, 30)
"""The least and the most points that a tick box is high."""
_SHAPES = (0.7, 2.7)
"""The least and the most that it is wide, in heights."""
_WIDEST = 33
"""In points. A wider box is one to write in."""
_SCALE = 1.5
"""Pixels a point."""
_CROP = 7 * STRIDE
_MOST_CROPS = 300
"""For more places, it is quicker to search the whole page."""
_SURE = 0.75
"""Less will do than on a scan, since a shape is known to be no letter."""
_SCAN = 0.3
"""The share of the page from which pictures may be a scan of a form."""
_PALE = 200
"""The grey level from which a colour is a ground's, and no frame's."""
_ASKEW = 2
"""The points by which a field's edge may miss its printed frame."""
_DRAWN_ON = (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYLINE)


def add_ticks(
    page: Page, form: Form, objects: Objects, annotations: Annotations, mapped: fonts.Mapped, drawing: Drawing
) -> Form:
    """The page with a word for each tick box that is no field's."""
    glyphs, angle = mapped.glyphs, drawing.angle
    pictorial = mapped.symbols | fonts.are_pictorial(objects.texts.fonts)[glyphs.owners]
    signs, crosses = pictorial | glyphs.among(ticks.FRAMES.__contains__), glyphs.among(ticks.CROSSES.__contains__)
    settled, marked = _sort_fields(form.entities, annotations, glyphs.boxes[crosses])
    shapes = np.vstack([objects.paths.boxes, objects.images, ink_boxes(page, glyphs.places[signs]), marked])
    places = _box_shaped(np.vstack([geometry.upright(shapes, angle), _between_pieces(drawing.pieces)]))
    if len(places):
        shown, letters = geometry.turned(places, angle), glyphs.boxes[glyphs.among(str.isalnum) & ~(signs | crosses)]
        places = places[page.shows(shown) & ~_lie_in(shown, settled) & ~_hold(grown(shown, -1), letters)]
    scanned = sides(objects.images).prod(axis=1).sum() > _SCAN * np.prod(page.size)
    frames = _overpainted(objects.paths) if len(places) or scanned else np.zeros((0, 4))
    if len(places) > _MOST_CROPS or scanned:
        seen = _search(page, frames, angle)
        boxes, states = ticks.choose(seen.where(~_lie_in(geometry.turned(seen.boxes, angle), settled)))
    else:
        boxes, states = ticks.choose(_look_at(page, places, frames, angle), _SURE)
    typed = _hold(geometry.turned(boxes, angle), glyphs.boxes[crosses])  # However small or pale.
    states = [TICKED if crossed else state for crossed, state in zip(typed, states, strict=True)]
    return with_typed(_with_ticks(form, boxes, states, angle, "".join(set(glyphs.characters[pictorial]))))


def _sort_fields(
    fields: Sequence[Entity], annotations: Annotations, crosses: Float[np.ndarray, "crosses 4"]
) -> tuple[Float[np.ndarray, "settled 4"], Float[np.ndarray, "marked 4"]]:
    """Where fields leave nothing to look for, and the buttons that are off but have been marked in another way."""
    boxes = _boxes(fields)
    typed = np.array([field.text in ticks.CROSSES and field.text != TICKED for field in fields], bool)
    marks = np.vstack([annotations.boxes[np.isin(annotations.kinds, _DRAWN_ON)], boxes[typed], crosses])
    marked = np.array([field.text == UNTICKED for field in fields], bool) & _hold(boxes, marks)
    # A square within a wide field is part of its look, such as the button of a drop-down.
    widgets = annotations.boxes[annotations.kinds == raw.FPDF_ANNOT_WIDGET]
    return np.vstack([boxes[~(typed | marked)], widgets[sides(widgets).max(axis=1) > _SIDES[1]]]), boxes[marked]


def _boxes(entities: Iterable[Entity]) -> Boxes:
    return geometry.as_array(entity.box for entity in entities)


def _hold(boxes: Boxes, others: Float[np.ndarray, "others 4"]) -> Bool[np.ndarray, "boxes"]:
    """Which boxes hold the middle of any of the others."""
    return overlapped(boxes, dots(others), 0)


def _lie_in(boxes: Boxes, others: Float[np.ndarray, "others 4"]) -> Bool[np.ndarray, "boxes"]:
    return overlapped(dots(boxes), others, 0)


def _between_pieces(pieces: Float[np.ndarray, "pieces 4"]) -> Boxes:
    """The spaces between two short level strokes of one length, for a box that is not a path of its own."""
    across, down = sides(pieces).T
    level = pieces[(across > np.maximum(down, _SIDES[0])) & (across <= _WIDEST)]
    level = np.unique(level.round(1), axis=0)[: rules.MOST]
    starts = grown(level[:, [0, 1, 0, 1]], 0.6)
    upper, lower = overlaps(starts + (0, _SIDES[0], 0, _SIDES[1]), starts, 0)
    return np.hstack([level[upper, :2], level[lower, 2:]])[np.abs(level[upper, 2] - level[lower, 2]) < 1.2]


def _box_shaped(boxes: Boxes) -> Float[np.ndarray, "places 4"]:
    """Those of a tick box's size and shape. Of several around one middle, like a frame and its cross, the tallest."""
    widths, heights = sides(boxes).T
    fit = (heights >= _SIDES[0]) & (heights <= _SIDES[1]) & (widths <= _WIDEST)
    boxes = boxes[fit & (widths >= _SHAPES[0] * heights) & (widths <= _SHAPES[1] * heights)]
    boxes = boxes[np.argsort(-sides(boxes)[:, 1], kind="stable")]
    keys = np.c_[middles(boxes) // 3, sides(boxes)[:, 1] // 12]
    return boxes[np.unique(keys, axis=0, return_index=True)[1]]


def _overpainted(paths: Paths) -> Float[np.ndarray, "frames 4"]:
    """The small frames over which a ground of their own size is painted, as a flattened field's is.

    How much of such a frame shows is chance, and changes with the resolution. A larger patch is meant to hide it.
    """
    boxes = paths.boxes + paths.strokes[:, None] * (1, 1, -1, -1)  # PDFium's bounds add the whole stroke on each side.
    small = (sides(boxes).min(axis=1) >= _SIDES[0]) & (sides(boxes).max(axis=1) <= _WIDEST) & (paths.segments <= 5)
    dark = paths.colours[:, :3].mean(axis=1) < _PALE
    frames = np.flatnonzero(small & dark & paths.stroked & ~(paths.filled | paths.masked))[: rules.MOST]
    grounds = np.flatnonzero(small & ~dark & paths.filled & ~paths.stroked)[: rules.MOST]
    frame, ground = overlaps(boxes[frames], boxes[grounds])
    frame, ground = frames[frame], grounds[ground]
    margins = (boxes[frame] - boxes[ground]) * (1, 1, -1, -1)
    fits = (np.abs(margins).max(axis=1) < _ASKEW) & (margins.min(axis=1) < paths.strokes[frame] / 2)
    return boxes[np.unique(frame[fits & (ground > frame) & (paths.segments[frame] > 3)])]


def _grey(view: View, frames: Boxes) -> Image.Image:
    """With some frames drawn again."""
    grey = Image.fromarray(view.pixels).convert("L")
    pen = ImageDraw.Draw(grey)
    for frame in view.to_pixels(frames).tolist():
        pen.rectangle(frame, outline=0)
    return grey


def _search(page: Page, frames: Boxes, angle: float) -> Sightings:
    view = page.view(geometry.as_array([(0, 0, *page.size)]), _SCALE)
    seen = look(_grey(view, frames), angle, 1)
    return seen._replace(boxes=seen.boxes / view.scale)


def _look_at(page: Page, places: Boxes, frames: Float[np.ndarray, "frames 4"], angle: float) -> Sightings:
    """What the network sees at some upright places, each at a scale that suits it."""
    if not len(places):
        return Sightings.none()
    heights = sides(places)[:, 1:]
    scales = (_SCALE * heights).clip(0.7 * SIDE, 1.5 * SIDE) / heights
    windows = np.hstack([middles(places) + side * _CROP / 2 / scales for side in (-1, 1)])
    view = page.view(geometry.turned(windows, angle), _SCALE)
    grey = _grey(view, frames)
    corners = geometry.turn(windows[:, :2], angle) * view.scale - view.corner
    crops = [
        cut_out(grey, corner, (_CROP, _CROP), angle, scale / view.scale)
        for corner, scale in zip(corners, scales[:, 0], strict=True)
    ]
    (boxes, chances), owners = detect(np.stack(crops))
    boxes = boxes / scales[owners] + np.tile(windows[owners, :2], 2)
    there = (np.abs(middles(boxes) - middles(places)[owners]) < 0.4 * heights[owners]).all(axis=1)
    return Sightings(boxes, chances).where(there).merged()


def _with_ticks(form: Form, boxes: Boxes, states: list[str], angle: float, symbols: str) -> Form:
    """What a field holds gives way to a box found there. A box printed under a button gives way to the button."""
    buttons = [entity for entity in form.entities if is_tick_box(entity.text)]
    if not len(boxes) and not buttons:
        return form
    replaced = _lie_in(_boxes(form.entities), geometry.turned(boxes, angle))
    entities = tuple(entity for entity, gone in zip(form.entities, replaced, strict=True) if not gone)
    words = ticks.without_readings(
        form.words, angle, np.vstack([boxes, geometry.upright(_boxes(buttons), angle)]), symbols
    )
    return replace(form, entities=entities, words=(*words, *ticks.as_words(boxes, states, angle)))
