"""A PDF's pages: the text that shows, the filled fields and the tick boxes, and by OCR the text that is only drawn."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from jaxlink.document import geometry
from jaxlink.document.form import Form, Word
from jaxlink.errors import JaxlinkError
from jaxlink.io import ocr
from jaxlink.io.options import ReadOptions
from jaxlink.io.pdf import fonts, regions, words, xfa
from jaxlink.io.pdf.combs import join_combs
from jaxlink.io.pdf.glyphs import ILLEGIBLE
from jaxlink.io.pdf.graphics import Borders, read_drawing, with_graphics
from jaxlink.io.pdf.library import LOCK, opened
from jaxlink.io.pdf.objects import Objects, read_annotations, read_objects
from jaxlink.io.pdf.page import Page, View, loaded
from jaxlink.io.pdf.pictures import Unread, find_unread
from jaxlink.io.pdf.streams import Hints, read_hints
from jaxlink.io.pdf.ticks import add_ticks
from jaxlink.io.pdf.visibility import read_seen
from jaxlink.io.source import Pages, Source

if TYPE_CHECKING:
    from jaxlink.io.pdf.fields import Filled
    from jaxlink.io.pdf.tree import Tree

_MOST_RULES = 9
"""A page without words that has more paths than this may be all outlines."""


@dataclass
class _File:
    """An open file. Whatever needs pikepdf is imported when a page first asks for it."""

    content: Path | bytes
    document: pdfium.PdfDocument
    hints: Hints
    stack: ExitStack

    @cached_property
    def tree(self) -> "Tree | None":
        """None for a file that PDFium could repair and pikepdf cannot. Its text is still read."""
        from jaxlink.io.pdf.tree import Tree

        try:
            return self.stack.enter_context(closing(Tree(self.content)))
        except JaxlinkError:
            return None

    def unit(self, number: int) -> float:
        return self.tree.unit(number) if self.hints.user_unit and self.tree else 1.0

    def is_damaged(self, page: Page, number: int) -> bool:
        blank = not raw.FPDFPage_CountObjects(page.handle)
        if not (blank or self.hints.damage or not raw.FPDF_DocumentHasValidCrossReferenceTable(self.document)):
            return False
        from jaxlink.io.pdf.damage import is_damaged

        return self.tree is None or is_damaged(self.tree.page(number), blank)

    def has_damaged_image(self, number: int) -> bool:
        from jaxlink.io.pdf.damage import has_damaged_image

        with LOCK:  # It changes the warning filters, which all threads share.
            return self.tree is not None and has_damaged_image(self.tree.page(number))

    def filled(self, page: Page, number: int, angle: float) -> "Filled":
        if self.tree is None:
            raise JaxlinkError("its fields are damaged")
        from jaxlink.io.pdf.fields import read_filled

        return read_filled(page, self.tree, number, angle)


class _Draft(NamedTuple):
    """A page as far as PDFium reads it. OCR follows once the lock is free."""

    form: Form
    unread: View | None = None
    needed: bool = True
    """Whether the page is incomplete without the text in `unread`."""
    remnants: tuple[Word, ...] = ()
    """Words of which only some characters are known, for where OCR finds nothing better."""
    faults: tuple[str, ...] = ()


def recognises(source: Source) -> bool:
    return b"%PDF-" in source.head and not source.head.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"{", b"["))


def read(source: Source) -> Pages:
    with opened(source.content) as document, ExitStack() as stack:
        file = _File(source.content, document, read_hints(source.content), stack)
        with LOCK:
            xfa.refuse_dynamic(document)
            if source.options.scan:
                document.init_forms()
            count = len(document)
        for number in range(1, count + 1):
            try:
                yield from _read_page(file, number, source.options)
            except JaxlinkError as error:
                yield JaxlinkError(*(f"page {number}: {fault}" for fault in error.args))


def render_page(content: Path | bytes, number: int) -> Image.Image:
    with opened(content) as document, LOCK:
        document.init_forms()
        with loaded(document, number) as page:
            return page.picture()


def _read_page(file: _File, number: int, options: ReadOptions) -> Iterator[Form]:
    """The page, if any of it can be read. Then an error, if some of it cannot."""
    with _loaded_afresh(file, number) as page:
        faults = ["its content is damaged, so text may be missing"] if file.is_damaged(page, number) else []
        draft = _Draft(Form(page=number, size=page.size), page.scan()) if options.scan else _draft(file, page, number)
    form = draft.form
    faults += draft.faults
    if draft.unread is not None:
        if not faults and file.has_damaged_image(number):
            faults.append("one of its images is damaged, so text may be missing")
        try:
            form = regions.add_words(form, regions.recognise(draft.unread, options.languages))
        except JaxlinkError as error:
            if draft.needed:
                faults += [f"has text that only OCR can read: {fault}" for fault in error.args]
        form = regions.add_words(form, Form(words=draft.remnants, angle=form.angle))
    if form.words or form.entities or not faults:
        yield form
    if faults:
        raise JaxlinkError(*faults)


@contextmanager
def _loaded_afresh(file: _File, number: int) -> Iterator[Page]:
    with LOCK:
        fonts.reset_substitutes()
        with loaded(file.document, number, file.unit(number)) as page:
            yield page


def _draft(file: _File, page: Page, number: int) -> _Draft:
    objects, annotations = read_objects(page), read_annotations(page)
    glyphs, transcript, drawn = read_seen(page, objects, annotations.boxes, file.hints.layers)
    drawing = read_drawing(page, objects, glyphs, file.hints.layers)
    mapped = fonts.check_maps(page, glyphs, objects.texts.fonts, drawn)
    runs = words.join(*mapped, drawing.graphics(), drawing.angle)
    runs, angle = words.without_watermarks(runs.where(page.shows(runs.boxes)), objects.texts.colours)
    legible = runs.legible
    own = words.as_words(runs.where(legible), angle, fonts.weights(objects.texts))
    filled = file.filled(page, number, angle) if annotations.written else ((), [], (), Borders())
    fields, stamped, faults, borders = filled
    form = Form(fields, (), (*own, *stamped), page=number, size=page.size, angle=angle)
    if not own and (len(objects.images) or len(objects.paths.boxes) > _MOST_RULES):
        return _Draft(form, page.scan(), faults=faults)
    illegible, known = runs.where(~legible), geometry.as_array(form.boxes())
    drawing = drawing.with_borders(borders)
    form = add_ticks(page, join_combs(form, mapped.glyphs, drawing), objects, annotations, mapped, drawing)
    form = with_graphics(form, page, objects, drawing)
    unread = find_unread(page, objects, annotations.pictures, known, transcript)
    return _plan_ocr(page, form, objects, illegible.where(~illegible.symbols), unread)._replace(faults=faults)


def _plan_ocr(page: Page, form: Form, objects: Objects, garbled: words.Runs, unread: Unread) -> _Draft:
    needed = unread.needed or bool(garbled.texts)
    # The whole string is drawn, since PDFium drops characters that are mapped to spaces.
    boxes = np.vstack([unread.boxes, garbled.boxes, objects.texts.boxes[garbled.owners]])
    if not len(boxes) or not (needed or ocr.installed()):
        return _Draft(form)
    parts = words.as_words(garbled, form.angle, fonts.weights(objects.texts))
    remnants = [word for word in parts if 2 * word.text.count(ILLEGIBLE) < len(word.text)]
    return _Draft(form, regions.draw(page, boxes), needed, tuple(remnants))
