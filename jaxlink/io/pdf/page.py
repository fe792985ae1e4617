"""An open page: its coordinates, which are points from the top left as a viewer shows it, and its pixels."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from jaxtyping import Bool, Float, Int, UInt8
from PIL import Image

from jaxlink.document import geometry
from jaxlink.document.boxes import middles, transformed
from jaxlink.document.geometry import Boxes
from jaxlink.errors import JaxlinkError
from jaxlink.io.pdf.library import LOCK, address, each

_DPI = 200
_MOST_PIXELS = 36e6


class View(NamedTuple):
    """A part of a page, drawn."""

    pixels: UInt8[np.ndarray, "rows columns 3"]
    corner: Int[np.ndarray, "2"]
    """Its top left, in the pixels of the whole page."""
    scale: float

    def to_pixels(self, boxes: Boxes) -> Boxes:
        rows, columns, _ = self.pixels.shape
        return (boxes * self.scale - np.tile(self.corner, 2)).clip(0, (columns, rows, columns, rows))

    def to_points(self, boxes: Boxes) -> Boxes:
        return (boxes + np.tile(self.corner, 2)) / self.scale

    def windows(self, boxes: Boxes) -> list[tuple[slice, slice]]:
        """The rows and the columns that each box touches."""
        edges = (self.to_pixels(boxes) + (0, 0, 0.999, 0.999)).astype(int).tolist()
        return [(slice(top, bottom), slice(left, right)) for left, top, right, bottom in edges]


@dataclass
class Page:
    handle: pdfium.PdfPage
    unit: float
    """Points to a unit of the page's own space: its /UserUnit, which PDFium ignores."""
    _open: ExitStack

    @cached_property
    def size(self) -> tuple[float, float]:
        width, height = self.handle.get_size()
        return width * self.unit, height * self.unit

    @cached_property
    def matrix(self) -> Float[np.ndarray, "3 3"]:
        """Takes a row (x, y, 1) from the page's own space to the page as it is shown."""
        matrix = np.eye(3)
        matrix[:2, :2] = geometry.turn(np.diag([self.unit, -self.unit]), self.handle.get_rotation())
        matrix[2, :2] = -transformed(geometry.as_array([self.handle.get_bbox()]), matrix)[0, :2]
        return matrix

    def shows(self, boxes: Boxes) -> Bool[np.ndarray, "boxes"]:
        """Whether the middle of each box lies within the crop box."""
        points = middles(boxes)
        return np.all((points >= 0) & (points <= self.size), axis=1)

    def load_text(self) -> int:
        """PDFium's text page of the objects that are active now. It is closed with the page."""
        text = raw.FPDFText_LoadPage(self.handle)
        self._open.callback(raw.FPDFText_ClosePage, text)
        return address(text)

    def view(self, boxes: Boxes, scale: float, annotations: bool = True) -> View:
        """The part of the page that holds some boxes, at `scale` pixels a point, or fewer if it is very large."""
        start, end = boxes[:, :2].min(axis=0).clip(0, self.size), boxes[:, 2:].max(axis=0).clip(0, self.size)
        scale = min(scale, math.sqrt(_MOST_PIXELS / np.maximum(end - start, 1).prod()))
        corner = (start * scale).astype(int)
        columns, rows = np.maximum(np.ceil(end * scale).astype(int) - corner, 1).tolist()
        pixels = np.full((rows, columns, 3), 255, np.uint8)
        bitmap = raw.FPDFBitmap_CreateEx(columns, rows, raw.FPDFBitmap_BGR, pixels.ctypes.data, 3 * columns)
        flags = raw.FPDF_REVERSE_BYTE_ORDER | (raw.FPDF_ANNOT if annotations else 0)
        place = (*(-corner).tolist(), *(math.ceil(side * scale) for side in self.size), 0, flags)
        raw.FPDF_RenderPageBitmap(bitmap, self.handle, *place)
        if self.handle.formenv:
            raw.FPDF_FFLDraw(self.handle.formenv, bitmap, self.handle, *place)
        raw.FPDFBitmap_Destroy(bitmap)
        return View(pixels, corner, scale)

    def scan(self, boxes: Boxes | None = None) -> View:
        """The page, or the part with some boxes, as fine as OCR needs it."""
        return self.view(geometry.as_array([(0, 0, *self.size)]) if boxes is None else boxes, _DPI / 72)

    def picture(self) -> Image.Image:
        return Image.fromarray(self.scan().pixels)


@contextmanager
def loaded(document: pdfium.PdfDocument, number: int, unit: float = 1.0) -> Iterator[Page]:
    """A page, with the lock held for as long as it is open."""
    with LOCK, ExitStack() as stack:
        try:
            handle = stack.enter_context(closing(document[number - 1]))
        except pdfium.PdfiumError as error:
            raise JaxlinkError("the page is damaged or missing") from error
        yield Page(handle, unit, stack)


@contextmanager
def without(handles: Int[np.ndarray, "objects"]) -> Iterator[None]:
    """Leave some objects out of what is drawn and extracted."""
    each("FPDFPageObj_SetIsActive", handles, 0)
    try:
        yield
    finally:
        each("FPDFPageObj_SetIsActive", handles, 1)
