"""Many boxes at once: their places under a matrix, and which of them overlap."""

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxlink.document.geometry import Boxes

_BAND = 128


def middles(boxes: Boxes) -> Float[np.ndarray, "boxes 2"]:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def sides(boxes: Boxes) -> Float[np.ndarray, "boxes 2"]:
    return boxes[:, 2:] - boxes[:, :2]


def grown(boxes: Boxes, margin: float) -> Boxes:
    return boxes + (-margin, -margin, margin, margin)


def dots(boxes: Boxes) -> Boxes:
    """A tiny box at the middle of each, by which to ask what it lies in."""
    return grown(np.tile(middles(boxes), 2), 0.01)


def distances(boxes: Boxes) -> Float[np.ndarray, "steps"]:
    """How far each box lies from the next. It is negative where they overlap."""
    before, after = boxes[:-1].T, boxes[1:].T
    return np.maximum(*np.maximum(before[:2] - after[2:], after[:2] - before[2:]))


def transformed(boxes: Boxes, matrix: Float[np.ndarray, "... 3 3"]) -> Boxes:
    """The hulls of boxes under one matrix, or under one each. A box's corners may come in any order."""
    x, y, shift = np.moveaxis(matrix[..., :2].reshape(-1, 3, 2), 0, -1)
    xs, ys = (boxes[:, 0] * x, boxes[:, 2] * x), (boxes[:, 1] * y, boxes[:, 3] * y)
    return np.vstack([extreme(*xs) + extreme(*ys) + shift for extreme in (np.minimum, np.maximum)]).T


def overlaps(
    boxes: Boxes, others: Float[np.ndarray, "others 4"], depth: float = 0.4
) -> tuple[Int[np.ndarray, "pairs"], Int[np.ndarray, "pairs"]]:
    """The pairs in which another box reaches into a box, both ways, by over `depth` of that box's short side.

    It works through the page in bands, so that the cost does not grow with the product of the two counts.
    """
    if not len(boxes) or not len(others):
        return np.zeros(0, int), np.zeros(0, int)
    pairs, order = [], np.argsort(boxes[:, 1])
    for start in range(0, len(order), _BAND):
        rows = order[start : start + _BAND]
        band = boxes[rows]
        near = np.flatnonzero((others[:, 1] < band[:, 3].max()) & (others[:, 3] > band[0, 1]))
        a, b, least = band.T[:, :, None], others[near].T, depth * sides(band).min(axis=1, keepdims=True)
        across, down = (np.minimum(a[n + 2], b[n + 2]) - np.maximum(a[n], b[n]) > least for n in (0, 1))
        first, second = np.nonzero(across & down)
        pairs.append(np.stack([rows[first], near[second]]))
    first, second = np.hstack(pairs)
    return first, second


def overlapped(boxes: Boxes, others: Float[np.ndarray, "others 4"], depth: float = 0.4) -> Bool[np.ndarray, "boxes"]:
    return np.bincount(overlaps(boxes, others, depth)[0], minlength=len(boxes)) > 0
