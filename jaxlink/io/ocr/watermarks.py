"""Lines under a watermark. The detector takes pieces of a watermark for lines, and then misses the text near them."""

from collections.abc import Callable, Sequence
from itertools import compress

import cv2
import numpy as np
from jaxtyping import Bool, Float

from jaxlink.io.ocr import detection
from jaxlink.io.ocr.lines import Pixels, Quad, sides

_ASKEW = 12
"""Degrees between a line and the page's text, quarter turns aside."""
_LARGE, _GROWN = 2.2, 1.25
"""In heights of the page's usual line."""
_PALE = 0.7
"""A share of the contrast of the page's text."""
_NOISE = 20
"""Levels of grey by which paper, or one ink, varies."""
_SAME = 0.7
"""A line that others cover by this share is among them."""
_GRID = 4
"""Pixels to a side of the cells in which that is measured."""

Found = list[tuple[Pixels, Quad]]
"""Each line, with the picture in which it is best read."""


def find_lines(page: Pixels, find: Callable[[Pixels], detection.Detected]) -> Found:
    """Where there is a watermark, the page is bleached and searched again. Pale text stays as it was first found."""
    quads, vague = find(page)
    # A watermark and the text on it can blur into one large patch that is no line, and both would be lost.
    least = _LARGE * np.median([min(sides(quad)) for quad in quads]) if quads else np.inf
    marks, tone = _marks(page, quads + [quad for quad in vague if min(sides(quad)) > least])
    if not marks.any():
        return [(page, quad) for quad in quads]
    grey = cv2.convertScaleAbs(cv2.cvtColor(page, cv2.COLOR_RGB2GRAY), alpha=255 / max(tone - _NOISE, _NOISE))
    bleached = cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB)
    dark = find(bleached).lines
    pale = _outside(list(compress(quads, ~marks)), dark, page)
    found = [(page, quad) for quad in pale] + [(bleached, quad) for quad in _outside(dark, pale, page)]
    return [found[n] for n in detection.row_by_row([quad for _, quad in found])]


def _marks(page: Pixels, quads: Sequence[Quad]) -> tuple[Bool[np.ndarray, "lines"], float]:
    """Which lines are pieces of a watermark, and its grey. It is pale, and either askew or large and written over."""
    corners, none = np.reshape(quads, (-1, 4, 2)), (np.zeros(len(quads), bool), 0.0)
    if len(quads) < 2:
        return none
    along, across = ((corners[:, n] - corners[:, 0]) @ (1, 1j) for n in (1, 3))
    heights, lengths = np.sort(np.abs([along, across]), axis=0)
    paper, usual, darkest = np.array([_greys(detection.crop(page, quad)) for quad in quads]).T
    contrast = np.quantile(paper - usual, 0.8)
    pale = paper - usual < _PALE * contrast
    # Taken four times, directions that differ by quarter turns are the same.
    turns = np.exp(4j * np.angle(along))
    askew = np.abs(np.angle(turns * np.conj(turns[~pale] @ lengths[~pale]), deg=True)) > 4 * _ASKEW
    sizes = heights / np.median(heights[~pale])
    large, long = sizes > _LARGE, lengths > 2 * heights
    dark = ~pale | (usual - darkest > (1 - _PALE) * contrast)
    sure = pale & ((askew & (long | large)) | (large & dark))
    if not sure.any():
        return none
    # Dark text whose box has grown into the watermark is found again on the bleached page.
    return sure | askew | np.where(dark, sizes > _GROWN, large & ~long), float(np.median(usual[sure]))


def _greys(crop: Pixels) -> Float[np.ndarray, "3"]:
    """Those of the paper, of most of the ink and of the darkest ink."""
    grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    counts = np.cumsum(cv2.calcHist([grey], [0], None, [256], [0, 256]))
    paper = int(np.searchsorted(counts, 0.9 * grey.size))
    inked = counts[max(0, paper - _NOISE)]
    return np.array([paper, *np.searchsorted(counts, (0.3 * inked, 0.01 * inked))], float)


def _outside(quads: Sequence[Quad], others: Sequence[Quad], page: Pixels) -> list[Quad]:
    covered = np.zeros(np.array(page.shape[:2]) // _GRID + 1, np.uint8)
    for other in others:
        cv2.fillConvexPoly(covered, np.rint(other / _GRID).astype(np.int32), (1,))
    return [quad for quad in quads if detection.mean_within(covered, quad / _GRID) < _SAME]
