"""Pages whose tick boxes are known: blank forms that are flattened and marked, and what a scanner makes of them."""

import io
from itertools import groupby, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import cv2
import numpy as np
import pikepdf
import pypdfium2 as pdfium
from reportlab.pdfgen.canvas import Canvas

from benchmarks.tick_boxes.marks import Place, draw_mark, fill_cells
from jaxlink.document import geometry
from jaxlink.document.boxes import middles, overlapped, sides
from jaxlink.io.pdf.values import COMB

UNKNOWN = -1
"""The kind of what may or may not be a tick box, such as a small square without a button."""

_PUSH_BUTTON = 1 << 16
_FAINTEST = 8
"""The grey levels by which a side stands out, if it shows."""


class Sheet(NamedTuple):
    content: bytes
    """A PDF, of which this is one page."""
    index: int
    boxes: np.ndarray
    """In points from the top left."""
    kinds: np.ndarray


class Scan(NamedTuple):
    pixels: np.ndarray
    matrix: np.ndarray
    """Takes a row (x, y, 1) in points to pixels."""
    angle: float

    def to_pixels(self, boxes: np.ndarray) -> np.ndarray:
        corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] @ self.matrix[:2] + self.matrix[2]
        return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def read_sheets(content: bytes, ticks: list[list[tuple[Place, int]]]) -> list[Sheet]:
    document, sheets = pdfium.PdfDocument(content), []
    for index, own in enumerate(ticks):
        places = geometry.as_array(place for place, _ in own)
        middles, halves = places[:, :2] * (1, -1) + (0, document.get_page_size(index)[1]), places[:, 2:] / 2
        kinds = np.array([kind for _, kind in own], int)
        sheets.append(Sheet(content, index, np.hstack([middles - halves, middles + halves]), kinds))
    return sheets


def mark_form(path: Path, random: Random, most: int, every_button: bool = False) -> list[Sheet]:
    """The first pages of a fillable form, flattened, with a mark on about half of the boxes that its buttons show.

    Some of its combs are filled in. A button without a closed frame is `UNKNOWN`, unless `every_button` is a box.
    """
    with pikepdf.open(path) as form, pikepdf.new() as flat:
        plain = [p for p in form.pages if not p.get("/Rotate") and list(p.cropbox)[:2] == [0, 0] and "/Annots" in p]
        fields = [(_buttons(page), _cells(page)) for page in plain[:most]]
        if "/AcroForm" in form.Root:
            form.Root.AcroForm.NeedAppearances = False
        form.flatten_annotations("screen")
        for page in plain[:most]:
            page.Annots = pikepdf.Array()
            flat.pages.append(page)
        if not fields:
            return []
        blank = pdfium.PdfDocument(_saved(flat))
        ticks = []
        for index, own in enumerate(fields):
            closed, unclosed, cells, squares = _find_frames(blank[index], *own)
            boxes, others = (closed + unclosed, squares) if every_button else (closed, squares + unclosed)
            ticks.append(_mark_page(flat, index, boxes, cells, others, random))
        return read_sheets(_saved(flat), ticks)


def _saved(file: pikepdf.Pdf) -> bytes:
    content = io.BytesIO()
    file.save(content, compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return content.getvalue()


def _inherited(field: pikepdf.Object, key: str) -> object:
    return field[key] if key in field else _inherited(field.Parent, key) if "/Parent" in field else 0


def _rectangle(field: pikepdf.Object) -> np.ndarray:
    return np.sort(np.array(list(map(float, field.Rect))).reshape(2, 2), axis=0).ravel()


def _buttons(page: pikepdf.Page) -> list[np.ndarray]:
    buttons = (field for field in page.Annots if _inherited(field, "/FT") == "/Btn")
    return [_rectangle(button) for button in buttons if not _inherited(button, "/Ff") & _PUSH_BUTTON]


def _cells(page: pikepdf.Page) -> list[np.ndarray]:
    cells = []
    for comb in (field for field in page.Annots if _inherited(field, "/Ff") & COMB):
        left, bottom, right, top = _rectangle(comb)
        edges = np.linspace(left, right, _inherited(comb, "/MaxLen") + 1)
        cells += [np.array((start, bottom, end, top)) for start, end in pairwise(edges) if 2 < len(edges) < 40]
    return cells


def _find_frames(page: pdfium.PdfPage, buttons: list[np.ndarray], cells: list[np.ndarray]) -> list[list[Place]]:
    """A field lies only roughly on its printed frame, and some have none. The frame is the rim of the hole there.

    It gives the buttons' frames, the buttons without one, the cells' frames, and the squares without a button.
    """
    paper = (page.render(2, grayscale=True).to_numpy().squeeze()[::-1] > 200).astype(np.uint8)
    stats = cv2.connectedComponentsWithStats(paper, connectivity=4)[2][1:]
    corners, sizes = np.split(stats[:, :4] / 2, 2, axis=1)
    holes, places = np.hstack([corners - 0.5, corners + sizes + 0.5]), np.hstack([corners + sizes / 2, sizes + 1])

    def frames(fields: list[np.ndarray], least: float) -> list[Place]:
        shared = ((field, geometry.shared_area(field, holes)) for field in fields)
        fits = (area / ((sizes + 1).prod(axis=1) + (field[2:] - field[:2]).prod() - area) for field, area in shared)
        return [Place(*places[best].tolist()) for best in sorted({fit.argmax() for fit in fits if fit.max() > least})]

    square = (sizes.min(axis=1) > 4.5) & (sizes.max(axis=1) < 13) & (np.ptp(sizes, axis=1) < 2)
    square &= (stats[:, 4] > 3.5 * sizes.prod(axis=1)) & ~overlapped(holes, geometry.as_array(cells))
    boxes = frames(buttons, 0.25)
    framed = geometry.as_array((x - w / 2, y - h / 2, x + w / 2, y + h / 2) for x, y, w, h in boxes)

    def unframed(others: np.ndarray) -> list[Place]:
        others = others[~overlapped(others, framed)]
        return list(map(Place._make, np.c_[middles(others), sides(others)].tolist()))

    return [boxes, unframed(geometry.as_array(buttons)), frames(cells, 0.6), unframed(holes[square])]


def _mark_page(
    file: pikepdf.Pdf, index: int, boxes: list[Place], cells: list[Place], others: list[Place], random: Random
) -> list[tuple[Place, int]]:
    content, page = io.BytesIO(), file.pages[index]
    canvas = Canvas(content, tuple(map(float, list(page.cropbox)[2:])))
    ticks = [(place, draw_mark(canvas, place, random)) for place in boxes]
    for _, row in groupby(cells, lambda cell: round(cell.y)):
        ticks += fill_cells(canvas, list(row), random) if random.random() < 0.6 else []
    canvas.showPage()
    canvas.save()
    with pikepdf.open(content) as overlay:
        page.add_overlay(file.copy_foreign(overlay.pages[0].as_form_xobject()), pikepdf.Rectangle(page.cropbox))
    return ticks + [(place, UNKNOWN) for place in others]


def show_corners(pixels: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Which boxes show a level and an upright side in a picture of about 100 dpi. A mark may pass for one."""
    along, across = np.linspace(0.3, 0.7, 5)[:, None], np.arange(-2, 3)
    left, top, right, bottom = boxes.T[..., None, None]
    lines = [(top + along * (bottom - top), x + across) for x in (left, right)]
    lines += [(y + across, left + along * (right - left)) for y in (top, bottom)]
    height, width = pixels.shape
    shades = [pixels[y.astype(int).clip(0, height - 1), x.astype(int).clip(0, width - 1)] for y, x in lines]
    shown = np.ptp(np.median(shades, axis=2), axis=2) > _FAINTEST
    return shown[:2].any(axis=0) & shown[2:].any(axis=0)


def render(page: pdfium.PdfPage, dpi: float) -> Scan:
    return Scan(page.render(dpi / 72, grayscale=True).to_numpy().squeeze().copy(), np.eye(3, 2) * dpi / 72, 0.0)


def degrade(clean: Scan, random: Random) -> Scan:
    """Skewed, blurred and noisy, and then either thresholded or dulled and stored as a JPEG."""
    angle, size = random.gauss(0, 1.2), clean.pixels.shape[::-1]
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), -angle, 1)
    pixels = cv2.warpAffine(clean.pixels, turn, size, borderValue=255)
    pixels = cv2.GaussianBlur(pixels, (0, 0), random.uniform(0.3, 0.4 + 0.2 * clean.matrix[0, 0]))
    grain = np.random.default_rng(random.getrandbits(32)).normal(0, random.uniform(1, 10), (331, 317)).astype(np.int16)
    noise = np.pad(grain, ((0, size[1]), (0, size[0])), "wrap")[: size[1], : size[0]]
    pixels = cv2.add(pixels, noise, dtype=cv2.CV_8U)
    if random.random() < 0.35:
        pixels = cv2.threshold(pixels, random.uniform(155, 215), 255, cv2.THRESH_BINARY)[1]
    else:
        black, white = random.uniform(0, 50), random.choice((255, 245, 225, 180))
        pixels = cv2.convertScaleAbs(pixels, alpha=(white - black) / 255, beta=black)
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, random.randint(35, 90)))[1], 0)
    return Scan(pixels, np.c_[clean.matrix, (0, 0, 1)] @ turn.T, angle)
