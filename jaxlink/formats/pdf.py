"""PDF pages: their text layer and filled fields, in points from the top left of the page as a viewer shows it."""

import logging
import math
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from jaxlink import geometry
from jaxlink.errors import JaxlinkError
from jaxlink.form import Box, Form, Word, check_size
from jaxlink.formats.pdf_fields import read_fields

_DPI = 200
_MOST_PIXELS = 36e6
_PICTURE_SHARE = 0.3

# It warns of every form that also carries XFA, whose AcroForm fields are read all the same.
logging.getLogger("pypdfium2").setLevel(logging.ERROR)


class PdfPage(NamedTuple):
    form: Form
    scanned: bool
    """Whether the page may show text that its text layer lacks."""


def recognises(head: bytes) -> bool:
    return b"%PDF-" in head and not head.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"{", b"["))


@contextmanager
def opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            document.init_forms()
            yield document
    except pdfium.PdfiumError as error:
        locked = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        cause = "encrypted; save a copy without its password" if locked else "truncated or damaged"
        raise JaxlinkError(f"the PDF is {cause}") from error


def render(document: pdfium.PdfDocument, number: int) -> Image.Image:
    with closing(document[number - 1]) as page:
        scale = min(_DPI / 72, math.sqrt(_MOST_PIXELS / math.prod(page.get_size())))
        return page.render(scale).to_pil().convert("RGB")


def read_page(document: pdfium.PdfDocument, number: int) -> PdfPage:
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
        (left, bottom, right, top), rotation = page.get_bbox(), page.get_rotation()
        corner = geometry.turned(geometry.as_array([(left, -top, right, -bottom)]), rotation)[0, :2]

        def place(box: Box) -> Box:
            flipped = geometry.as_array([(box[0], -box[3], box[2], -box[1])])
            return tuple((geometry.turned(flipped, rotation)[0] - np.tile(corner, 2)).round(2).tolist())

        runs = [run for run in _runs(text) if left <= run.middle[0] <= right and bottom <= run.middle[1] <= top]
        legible = [run for run in runs if not all(unicodedata.category(c) in ("Cc", "Co", "Cn") for c in run.text)]
        baselines = [geometry.turn(np.array([len(run.text), 0.0]), run.angle + rotation) for run in legible]
        angle = geometry.text_angle(np.array(baselines))
        words = tuple(Word(run.text, place(run.box)) for run in legible)
        form = Form(read_fields(page, place, angle), (), words, page=number, size=page.get_size(), angle=angle)
        return PdfPage(form, 2 * len(legible) < len(runs) or _is_scanned(page, bool(words)))


class _Run(NamedTuple):
    text: str
    box: Box
    """In the PDF's own space, where y grows upwards."""
    angle: float

    @property
    def middle(self) -> tuple[float, float]:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2


def _runs(text: pdfium.PdfTextPage) -> list[_Run]:
    """Words: characters that follow each other without a space, a jump or a turn."""
    runs: list[_Run] = []
    last: Box | None = None
    for index in range(text.count_chars()):
        character = "-" if raw.FPDFText_IsHyphen(text, index) == 1 else chr(raw.FPDFText_GetUnicode(text, index))
        if character.isspace() or character in "\0\u200b\ufeff":
            last = None
            continue
        box, angle = text.get_charbox(index, loose=True), math.degrees(raw.FPDFText_GetCharAngle(text, index))
        if last is not None and abs(angle - runs[-1].angle) < 5 and _adjoin(last, box):
            runs[-1] = _Run(runs[-1].text + character, geometry.hull([runs[-1].box, box]), angle)
        else:
            runs.append(_Run(character, box, angle))
            check_size(len(runs))
        last = box
    # PDFium gives a character beyond the basic plane as two halves.
    return [run._replace(text=run.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")) for run in runs]


def _adjoin(a: Box, b: Box) -> bool:
    gap = max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])
    return gap < 0.2 * max(a[2] - a[0], a[3] - a[1])


def _is_scanned(page: pdfium.PdfPage, has_text: bool) -> bool:
    """A page with a large picture and no OCR layer, or one that draws something but has no text."""
    area, pictures, drawn = math.prod(page.get_size()), 0.0, 0
    for item in page.get_objects():
        drawn += 1 if item.type == raw.FPDF_PAGEOBJ_PATH else 100 * (item.type == raw.FPDF_PAGEOBJ_IMAGE)
        if item.type == raw.FPDF_PAGEOBJ_TEXT and has_text:
            if raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                return False
        elif item.type == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = item.get_bounds()
            pictures += (right - left) * (top - bottom)
    return pictures > _PICTURE_SHARE * area or (not has_text and drawn >= 10)
