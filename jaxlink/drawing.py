"""A page with its boxes and arrows."""

import math
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from jaxlink import geometry, reading
from jaxlink.form import Box, Form, Word

COLOURS = {"header": (230, 140, 0), "question": (0, 100, 200), "answer": (0, 150, 90)}
_OTHER, _ARROW = (150, 150, 150), (210, 30, 90)
_SIDES = (1200, 3000)
"""The least and the most pixels along a picture's longer side."""
_WIDE_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc", "msyh.ttc", "Hiragino Sans GB.ttc")


def draw(form: Form) -> Image.Image:
    """Draw entities by label and links as arrows, over the page's picture or else over its text set in type."""
    background = reading.picture(form)
    words = (*form.fixed_words(), *form.words)
    everything = geometry.as_array(form.boxes())
    if background is not None:
        frame = np.array([0, 0, *(form.size or background.size)], float)
    else:
        margin = 2 * geometry.unit(everything)
        frame = np.array(geometry.hull(everything.tolist() or [(0, 0, 20, 20)])) + (-margin, -margin, margin, margin)
    extent = frame[2:] - frame[:2]
    scale = np.clip(max(background.size) if background else 16 * extent.max() / margin * 2, *_SIDES) / extent.max()
    size = tuple(np.ceil(extent * scale).astype(int).tolist())
    canvas = background.convert("RGB").resize(size) if background else Image.new("RGB", size, "white")

    def place(box: Box) -> Box:
        return tuple(((np.array(box) - np.tile(frame[:2], 2)) * scale).clip(-1e4, 1e4).tolist())

    if background is None:
        for word in words:
            _set_type(canvas, Word(word.text, place(word.box)), form.angle)
    pen, width = ImageDraw.Draw(canvas, "RGBA"), max(2, max(size) // 800)
    boxes = {entity.id: place(entity.box) for entity in form.entities}
    for entity in form.entities:
        colour = COLOURS.get(entity.label or "", _OTHER)
        pen.rectangle(boxes[entity.id], (*colour, 28), (*colour, 255), width // 2)
    headers = {entity.id for entity in form.entities if entity.label == "header"}
    for link in form.links:
        ink = (*COLOURS["header"], 120) if link.parent in headers else (*_ARROW, 230)
        _arrow(pen, boxes[link.parent], boxes[link.child], ink, width)
    return canvas


@cache
def _font(wide: bool) -> ImageFont.FreeTypeFont:
    """DejaVu Sans, which comes with Matplotlib, or for Chinese and Japanese a font of the system's."""
    for name in _WIDE_FONTS if wide else ():
        with suppress(OSError):
            return ImageFont.truetype(name, 32)
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return ImageFont.truetype(Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", 32)


def _set_type(canvas: Image.Image, word: Word, angle: float) -> None:
    text = " ".join(word.text.split())[:300]
    font = _font(any(character >= "\u2e80" for character in text))
    mask = Image.new("L", (math.ceil(font.getlength(text)) + 1, 38))
    ImageDraw.Draw(mask).text((0, 0), text, 255, font)
    mask = mask.rotate(-90 * round(angle / 90), expand=True)
    left, top, right, bottom = map(round, word.box)
    width, height = max(right - left, 1), max(bottom - top, 1)
    # Letters fill their box, but are never stretched to more than twice their proportions.
    fit = min(width / mask.width, height / mask.height)
    mask = mask.resize((min(width, math.ceil(2 * fit * mask.width)), min(height, math.ceil(2 * fit * mask.height))))
    canvas.paste("black", (left, top + (height - mask.height) // 2), mask)


def _arrow(pen: ImageDraw.ImageDraw, parent: Box, child: Box, colour: tuple[int, ...], width: int) -> None:
    """From just inside one box to just inside the other, so that boxes that touch still show an arrow."""
    inset = 3 * width

    def nearest(box: Box, point: np.ndarray) -> np.ndarray:
        middle, half = np.add(box[:2], box[2:]) / 2, (np.subtract(box[2:], box[:2]) / 2 - inset).clip(0)
        return point.clip(middle - half, middle + half)

    start = nearest(parent, np.add(child[:2], child[2:]) / 2)
    end = nearest(child, start)
    back = (start - end) / max(math.dist(start, end), 1e-6) * 4 * width
    pen.line([*start, *(end + back * 0.8)], colour, width)
    pen.polygon([*end, *(end + geometry.turn(back, 25)), *(end + geometry.turn(back, -25))], colour)
