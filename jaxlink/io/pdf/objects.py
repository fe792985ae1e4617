"""One pass over what a page draws. Form XObjects are opened, and every box is on the page as it is shown."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw
from jaxtyping import Bool, Float, Int

from jaxlink.document.boxes import transformed
from jaxlink.document.geometry import Boxes
from jaxlink.io.pdf.library import address, each, outputs
from jaxlink.io.pdf.page import Page

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_FIELDS = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT)
_STAMPS = (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE)


class Texts(NamedTuple):
    """The text objects. Each is a string in one font and one colour, on one baseline."""

    handles: Int[np.ndarray, "texts"]
    order: Int[np.ndarray, "texts"]
    """The place of each among all the objects, as they are painted."""
    boxes: Float[np.ndarray, "texts 4"]
    colours: Int[np.ndarray, "texts 4"]
    """Red, green, blue and alpha, up to 255. Alpha is 0 for text that is not painted."""
    masked: Bool[np.ndarray, "texts"]
    """Whether a clipping path, or the transparency of a form around it, may take some of it away."""
    fonts: Int[np.ndarray, "texts"]
    sizes: Float[np.ndarray, "texts"]
    angles: Float[np.ndarray, "texts"]
    """Clockwise, in degrees."""
    origins: Float[np.ndarray, "texts 2"]
    thickened: Bool[np.ndarray, "texts"]
    """Whether its letters are stroked as well as filled, which stands in for a bold font."""


class Paths(NamedTuple):
    order: Int[np.ndarray, "paths"]
    boxes: Float[np.ndarray, "paths 4"]
    colours: Int[np.ndarray, "paths 4"]
    """Of the filling, or of the stroke where there is none."""
    filled: Bool[np.ndarray, "paths"]
    strokes: Float[np.ndarray, "paths"]
    """The width of the line, or 0."""
    segments: Int[np.ndarray, "paths"]
    stroked: Bool[np.ndarray, "paths"]
    handles: Int[np.ndarray, "paths"]
    frames: Float[np.ndarray, "paths 3 3"]
    """The matrices of the forms around them."""
    masked: Bool[np.ndarray, "paths"]
    """Whether a clipping path may take some of it away."""


class Objects(NamedTuple):
    texts: Texts
    paths: Paths
    images: Float[np.ndarray, "images 4"]
    shadings: Float[np.ndarray, "shadings 4"]
    image_handles: Int[np.ndarray, "images"]


class _Leaves(NamedTuple):
    """Objects that are no forms, with what the forms around them pass on."""

    handles: Int[np.ndarray, "leaves"]
    kinds: Int[np.ndarray, "leaves"]
    matrices: Float[np.ndarray, "leaves 3 3"]
    masked: Bool[np.ndarray, "leaves"]


def read_objects(page: Page) -> Objects:
    handles = each("FPDFPage_GetObject", address(page.handle.raw), range(raw.FPDFPage_CountObjects(page.handle)))
    leaves = _Leaves(*map(np.concatenate, zip(*_open_forms(handles, page.matrix, False), strict=True)))
    bounds = outputs("FPDFPageObj_GetBounds", leaves.handles, dtype=np.float32, width=4)
    boxes = transformed(bounds.astype(float), leaves.matrices)
    texts, paths = (np.flatnonzero(leaves.kinds == kind) for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH))
    return Objects(
        _texts(leaves, texts, boxes[texts]),
        _paths(leaves, paths, boxes[paths]),
        boxes[leaves.kinds == raw.FPDF_PAGEOBJ_IMAGE],
        boxes[leaves.kinds == raw.FPDF_PAGEOBJ_SHADING],
        leaves.handles[leaves.kinds == raw.FPDF_PAGEOBJ_IMAGE],
    )


def _open_forms(
    handles: Int[np.ndarray, "objects"], matrix: Float[np.ndarray, "3 3"], masked: bool
) -> Iterator[_Leaves]:
    kinds, start = each("FPDFPageObj_GetType", handles), 0
    for end in [*np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM).tolist(), len(handles)]:
        count = end - start
        yield _Leaves(handles[start:end], kinds[start:end], np.tile(matrix, (count, 1, 1)), np.full(count, masked))
        form, start = handles[end : end + 1], end + 1
        if len(form):
            children = each("FPDFFormObj_GetObject", int(form[0]), range(each("FPDFFormObj_CountObjects", form)[0]))
            veiled = masked or _masked(form)[0] or read_colours("Fill", form)[0, 3] < 255
            yield from _open_forms(children, read_matrices(form)[0] @ matrix, bool(veiled))


def read_matrices(handles: Int[np.ndarray, "objects"]) -> Float[np.ndarray, "objects 3 3"]:
    matrices = np.tile(np.eye(3), (len(handles), 1, 1))
    matrices[:, :, :2] = outputs("FPDFPageObj_GetMatrix", handles, dtype=np.float32, width=6).reshape(-1, 3, 2)
    return matrices


def _masked(handles: Int[np.ndarray, "objects"]) -> Bool[np.ndarray, "objects"]:
    return _clipped(handles) | (each("FPDFPageObj_HasTransparency", handles) > 0)


def _clipped(handles: Int[np.ndarray, "objects"]) -> Bool[np.ndarray, "objects"]:
    """PDFium discards a clipping rectangle that holds all of its object, so any that is left may cut it."""
    return each("FPDFClipPath_CountPaths", each("FPDFPageObj_GetClipPath", handles)) > 0


def read_colours(part: str, handles: Int[np.ndarray, "objects"]) -> Int[np.ndarray, "objects 4"]:
    return outputs(f"FPDFPageObj_Get{part}Color", handles, dtype=np.int32, width=4)


def _paints(handles: Int[np.ndarray, "objects"], stroked: Bool[np.ndarray, "objects"]) -> Int[np.ndarray, "objects 4"]:
    colours = np.zeros((len(handles), 4), int)
    colours[~stroked] = read_colours("Fill", handles[~stroked])
    colours[stroked] = read_colours("Stroke", handles[stroked])
    return colours


def _texts(leaves: _Leaves, order: Int[np.ndarray, "boxes"], boxes: Boxes) -> Texts:
    handles = leaves.handles[order]
    modes = each("FPDFTextObj_GetTextRenderMode", handles)
    colours = _paints(handles, modes == raw.FPDF_TEXTRENDERMODE_STROKE)
    colours[np.isin(modes, _UNPAINTED), 3] = 0
    matrices = read_matrices(handles) @ leaves.matrices[order]
    ems = outputs("FPDFTextObj_GetFontSize", handles, dtype=np.float32, width=1)
    (a, b), (c, d) = (ems * matrices[:, 0, :2]).T, (ems * matrices[:, 1, :2]).T
    sizes = np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-6)
    masked, fonts = leaves.masked[order] | _masked(handles), each("FPDFTextObj_GetFont", handles)
    angles, thickened = np.degrees(np.arctan2(b, a)), modes == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    return Texts(handles, order, boxes, colours, masked, fonts, sizes, angles, matrices[:, 2, :2], thickened)


def _paths(leaves: _Leaves, order: Int[np.ndarray, "boxes"], boxes: Boxes) -> Paths:
    handles = leaves.handles[order]
    filled, stroked = outputs("FPDFPath_GetDrawMode", handles, dtype=np.int32, width=2).T > 0
    scales = np.sqrt(np.abs(np.linalg.det(read_matrices(handles[stroked]) @ leaves.matrices[order[stroked]])))
    strokes = np.zeros(len(handles))
    strokes[stroked] = scales * outputs("FPDFPageObj_GetStrokeWidth", handles[stroked], dtype=np.float32, width=1)[:, 0]
    colours, segments = _paints(handles, ~filled), each("FPDFPath_CountSegments", handles)
    masked = leaves.masked[order] | _clipped(handles)
    return Paths(order, boxes, colours, filled, strokes, segments, stroked, handles, leaves.matrices[order], masked)


class Annotations(NamedTuple):
    kinds: Int[np.ndarray, "annotations"]
    boxes: Float[np.ndarray, "annotations 4"]
    pictures: Float[np.ndarray, "pictures 4"]
    """The stamps that are images, which is how viewers paste one."""
    written: bool
    """Whether any is a field or a typed note, or draws text as a stamp does."""


def read_annotations(page: Page) -> Annotations:
    """The annotations that a viewer paints over the page."""
    handles = each("FPDFPage_GetAnnot", address(page.handle.raw), range(raw.FPDFPage_GetAnnotCount(page.handle)))
    kinds, rects = (
        each("FPDFAnnot_GetSubtype", handles),
        outputs("FPDFAnnot_GetRect", handles, dtype=np.float32, width=4),
    )
    stamps = np.isin(kinds, _STAMPS)
    drawn = list(map(_kinds_drawn, handles[stamps].tolist()))
    pasted = np.flatnonzero(stamps)[[raw.FPDF_PAGEOBJ_IMAGE in found for found in drawn]]
    written = bool(np.isin(kinds, _FIELDS).any()) or raw.FPDF_PAGEOBJ_TEXT in set().union(*drawn)
    each("FPDFPage_CloseAnnot", handles)
    painted, boxes = (
        ~np.isin(kinds, (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)),
        transformed(rects.astype(float), page.matrix),
    )
    return Annotations(kinds[painted], boxes[painted], boxes[pasted], written)


def _kinds_drawn(annotation: int) -> set[int]:
    handles = each("FPDFAnnot_GetObject", annotation, range(each("FPDFAnnot_GetObjectCount", [annotation])[0]))
    return {kind for leaves in _open_forms(handles, np.eye(3), False) for kind in leaves.kinds.tolist()}
