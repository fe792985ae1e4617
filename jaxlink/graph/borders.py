"""The ruling lines around each node, and how it is printed: a page's graphics as arrays with a row for each node."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from jaxtyping import Float

from jaxlink.document import geometry
from jaxlink.document.form import Graphics, Word

Borders = Float[Any, "nodes 8"]
"""The left, top, right and bottom of a node's cell, then both ends of the line above it and of the line below it.

Each is measured from the side of the node's box that `SIDES` names, and is infinite where there is no such line.
"""
Style = Float[Any, "nodes 5"]
Nodes = Float[np.ndarray, "nodes 4"]
Lines = Float[np.ndarray, "lines 4"]
Shades = Float[np.ndarray, "shades 4"]

SIDES = np.array([0, 1, 2, 3, 0, 2, 0, 2])
NO_BORDERS = np.where(SIDES < 2, -np.inf, np.inf)
DRAWN, SHADED, WEIGHT, SIZE, DOUBT = range(5)
"""The columns of `Style`. Each is 0 where the source does not tell."""

_NODES_AT_ONCE = 256


def upright(graphics: Graphics, angle: float) -> tuple[Lines, Shades]:
    """The ends of the lines, and the shades, on the upright page."""
    lines = geometry.turn(geometry.as_array(graphics.lines).reshape(-1, 2, 2), -angle).reshape(-1, 4)
    return lines, geometry.upright(geometry.as_array(graphics.shades), angle)


def find(boxes: Nodes, lines: Lines) -> Borders:
    """The nearest line on each side of each box. Lengths are in text heights."""
    level = np.abs(lines[:, 2] - lines[:, 0]) > np.abs(lines[:, 3] - lines[:, 1])
    above, below = _nearest_level_lines(boxes, lines[level])
    left, right = _nearest_level_lines(boxes[:, [1, 0, 3, 2]], lines[~level][:, [1, 0, 3, 2]])
    return np.column_stack([left[0], above[0], right[0], below[0], *above[1:], *below[1:]]) - boxes[:, SIDES]


def _nearest_level_lines(boxes: Nodes, lines: Lines) -> Float[np.ndarray, "2 3 nodes"]:
    """For the line above each box, and for the one below: its height at the box, and its left and right ends."""
    found = np.empty((2, 3, len(boxes)))
    found[:] = np.array([[-1, -1, 1], [1, -1, 1]])[..., None] * np.inf
    x0, y0, x1, y1 = lines.T
    starts, ends, slopes = np.minimum(x0, x1), np.maximum(x0, x1), (y1 - y0) / np.where(x0 == x1, 1, x1 - x0)
    for first in range(0, len(boxes) if len(lines) else 0, _NODES_AT_ONCE):
        left, top, right, bottom = boxes[first : first + _NODES_AT_ONCE].T[..., None]
        beside = 2 * (np.minimum(right, ends) - np.maximum(left, starts)) > np.minimum(right - left, ends - starts)
        heights = y0 + slopes * ((left + right) / 2 - x0)
        # Handwriting overlaps its line, so a line counts from the middle of the first or the last line of text.
        inset = np.minimum(bottom - top, 1) / 2
        for side, away in enumerate((top + inset - heights, heights - bottom + inset)):
            away = np.where(beside & (away > 0), away, np.inf)
            nearest = away.argmin(axis=1)
            rows = np.flatnonzero(away[np.arange(len(away)), nearest] < np.inf)
            found[side][:, first + rows] = heights[rows, nearest[rows]], starts[nearest[rows]], ends[nearest[rows]]
    return found


def shaded(boxes: Nodes, shades: Shades) -> Float[np.ndarray, "nodes"]:
    """1 for each box whose centre lies on a shade, which is given by two opposite corners."""
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2).T[..., None]
    found = np.zeros(len(boxes))
    for first in range(0, len(shades), _NODES_AT_ONCE):
        x0, y0, x1, y1 = shades[first : first + _NODES_AT_ONCE].T
        found[(((x0 < x) != (x1 < x)) & ((y0 < y) != (y1 < y))).any(axis=1)] = 1
    return found


def typeface(words: Sequence[Sequence[Word]]) -> Float[np.ndarray, "nodes 3"]:
    """Each node's weight from -1 to 1, the logarithm of its size against the page's usual one, and OCR's doubt."""
    known = [(word.bold, word.size or None, word.confidence) for own in words for word in own]
    bold, size, confidence = np.array(known, float).reshape(-1, 3).T  # None becomes NaN.
    sizes = np.sort(size[size > 0])
    values = np.nan_to_num(
        [2 * bold - 1, np.log(size / sizes[len(sizes) // 2]) if len(sizes) else size, 1 - confidence]
    )
    counts = np.array([len(own) for own in words], int)
    owners = np.repeat(np.arange(len(words)), counts)
    means = [np.bincount(owners, column, len(words)) / np.maximum(counts, 1) for column in values]
    return np.column_stack(means).clip(-2, 2).round(2)
