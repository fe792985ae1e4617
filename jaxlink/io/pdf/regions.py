"""Reading parts of a page by OCR, and adding their words to those that the page has of its own."""

from dataclasses import replace

import numpy as np
from PIL import Image

from jaxlink.document import geometry
from jaxlink.document.boxes import grown, sides
from jaxlink.document.form import Form
from jaxlink.document.geometry import Boxes
from jaxlink.io import ocr
from jaxlink.io.graphics import rules
from jaxlink.io.pdf.page import Page, View

_MARGIN = 12


def draw(page: Page, regions: Boxes) -> View:
    """One picture of all the regions, in their places. What lies far from them all is left white."""
    view = page.scan(grown(regions, 2 * _MARGIN))
    pixels = np.full_like(view.pixels, 255)
    for window in view.windows(grown(regions, _MARGIN)):
        pixels[window] = view.pixels[window]
    return view._replace(pixels=pixels)


def recognise(view: View, languages: tuple[str, ...]) -> Form:
    """The words and graphics of a view, in their places on the page."""
    found = ocr.recognise(Image.fromarray(view.pixels), languages)
    boxes = view.to_points(geometry.as_array(word.box for word in found.words)).round(2).tolist()
    words = tuple(replace(word, box=tuple(box)) for word, box in zip(found.words, boxes, strict=True))
    return replace(found, words=words, graphics=found.graphics and rules.moved(found.graphics, view.to_points))


def add_words(form: Form, found: Form) -> Form:
    """Add those of the `found` words that lie where the page's text and its fields have none, and new graphics."""
    boxes, known = geometry.as_array(word.box for word in found.words), geometry.as_array(form.boxes())
    words = [
        word
        for word, box, area in zip(found.words, boxes, sides(boxes).prod(axis=1), strict=True)
        if geometry.shared_area(box, known).sum() <= 0.3 * area
    ]
    angle, graphics = found.angle if len(words) > len(form.words) else form.angle, form.graphics or found.graphics
    if form.graphics and found.graphics:
        graphics = rules.combined(form.graphics, found.graphics)
    return replace(form, words=(*form.words, *words), angle=angle, graphics=graphics)
