"""A page with its boxes and arrows."""

import base64
import io
import math
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from jaxlink.document import geometry
from jaxlink.document.form import Box, Form, Word
from jaxlink.io import reading
from jaxlink.io.colours import COLOURS
from jaxlink.io.table_lines import table_lines

_ARROW = (210, 30, 90)
_LINE = (150, 60, 220, 60)
_TABLE = (0, 60, 110, 220)
_SIDES = (1200, 3000)
"""The least and the most pixels along a picture's longer side."""
_WIDE_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "wqy-zenhei.ttc", "msyh.ttc", "Hiragino Sans GB.ttc")


class Canvas(NamedTuple):
    """A page's picture, and the part of the page's coordinates that it shows."""

    picture: Image.Image
    frame: Box

    def place(self, box: Box) -> Box:
        """A box in the picture's pixels."""
        scale = np.divide(self.picture.size, np.subtract(self.frame[2:], self.frame[:2]))
        return tuple((np.subtract(box, self.frame[:2] * 2) * np.tile(scale, 2)).clip(-1e4, 1e4).tolist())

    def data_url(self) -> str:
        content = io.BytesIO()
        self.picture.save(content, "JPEG", quality=80)
        return "data:image/jpeg;base64," + base64.b64encode(content.getvalue()).decode()


def canvas(form: Form, longest: int = _SIDES[1]) -> Canvas:
    """The page's picture or else its text set in type."""
    picture = reading.picture(form)
    if picture is not None:
        frame, wanted = np.array([0, 0, *(form.size or picture.size)], float), float(max(picture.size))
    else:
        boxes = geometry.as_array(form.boxes())
        unit = geometry.unit(boxes)
        frame = np.array(geometry.hull(boxes.tolist() or [(0, 0, 20, 20)])) + 2 * unit * np.array((-1, -1, 1, 1))
        wanted = 16 * (frame[2:] - frame[:2]).max() / unit
    extent = frame[2:] - frame[:2]
    size = tuple(np.ceil(extent * np.clip(wanted, _SIDES[0], longest) / extent.max()).astype(int).tolist())
    if picture is not None:
        return Canvas(picture.convert("RGB").resize(size), tuple(frame.tolist()))
    blank = Canvas(Image.new("RGB", size, "white"), tuple(frame.tolist()))
    for word in (*form.fixed_words(), *form.words):
        _set_type(blank.picture, Word(word.text, blank.place(word.box)), form.angle)
    return blank


def draw(form: Form) -> Image.Image:
    """Draw entities by label, links as arrows and tables as grids, over the page's picture or its text set in type."""
    page = canvas(form)
    pen, width = ImageDraw.Draw(page.picture, "RGBA"), max(2, max(page.picture.size) // 800)
    for line in form.graphics.lines if form.graphics else ():
        pen.line(page.place(line), _LINE, 3 * width)
    boxes = {entity.id: page.place(entity.box) for entity in form.entities}
    for entity in form.entities:
        colour = COLOURS.get(entity.label or "", COLOURS["other"])
        pen.rectangle(boxes[entity.id], (*colour, 28), (*colour, 255), width // 2)
    for line in table_lines(form):
        pen.line(page.place(line), _TABLE, width)
    # A table's lines show its links better than an arrow to every cell would.
    tabled = {cell.entity for table in form.tables or () for cell in table.cells}
    headers = {entity.id for entity in form.entities if entity.label == "header"}
    for link in (link for link in form.links if not tabled.issuperset((link.parent, link.child))):
        ink = (*COLOURS["header"], 120) if link.parent in headers else (*_ARROW, 230)
        _arrow(pen, boxes[link.parent], boxes[link.child], ink, width)
    return page.picture


@cache
def _font(wide: bool) -> ImageFont.FreeTypeFont:
    """DejaVu Sans, which comes with Matplotlib, or for Chinese and Japanese a font of the system's."""
    for name in _WIDE_FONTS if wide else ():
        with suppress(OSError):
            return ImageFont.truetype(name, 32)
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return ImageFont.truetype(Path(spec.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", 32)


def _set_type(picture: Image.Image, word: Word, angle: float) -> None:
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
    picture.paste("black", (left, top + (height - mask.height) // 2), mask)


def arrow_ends(parent: Box, child: Box, inset: float) -> tuple[np.ndarray, np.ndarray]:
    """From just inside one box to just inside the other, so that boxes that touch still show an arrow."""

    def nearest(box: Box, point: np.ndarray) -> np.ndarray:
        middle, half = np.add(box[:2], box[2:]) / 2, (np.subtract(box[2:], box[:2]) / 2 - inset).clip(0)
        return point.clip(middle - half, middle + half)

    start = nearest(parent, np.add(child[:2], child[2:]) / 2)
    return start, nearest(child, start)


def _arrow(pen: ImageDraw.ImageDraw, parent: Box, child: Box, colour: tuple[int, ...], width: int) -> None:
    start, end = arrow_ends(parent, child, 3 * width)
    back = (start - end) / max(math.dist(start, end), 1e-6) * 4 * width
    pen.line([*start, *(end + back * 0.8)], colour, width)
    pen.polygon([*end, *(end + geometry.turn(back, 25)), *(end + geometry.turn(back, -25))], colour)
