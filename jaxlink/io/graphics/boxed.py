"""The tick boxes and the combs of a scan, once its text has been read."""

import math
from dataclasses import replace

import numpy as np
from jaxtyping import Float, UInt8
from PIL import Image

from jaxlink.document import geometry
from jaxlink.document.boxes import grown, sides
from jaxlink.document.form import Form, Word
from jaxlink.document.geometry import Boxes
from jaxlink.io.graphics import combs, readings, ticks
from jaxlink.io.graphics.comb_pictures import close_up, has_dividers
from jaxlink.io.graphics.readings import Reader, cut_out
from jaxlink.io.graphics.tick_network import CELL, SIDE, Sightings, search

_TEXT_PIXELS = 15
"""How high the network sees a line of text."""
_MOST_PIXELS = 6e6
_TOLERATED = 2.5
"""Degrees of skew that the network does not mind."""
_DARKEST_PAPER = 64
_EVEN = 0.33
"""The share of the pixels around a box that are paper."""
_SURE_COMB = 0.88
_CELL_PIXELS = 56
"""How high a comb is drawn to be read."""


def read_boxed(image: Image.Image, form: Form, read: Reader) -> Form:
    """Give a page, whose words lie in the pixels of `image`, its tick boxes, and read its combs again."""
    if not form.words:
        return form
    unit = geometry.unit(geometry.upright(geometry.as_array(word.box for word in form.words), form.angle))
    grey = image.convert("L")
    seen = look(grey, form.angle, _TEXT_PIXELS / unit)
    cells, chances = seen.where(seen.chances[:, CELL] > 0.5)
    rows = [cells[row] for row in combs.find_rows(cells) if chances[row, CELL].mean() > _SURE_COMB]
    values = {geometry.hull(row.tolist()): _read_comb(grey, row, form.angle, unit, read) for row in rows}
    legible = {hull: value for hull, value in values.items() if len(value.text) > 1}
    words = combs.with_values(form.words, form.angle, geometry.as_array(legible), list(legible.values()))
    boxes, signs = ticks.choose(seen.where(~ticks.are_letters(seen.boxes, words, form.angle)))
    words = ticks.without_readings(words, form.angle, boxes)
    return replace(form, words=(*words, *ticks.as_words(boxes, signs, form.angle)))


def look(grey: Image.Image, angle: float, scale: float) -> Sightings:
    """What the network sees on a page at a scale, with upright boxes."""
    scale = min(scale, math.sqrt(_MOST_PIXELS / (grey.width * grey.height)))
    size = [math.ceil(side * scale) for side in grey.size]
    quarter = 90 * round(angle / 90)
    turn = quarter if abs(angle - quarter) < _TOLERATED else angle
    small = grey.resize((size[0], size[1]), Image.Resampling.BILINEAR, reducing_gap=1.5)
    paper = max(int(np.quantile(np.asarray(small)[::8, ::8], 0.9)), 64)
    small = small.point([min(255 * level // paper, 255) for level in range(256)])
    small = small.rotate(turn, Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    seen = search(pixels := np.asarray(small))
    boxes, chances = seen.where(np.array([_is_on_paper(pixels, box) for box in seen.boxes], bool))
    centres = geometry.turn((boxes[:, :2] + boxes[:, 2:] - small.size) / 2, turn)
    centres, halves = geometry.turn((centres / size + 0.5) * grey.size, -angle), sides(boxes) / (2 * scale)
    return Sightings(np.hstack([centres - halves, centres + halves]), chances)


def _is_on_paper(pixels: UInt8[np.ndarray, "height width"], box: Float[np.ndarray, "4"]) -> bool:
    """Whether much around a box has one shade, and a light or middling one. That is seldom so in a photograph."""
    left, top, right, bottom = grown(box[None], 2 * SIDE)[0].clip(0).astype(int).tolist()
    around = pixels[top:bottom:2, left:right:2]
    shades = np.convolve(np.bincount(around.ravel() // 8, minlength=32), np.ones(3), "same")
    return bool(shades[_DARKEST_PAPER // 8 :].max() > _EVEN * around.size)


def _read_comb(grey: Image.Image, cells: Boxes, angle: float, unit: float, read: Reader) -> Word:
    hull, height = geometry.as_array([geometry.hull(cells.tolist())]), np.median(sides(cells)[:, 1])
    around, scale = grown(hull, height / 2)[0], _CELL_PIXELS / height
    size = math.ceil((around[2] - around[0]) * scale), math.ceil((around[3] - around[1]) * scale)
    picture = cut_out(grey, geometry.turn(around[:2], angle), size, angle, scale)
    cells = (cells - np.tile(around[:2], 2)) * scale
    lines = read(list(map(Image.fromarray, close_up(picture, cells)))) if has_dividers(picture, cells) else []
    text = " ".join("".join(word.text for word in line) for line in lines if line)
    confidence = readings.confidence([word for line in lines for word in line])
    written = hull[0] + np.array([0, 1, 0, -1]) * max(hull[0, 3] - hull[0, 1] - unit, 0) / 2
    return Word(text, readings.on_page(written, angle), confidence=confidence)
