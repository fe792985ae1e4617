"""The text that annotations draw. PDFium extracts text only from pages, so each appearance is put on one."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pikepdf

from jaxlink.document.boxes import transformed
from jaxlink.document.form import Box, Word
from jaxlink.io.pdf import fonts, words
from jaxlink.io.pdf.glyphs import read_glyphs
from jaxlink.io.pdf.library import opened
from jaxlink.io.pdf.objects import read_objects
from jaxlink.io.pdf.page import Page, loaded
from jaxlink.io.pdf.tree import content, items, number, rectangle
from jaxlink.io.pdf.visibility import read_seen

_DRAWS = re.compile(rb"""[^(<\s]\s*[)>]\s*(?:Tj|'|")|\]\s*TJ|\bDo\b""")
_STRING = re.compile(rb"\(((?:[^()\\]|\\.)*)\)\s*Tj")
_WATERMARK_SIZE = 24
"""Points from which a pale or slanted stamp is a watermark."""


def may_differ(appearance: Any, value: str) -> bool:
    """Whether an appearance draws something, and not plainly the value. Nearly all draw just that, or nothing."""
    drawing = content(appearance)
    plain = re.sub(rb"\\([()\\])|\s", rb"\1", b"".join(_STRING.findall(drawing))).decode("latin-1")
    return bool(_DRAWS.search(drawing)) and not (plain and plain == "".join(value.split()))


def read_texts(appearances: Sequence[Any], resources: Any) -> list[str]:
    """The words of each appearance stream. `resources` are the form's, for a stream that has none of its own."""
    if not appearances:
        return []
    with opened(_put_on_pages(appearances, resources)) as document:
        return [_read_text(document, number) for number in range(1, len(appearances) + 1)]


def _put_on_pages(appearances: Sequence[Any], resources: Any) -> bytes:
    file = io.BytesIO()
    with pikepdf.new() as sheets:
        for appearance in appearances:
            if resources and "/Resources" not in appearance:
                appearance.Resources = resources
            sheet = sheets.add_blank_page()
            sheet.MediaBox = _bounds(appearance)
            sheet.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(A=sheets.copy_foreign(appearance)))
            sheet.Contents = sheets.make_stream(b"/A Do")
        sheets.save(file, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return file.getvalue()


def _bounds(appearance: Any) -> list[float]:
    """The box that a viewer fits to the annotation's rectangle (ISO 32000-1, 12.5.5)."""
    matrix = np.eye(3)
    if len(entries := items(appearance.get("/Matrix"))) == 6:
        matrix[:, :2] = np.reshape(list(map(number, entries)), (3, 2))
    return transformed(np.array([rectangle(appearance.get("/BBox"))]), matrix)[0].tolist()


def read_words(page: Page, appearance: Any, box: Box, angle: float) -> list[Word]:
    """The words of a stamp that fills a box on a page, unless they are a watermark."""
    if not _DRAWS.search(content(appearance)):
        return []
    with opened(_put_on_pages([appearance], None)) as document, loaded(document, 1) as sheet:
        sheet.handle.set_rotation(page.handle.get_rotation())
        objects = read_objects(sheet)
        glyphs, _, drawn = read_seen(sheet, objects, np.zeros((0, 4)), layered=False)
        runs = words.join(*fonts.check_maps(sheet, glyphs, objects.texts.fonts, drawn))
        scale, weights = np.subtract(box[2:], box[:2]) / sheet.size, fonts.weights(objects.texts)
    runs = runs._replace(boxes=runs.boxes * np.tile(scale, 2) + np.tile(box[:2], 2), sizes=runs.sizes * scale.min())
    marked = words.is_slanted(runs.angles - angle) | words.is_faint(objects.texts.colours)[runs.owners]
    return words.as_words(runs.where(runs.legible & ~(marked & (runs.sizes > _WATERMARK_SIZE))), angle, weights)


def _read_text(document: Any, number: int) -> str:
    with loaded(document, number) as page:
        texts = read_objects(page).texts
        glyphs = read_glyphs(page, texts)
        return " ".join(words.join(*fonts.check_maps(page, glyphs, texts.fonts, glyphs.codes >= 0)).texts)
