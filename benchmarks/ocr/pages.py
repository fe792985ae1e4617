"""Pictures of pages with their true words."""

import io
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from faker import Faker
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from jaxlink.datasets import catalogue
from jaxlink.document.form import Box, Word
from jaxlink.io import reading

_FONTS = ("LiberationSans-Regular", "LiberationSerif-Regular", "LiberationMono-Regular", "DejaVuSans", "DejaVuSerif")
_WORDS = range(120, 500)
"""So many words has a page that is neither a cover nor all instructions."""


class Page(NamedTuple):
    picture: Image.Image
    words: list[Word]


def funsd(count: int, seed: int) -> Iterator[Page]:
    """From the training split. These are poor scans of about 90 dpi, and their labels have errors too."""
    for form in random.Random(seed).sample(catalogue.load("funsd", "train"), count):
        if picture := reading.picture(form):
            yield Page(picture, [word for word in form.fixed_words() if word.text.strip()])


def filled(folder: Path, count: int, dpi: int, seed: int) -> Iterator[Page]:
    """Pages of blank fillable PDFs, with made-up values in their fields, as an office scanner gives them."""
    rng, files = random.Random(seed), sorted(folder.rglob("*.pdf"))
    while count:
        document = pdfium.PdfDocument(rng.choice(files))
        page = document[rng.randrange(len(document))]
        words, fields = list(_printed(page, dpi / 72)), list(_fields(page, dpi / 72))
        if len(words) in _WORDS and len(fields) >= 10 and not page.get_rotation():
            picture = page.render(dpi / 72, draw_annots=False).to_pil()
            values = [word for field in fields for word in _fill(picture, field, dpi / 72, rng)]
            yield Page(_scan(picture, dpi, rng), words + values)
            count -= 1


def _in_pixels(boxes: list[Box], page: pdfium.PdfPage, scale: float) -> Box:
    (left, bottom, _, _), (_, _, right, top) = np.min(boxes, axis=0), np.max(boxes, axis=0)
    x, _, _, y = page.get_bbox()
    return (left - x) * scale, (y - top) * scale, (right - x) * scale, (y - bottom) * scale


def _printed(page: pdfium.PdfPage, scale: float) -> Iterator[Word]:
    text = page.get_textpage()
    characters = "".join(chr(pdfium.raw.FPDFText_GetUnicode(text, n)) for n in range(text.count_chars()))
    for word in re.finditer(r"[^\s_\x02]+", characters):
        yield Word(word[0], _in_pixels([text.get_charbox(n) for n in range(*word.span())], page, scale))


def _fields(page: pdfium.PdfPage, scale: float) -> Iterator[Box]:
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(page)):
        annotation, place = pdfium.raw.FPDFPage_GetAnnot(page, index), pdfium.raw.FS_RECTF()
        pdfium.raw.FPDFAnnot_GetRect(annotation, place)
        is_field = pdfium.raw.FPDFAnnot_GetSubtype(annotation) == pdfium.raw.FPDF_ANNOT_WIDGET
        pdfium.raw.FPDFPage_CloseAnnot(annotation)
        if is_field and place.right - place.left > 25 and place.top - place.bottom > 9:
            yield _in_pixels([(place.left, place.bottom, place.right, place.top)], page, scale)


def _value(rng: random.Random) -> str:
    fake = Faker()
    fake.seed_instance(rng.random())
    figures = ["555-0###", "##/##/20##", "%,###.##", "%#.00", "%", "1", "%#", "#########", "EH-#####", "-%##.##"]
    return rng.choice([fake.name(), fake.street_address(), fake.email(), *map(fake.numerify, figures)])


def _fill(picture: Image.Image, field: Box, scale: float, rng: random.Random) -> Iterator[Word]:
    """Write a value if it fits, and if nothing is printed there."""
    font, value = ImageFont.truetype(rng.choice(_FONTS), rng.uniform(8, 11) * scale), _value(rng)
    draw, left, baseline = ImageDraw.Draw(picture), field[0] + rng.uniform(2, 8) * scale, field[3] - 3 * scale
    box = draw.textbbox((left, baseline), value, font, "ls")
    if box[2] < field[2] and np.min(picture.crop((*box[:3], baseline)).convert("L")) > 180:
        draw.text((left, baseline), value, "black", font, "ls")
        for word in re.finditer(r"\S+", value):
            start = left + font.getlength(value[: word.start()])
            yield Word(word[0], draw.textbbox((start, baseline), word[0], font, "ls"))


def _scan(picture: Image.Image, dpi: int, rng: random.Random) -> Image.Image:
    """Blurred and noisy, and then compressed or, for one page in four, made black and white."""
    grey = np.asarray(picture.convert("L").filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 0.9) * dpi / 200)))
    noisy = 0.95 * grey + np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(2, 10), grey.shape)
    levels = 255 * (noisy > 150) if rng.random() < 0.25 else noisy.clip(0, 255)
    saved = io.BytesIO()
    Image.fromarray(levels.astype(np.uint8)).save(saved, "JPEG", quality=rng.randint(50, 90))
    return Image.open(saved).convert("RGB")
