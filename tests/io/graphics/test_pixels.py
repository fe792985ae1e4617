import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from jaxlink.document import geometry
from jaxlink.document.form import Graphics
from jaxlink.io.graphics.pixels import find_graphics
from jaxlink.io.graphics.rules import hulls
from tests.io.pdf.making import FONT

pytest.importorskip("cv2")

SIDE = 1200
LINES = [(200, 300, 1000, 300), (200, 500, 1000, 500), (600, 300, 600, 500)]
SHADE = (200, 700, 1000, 760)


def page(ink=0, dash=1000):
    """A picture with words that touch its solid lines, and the boxes of those words."""
    image = Image.new("L", (SIDE, SIDE), 245)
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(FONT.with_name("DejaVuSerif-Bold.ttf"), 24)
    pen.rectangle(SHADE, 205)
    for left, top, right, bottom in LINES:
        for x in range(left, right + 1, dash + 6):
            pen.line((x, top, min(x + dash, right), bottom), ink, 2)
    words = [("Illinois", 220, 298 if dash > 100 else 288), ("HILLTILE", 603, 400), ("Shaded", 220, 740)]
    words += [("minimum", 220, y) for y in range(850, 1000, 28)]
    for text, x, y in words:
        pen.text((x, y), text, 0, font, "ls")
    return image, geometry.as_array((x, y - 23, x + font.getlength(text), y + 5) for text, x, y in words)


@pytest.mark.parametrize("angle", [0, 3, -7, 90, 181])
@pytest.mark.parametrize(("ink", "dash"), [(0, 1000), (195, 1000), (0, 12)], ids=["solid", "faint", "dashed"])
def test_lines_and_shades_are_found_and_letters_are_none(angle, ink, dash):
    image, words = page(ink, dash)
    words = geometry.turned(words - SIDE / 2, angle) + SIDE / 2
    found = find_graphics(image.rotate(-angle, Image.Resampling.BILINEAR, fillcolor=245), words, angle)
    lines = geometry.turn(np.reshape(found.lines, (-1, 2)) - SIDE / 2, -angle).reshape(-1, 4) + SIDE / 2
    np.testing.assert_allclose(hulls(lines), LINES, atol=12)
    shades = geometry.upright(geometry.as_array(found.shades) - SIDE / 2, angle) + SIDE / 2
    np.testing.assert_allclose(shades, [SHADE], atol=12)


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (9000, 2), (400, 300)])
@pytest.mark.parametrize("colour", ["white", "black"])
def test_an_empty_picture_has_none(size, colour):
    assert find_graphics(Image.new("RGB", size, colour), np.zeros((0, 4)), 0) == Graphics()


def test_white_letters_on_a_dark_bar_make_no_lines_and_a_shadow_no_shade():
    shadow = 245 - 30 * np.exp(-(((np.indices((SIDE, SIDE)) - 800) / 90) ** 2).sum(axis=0))
    image, font = Image.fromarray(shadow.astype(np.uint8)), ImageFont.truetype(FONT, 24)
    pen, words = ImageDraw.Draw(image), [("Training", 300), ("Date", 404)]
    pen.rectangle((200, 300, 1000, 336), 60)
    for text, x in words:
        pen.text((x, 327), text, 255, font, "ls")
    found = find_graphics(image, geometry.as_array((x, 304, x + font.getlength(text), 332) for text, x in words), 0)
    assert found.lines == ()
    np.testing.assert_allclose(found.shades, [(200, 300, 1000, 336)], atol=12)
