"""Finding lines of text, by Differentiable Binarization (Liao et al., 2020) with RapidOCR's thresholds."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Float, Int, Num, UInt8
from onnxruntime import InferenceSession

from jaxlink.io.ocr.lines import Pixels, Quad, is_tall, sides
from jaxlink.io.ocr.networks import as_input

_CORE, _LINE = 0.3, 0.5
"""The least probability of a pixel at a line's core, and the least mean over a core."""
_GROWTH = 1.6
_STRIDE = 32
_AT_ONCE, _CONTEXT = 2_000_000, 2 * _STRIDE
"""The detector takes 270 bytes a pixel, so it sees a larger picture in bands, each with some rows of its neighbours."""


class Detected(NamedTuple):
    lines: list[Quad]
    """Row by row."""
    vague: list[Quad]
    """Where the detector saw something, but too faintly for a line."""


def find(detector: InferenceSession, page: Pixels, scale: float) -> Detected:
    """What shows when the page is scaled."""
    size = np.array(page.shape[1::-1])
    seen = np.maximum(np.rint(size * scale / _STRIDE), 1).astype(int) * _STRIDE
    scaled = cv2.resize(page, seen.tolist(), interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR)
    quads, vague = list[Quad](), list[Quad]()
    for quad, chance in _quads(_chances(detector, scaled)):
        (quads if chance >= _LINE else vague).append(np.rint(quad * size / seen).clip(0, size - 1))
    return Detected([quads[n] for n in row_by_row(quads) if min(sides(quads[n])) >= 4], vague)


def _chances(detector: InferenceSession, page: Pixels) -> Float[np.ndarray, "height width"]:
    axis = int(page.shape[1] > page.shape[0])
    length, count = page.shape[axis], math.ceil(page[..., 0].size / _AT_ONCE)
    step, bands = _STRIDE * math.ceil(length / count / _STRIDE), []
    for start in range(0, length, step):
        before = min(start, _CONTEXT)
        band = page.take(range(start - before, min(start + step + _CONTEXT, length)), axis)
        bands.append(np.split(detector.run(None, as_input(band))[0][0, 0], [before, before + step], axis)[1])
    return np.concatenate(bands, axis)


def _quads(chances: Float[np.ndarray, "height width"]) -> Iterator[tuple[Quad, float]]:
    """Each with the mean chance of its core."""
    cores = cv2.dilate((chances > _CORE).view(np.uint8), np.ones((2, 2), np.uint8))
    for contour in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (width, height), angle = core = cv2.minAreaRect(contour)
        if min(width, height) >= 3:
            margins = _GROWTH * width * height / (width + height)  # Equation 10, on both sides.
            grown = _clockwise(cv2.boxPoints((centre, (width + margins, height + margins), angle)))
            yield grown, mean_within(chances, cv2.boxPoints(core))


def mean_within(values: Num[np.ndarray, "height width"], corners: Quad) -> float:
    points = np.rint(corners).clip(0, np.array(values.shape[::-1]) - 1).astype(np.int32)
    left, top, width, height = cv2.boundingRect(points)
    inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [points - (left, top)], (1,))
    return cv2.mean(values[top : top + height, left : left + width], inside)[0]


def _clockwise(corners: Quad) -> Quad:
    """OpenCV's corners run clockwise from any one. The top side is the one that points most to the right."""
    steps = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -np.argmax(steps[:, 0] / np.hypot(*steps.T)), axis=0).astype(float)


def row_by_row(quads: list[Quad]) -> Int[np.ndarray, "lines"]:
    lefts, tops = np.array([quad[0] for quad in quads]).reshape(-1, 2).T
    down = np.argsort(tops)
    return down[np.lexsort((lefts[down], np.cumsum(np.diff(tops[down], prepend=0) >= 10)))]


def crop(page: Pixels, quad: Quad) -> UInt8[np.ndarray, "_ _ 3"]:
    """A line's pixels, level. A tall line is turned anticlockwise."""
    width, height = map(int, sides(quad))
    steps = np.column_stack([(quad[1] - quad[0]) / width, (quad[3] - quad[0]) / height, quad[0]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    level = cv2.warpAffine(page, steps, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.rot90(level) if is_tall(quad) else level
