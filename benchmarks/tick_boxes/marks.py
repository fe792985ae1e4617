"""Frames, and the marks that people and programs put in them. Places are in points, from the bottom left."""

import string
from random import Random
from typing import NamedTuple

import numpy as np
from reportlab.pdfgen.canvas import Canvas

from jaxlink.io.graphics.tick_network import CELL, EMPTY, MARKED, SOLID

_CROSS = ([(-1, -1), (0, 0), (1, 1)], [(-1, 1), (0, 0), (1, -1)])
_CHECK = ([(-0.8, 0), (-0.25, -0.8), (0.3, 0.2), (1, 1.1)],)
_LOOPED = ([(-1, 1), (0, 0), (1, -1), (-0.9, -0.9), (0, 0), (1, 1)],)
_SLASH = ([(-1, -1), (0, 0), (1, 1)],)
_FRAMES = {"plain": 10, "rounded": 2, "shadowed": 2, "sunken": 1.5, "round": 3.5}
_GLYPHS = [("ZapfDingbats", sign) for sign in "✓✔✔✕✖✗✘●■◆★"] + [
    (font, sign) for font in ("Helvetica", "Helvetica-Bold", "Courier", "Times-Roman") for sign in "XXx"
]
_CELL_FONTS = (
    "Helvetica",
    "Helvetica",
    "Helvetica-Bold",
    "Helvetica-Oblique",
    "Courier",
    "Times-Roman",
    "Times-Italic",
)


class Place(NamedTuple):
    """A middle and a size."""

    x: float
    y: float
    width: float
    height: float

    @property
    def rectangle(self) -> tuple[float, float, float, float]:
        return self.x - self.width / 2, self.y - self.height / 2, self.width, self.height


def choose_frame(random: Random) -> str:
    return random.choices(list(_FRAMES), list(_FRAMES.values()))[0]


def draw_frame(canvas: Canvas, place: Place, style: str, stroke: float, grey: float, ground: float | None) -> None:
    left, bottom, width, height = place.rectangle
    canvas.setStrokeGray(grey)
    canvas.setLineWidth(stroke)
    if style == "shadowed":
        canvas.setFillGray(grey)
        canvas.rect(left + 0.12 * height, bottom - 0.12 * height, width, height, 0, 1)
    canvas.setFillGray(ground or 1)
    filled = ground is not None or style == "shadowed"
    if style in ("round", "rounded"):
        canvas.roundRect(left, bottom, width, height, height * (0.5 if style == "round" else 0.2), 1, filled)
        return
    canvas.setStrokeGray(0.8 if style == "sunken" else grey)
    canvas.rect(left, bottom, width, height, 1, filled)
    if style == "sunken":
        canvas.setStrokeGray(grey)
        _draw_stroke(canvas, [(left, bottom), (left, bottom + height), (left + width, bottom + height)], 1.7 * stroke)


def draw_comb(canvas: Canvas, cells: list[Place], style: str, stroke: float, grey: float) -> None:
    """The dividers are whole, dashed or short, or the cells stand apart, or have no top."""
    (left, bottom, _, height), right = cells[0].rectangle, cells[-1].x + cells[-1].width / 2
    canvas.setStrokeGray(grey)
    canvas.setLineWidth(stroke)
    canvas.setFillGray(1)
    if style == "apart":
        for cell in cells:
            canvas.rect(*cell.rectangle, 1, 1)
        return
    canvas.rect(left, bottom, right - left, height, style != "open", 1)
    canvas.line(left, bottom, right, bottom)
    canvas.setDash((2, 1.5) if style == "dashed" else ())
    for x in np.linspace(left, right, len(cells) + 1).tolist():
        canvas.line(x, bottom, x, bottom + height * {"short": 0.3, "open": 0.55}.get(style, 1))
    canvas.setDash(())


def fill_cells(canvas: Canvas, cells: list[Place], random: Random) -> list[tuple[Place, int]]:
    """Write a character in each cell, in type or unevenly as by hand."""
    characters = random.choice((string.digits, string.digits, string.ascii_uppercase, string.ascii_letters + "-/@"))
    font, share, shake = random.choice(_CELL_FONTS), random.uniform(0.55, 1.05), random.choice((0, 0, 0.07))
    canvas.setFillGray(random.choice((0, 0, 0.3)))
    for cell in cells:
        size = min(cell.width * 1.15, cell.height) * share * random.gauss(1, shake)
        canvas.saveState()
        canvas.translate(random.gauss(cell.x, shake * cell.width), random.gauss(cell.y, shake * cell.height))
        canvas.rotate(random.gauss(0, 100 * shake))
        canvas.setFont(font, size)
        canvas.drawCentredString(0, -0.35 * size, random.choice(characters))
        canvas.restoreState()
    return [(cell, CELL) for cell in cells]


def draw_mark(canvas: Canvas, place: Place, random: Random, is_round: bool = False) -> int:
    """Mark about half of the boxes. Gives what the box then shows."""
    grey, choice = random.choice((0, 0, 0, 0.1, 0.25, 0.4)), random.random()
    canvas.setStrokeGray(grey)
    canvas.setFillGray(grey)
    if choice < 0.48:
        return EMPTY
    if choice < 0.51:
        canvas.roundRect(*place.rectangle, place.height / 2 if is_round else 0.1, 1, 1)
        return SOLID
    if choice < (0.72 if is_round else 0.53):
        canvas.circle(place.x, place.y, place.height * random.uniform(0.17, 0.33), 0, 1)
    else:
        random.choices((_draw_glyph, _draw_ruled, _draw_by_hand, _draw_scribble), (6, 3, 9, 2))[0](
            canvas, place, random
        )
    return MARKED


def _draw_glyph(canvas: Canvas, place: Place, random: Random) -> None:
    font, sign = random.choice(_GLYPHS)
    size = place.height * (random.uniform(0.55, 0.8) if sign in "●■◆" else random.uniform(0.7, 1.2))
    canvas.setFont(font, size)
    x, y = (middle + random.gauss(0, 0.06) * place.height for middle in place[:2])
    canvas.drawCentredString(x, y - size * (0.25 if sign == "x" else 0.35), sign)


def _draw_ruled(canvas: Canvas, place: Place, random: Random) -> None:
    reach, stroke = np.array(place[2:]) * random.choice((0.5, 0.5, 0.4, 0.3)), random.uniform(0.4, 1.4)
    for points in random.choice((_CROSS, _CROSS, _CHECK)):
        _draw_stroke(canvas, (np.array(points) * reach + place[:2]).tolist(), stroke)


def _draw_by_hand(canvas: Canvas, place: Place, random: Random) -> None:
    shape = random.choices((_CROSS, _CHECK, _LOOPED, _SLASH), (5, 5, 1, 1))[0]
    size, stroke = place.height * random.choice((0.35, 0.5, 0.6, 0.8, 1.1)), random.uniform(0.5, 1.6)
    matrix = size * (np.eye(2) + [[random.gauss(0, 0.17) for _ in "xy"] for _ in "xy"])
    middle = np.array([centre + random.gauss(0, 0.1) * place.height for centre in place[:2]])
    if shape is _CHECK:  # A large tick has its corner in the box, and its tail outside.
        middle -= np.array(shape[0][1]) @ matrix * max(0, 1 - 0.3 * place.height / size)
    for points in shape:
        shaky = np.array([(x + random.gauss(0, 0.09), y + random.gauss(0, 0.09)) for x, y in points])
        _draw_stroke(canvas, (shaky @ matrix + middle).tolist(), stroke)


def _draw_scribble(canvas: Canvas, place: Place, random: Random) -> None:
    steps, slant = np.linspace(-0.45, 0.45, random.randint(6, 14)), random.uniform(-0.25, 0.25)
    turns = [(x + slant * (-1) ** n, (-1) ** n * random.uniform(0.25, 0.6)) for n, x in enumerate(steps)]
    points = np.array(turns)[:, :: random.choice((1, -1))] * place[2:] + place[:2]
    _draw_stroke(canvas, points.tolist(), random.uniform(0.6, 1.4))


def _draw_stroke(canvas: Canvas, points: list, width: float) -> None:
    canvas.setLineWidth(width)
    path = canvas.beginPath()
    path.moveTo(*points[0])
    for point in points[1:]:
        path.lineTo(*point)
    canvas.drawPath(path)
