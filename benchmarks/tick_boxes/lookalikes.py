"""What is easily taken for a tick box or a comb. Each is drawn rightwards from the origin, and gives its width."""

import string
from random import Random

from reportlab.pdfgen.canvas import Canvas

_HANDS = ("Helvetica", "Helvetica-Oblique", "DejaVuSans-ExtraLight", "DejaVuSans-ExtraLight", "NotoSans-Italic")


def draw_qr_code(canvas: Canvas, random: Random, height: float) -> float:
    unit = height / random.choice((7, 9, 12))
    canvas.setFillGray(0)
    for column in range(20):
        for row in range(round(height / unit)):
            ring = max(abs(column - 3), abs(row - 3))
            if ring in (0, 1, 3) or (ring > 4 and random.random() < 0.5):
                canvas.rect(column * unit, height / 2 - (row + 1) * unit, unit, unit, 0, 1)
    return 20 * unit


def draw_logo(canvas: Canvas, random: Random, height: float) -> float:
    """White letters on a dark plate."""
    text, size = _characters(random, random.choice((1, 1, 2, 6))), height * random.uniform(0.5, 0.9)
    width = max(height, 0.8 * size * len(text))
    canvas.setFillGray(random.choice((0, 0, 0.4)))
    canvas.roundRect(0, -height / 2, width, height, random.choice((0, 0, height / 2)), 0, 1)
    canvas.setFillGray(1)
    canvas.setFont("Helvetica-Bold", size)
    canvas.drawCentredString(width / 2, -0.35 * size, text)
    return width


def draw_signature(canvas: Canvas, random: Random, height: float) -> float:
    steps, reach = random.randint(2, 7), 0.7 * height
    canvas.setStrokeGray(random.uniform(0, 0.4))
    canvas.setLineWidth(random.uniform(0.6, 1.5))
    path = canvas.beginPath()
    path.moveTo(0, 0)
    for step in range(1, steps + 1):
        places = enumerate((7 * step, 0) * 3)
        path.curveTo(*(place + random.uniform(-1, 1) * reach / (1 + n // 4) for n, place in places))
    canvas.drawPath(path)
    return _underline(canvas, random, 7 * steps + reach, height)


def draw_handwriting(canvas: Canvas, random: Random, height: float) -> float:
    """Loose and uneven characters."""
    font, spacing, x = random.choice(_HANDS), random.uniform(0, 0.35), 3.0
    canvas.setFillGray(grey := random.uniform(0, 0.4))
    canvas.setStrokeGray(grey)
    canvas.setLineWidth(random.uniform(0.05, 0.6))
    slant = random.uniform(-5, 20)
    for character in _characters(random, random.randint(1, 7)):
        size, stretch = height * random.uniform(0.75, 1.05), random.uniform(0.75, 1.3)
        canvas.saveState()
        canvas.translate(x, height * random.gauss(-0.35, 0.05))
        canvas.skew(random.gauss(0, 6), random.gauss(slant, 6))
        canvas.scale(stretch, 1)
        canvas.setFont(font, size)
        canvas.drawString(0, 0, character, mode=2)
        canvas.restoreState()
        x += stretch * canvas.stringWidth(character, font, size) + spacing * size
    return _underline(canvas, random, x + 3, height)


def draw_stamp(canvas: Canvas, random: Random, height: float) -> float:
    """Characters that run up or down the page, or are only outlined."""
    size, text = random.uniform(12, 22), _characters(random, 2)
    canvas.setFillGray(0)
    canvas.setStrokeGray(0)
    canvas.setLineWidth(0.5)
    canvas.setFont(random.choice(("Times-Bold", "Helvetica-Bold", "Times-Roman", "Helvetica")), size)
    canvas.translate(0.6 * size, 0)
    canvas.rotate(turn := random.choice((90, -90, -90, 0)))
    canvas.drawCentredString(0, -0.35 * size, text, mode=0 if turn else 1)
    return 1.2 * size


def draw_speckles(canvas: Canvas, random: Random, height: float) -> float:
    """Dirt, or a shade as a copier leaves it."""
    width, size = height * random.uniform(1, 2.5), random.uniform(0.5, 1.3)
    canvas.setFillGray(0)
    for _ in range(round(width * height * random.uniform(0.05, 0.4))):
        canvas.rect(random.uniform(0, width), random.uniform(-0.5, 0.5) * height, size, size, 0, 1)
    return width


def _characters(random: Random, count: int) -> str:
    return "".join(random.choices(random.choice((string.digits + "000", string.ascii_uppercase + "ODX")), k=count))


def _underline(canvas: Canvas, random: Random, width: float, height: float) -> float:
    canvas.setStrokeGray(0)
    canvas.setLineWidth(0.6)
    for level in random.choice(((), (-0.4,), (-0.45,), (-0.5, 0.5))):
        canvas.line(-5, level * height, width + 5, level * height)
    return width


SHARES = {
    draw_qr_code: 0.3,
    draw_logo: 0.7,
    draw_signature: 1,
    draw_handwriting: 3,
    draw_stamp: 1.2,
    draw_speckles: 0.3,
}
