"""The straight strokes and the filled areas of a page's paths."""

from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw
from jaxtyping import Bool, Float, Int

from jaxlink.document import geometry
from jaxlink.document.boxes import sides
from jaxlink.io.graphics.rules import hulls
from jaxlink.io.pdf.library import each, outputs
from jaxlink.io.pdf.objects import Paths, read_colours, read_matrices

THIN = 3.5
"""The most points that a line is thick. What is thicker is a shade."""

_MOST_SEGMENTS = 50_000
"""A page with more is read from its largest paths."""
_BESIDE_CURVES = 12
"""The least points of a straight stroke in a figure with curves, such as a frame with round corners."""
_FULL = 0.85
"""How much of its hull a figure fills to count as a rectangle."""


class Shapes(NamedTuple):
    """Rectangles of paint on the upright page. That of a thin stroke has no thickness."""

    boxes: Float[np.ndarray, "shapes 4"]
    colours: Float[np.ndarray, "shapes 3"]
    """As they would look on white."""
    paths: Int[np.ndarray, "shapes"]
    """Indices into the page's `Paths`, which are painted in that order."""

    def where(self, kept: Bool[np.ndarray, "shapes"]) -> "Shapes":
        return Shapes(*(column[kept] for column in self))


class _Points(NamedTuple):
    """Where each segment ends. A figure is the part of a path from one move to the next."""

    places: Float[np.ndarray, "points 2"]
    kinds: Int[np.ndarray, "points"]
    paths: Int[np.ndarray, "points"]
    starts: Int[np.ndarray, "figures"]
    figures: Int[np.ndarray, "points"]


def read_shapes(paths: Paths, angle: float) -> Shapes:
    points = _read_points(paths, angle)
    if not len(points.places):
        return Shapes(np.zeros((0, 4)), np.zeros((0, 3)), np.zeros(0, int))
    return Shapes(*map(np.concatenate, zip(_fills(paths, points), _strokes(paths, points), strict=True)))


def _read_points(paths: Paths, angle: float) -> _Points:
    order = np.argsort(-sides(paths.boxes).max(axis=1), kind="stable")
    order = order[(paths.segments[order] > 1) & (paths.segments[order] <= _MOST_SEGMENTS)]
    chosen = np.sort(order[np.cumsum(paths.segments[order]) <= _MOST_SEGMENTS])
    counts = paths.segments[chosen]
    owners = np.repeat(np.arange(len(chosen)), counts)
    indices = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    segments = each("FPDFPath_GetPathSegment", paths.handles[chosen][owners], indices)
    kinds = each("FPDFPathSegment_GetType", segments)
    x, y = outputs("FPDFPathSegment_GetPoint", segments, dtype=np.float32, width=2).T[:, :, None]
    matrices = (read_matrices(paths.handles[chosen]) @ paths.frames[chosen])[owners, :, :2]
    places = geometry.turn(x * matrices[:, 0] + y * matrices[:, 1] + matrices[:, 2], -angle)
    moves = (kinds == raw.FPDF_SEGMENT_MOVETO) | (indices == 0)
    return _Points(places, kinds, chosen[owners], np.flatnonzero(moves), np.cumsum(moves) - 1)


def _fills(paths: Paths, points: _Points) -> Shapes:
    """The figures that are thin or fill their hulls. One that lies within the one before or after it is a hole."""
    places, starts, owners = points.places, points.starts, points.paths[points.starts]
    boxes = np.hstack([np.minimum.reduceat(places, starts), np.maximum.reduceat(places, starts)])
    x, y = (places - places[starts][points.figures]).T
    areas = np.abs(np.add.reduceat(x * np.roll(y, -1) - y * np.roll(x, -1), starts)) / 2
    curved = np.bincount(points.paths, points.kinds == raw.FPDF_SEGMENT_BEZIERTO)[owners] > 0
    short, long = np.sort(sides(boxes), axis=1).T
    # The stems of outlined letters are thin too.
    kept = np.where(short <= THIN, ~curved | (long > 20 * np.maximum(short, 1)), areas >= _FULL * short * long)
    colours = _on_white(paths.colours[owners])
    steps, together = np.diff(boxes, axis=0) * (1, 1, -1, -1), (np.diff(owners) == 0) & kept[1:] & kept[:-1]
    inward, outward = (together & (way >= 0).all(axis=1) & (way > 0).any(axis=1) for way in (steps, -steps))
    colours[(np.r_[False, inward] | np.r_[outward, False]) & (short > THIN)] = 255
    return Shapes(boxes, colours, owners).where(kept & paths.filled[owners])


def _strokes(paths: Paths, points: _Points) -> Shapes:
    """The level and upright strokes. PDFium gives the stroke that closes a figure as a segment like any other."""
    stroked = paths.stroked[points.paths] & (points.kinds == raw.FPDF_SEGMENT_LINETO)
    stroked[points.starts] = False
    ends = np.flatnonzero(stroked)
    boxes, owners = hulls(np.hstack([points.places[ends - 1], points.places[ends]])), points.paths[ends]
    short, long = np.sort(sides(boxes), axis=1).T
    curved = np.bincount(points.figures, points.kinds == raw.FPDF_SEGMENT_BEZIERTO)[points.figures[ends]] > 0
    straight = (short <= np.minimum(0.02 * long, THIN)) & (long > np.where(curved, _BESIDE_CURVES, 0))
    widths = np.where(paths.strokes[owners] > THIN, paths.strokes[owners], 0)
    margins = widths[:, None] / 2 * (sides(boxes) < long[:, None])
    painted, numbers = np.unique(owners, return_inverse=True)
    colours = _on_white(read_colours("Stroke", paths.handles[painted]))[numbers]
    return Shapes(boxes + np.hstack([-margins, margins]), colours, owners).where(straight)


def _on_white(colours: Int[np.ndarray, "shapes 4"]) -> Float[np.ndarray, "shapes 3"]:
    return 255 - (255 - colours[:, :3]) * colours[:, 3:] / 255
