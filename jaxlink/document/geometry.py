"""Boxes on a page: hulls, turning, units and reading order."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from jaxtyping import Bool, Float

from jaxlink.document.form import Box

Boxes = Float[np.ndarray, "boxes 4"]
Point = Sequence[float]

_GRID = 256
_FARTHEST = 2.0**16
_LEVEL = 0.5
"""Degrees of skew that are left alone, being within the noise of an OCR engine's boxes."""


def as_array(boxes: Iterable[Box]) -> Boxes:
    return np.array(list(boxes), dtype=np.float64).reshape(-1, 4)


def hull(boxes: Iterable[Box]) -> Box:
    """The smallest box around some boxes."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def polygon_box(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def shared_lengths(box: Float[np.ndarray, "4"], others: Boxes) -> Float[np.ndarray, "boxes 2"]:
    """The lengths that a box shares with others along x and along y; a negative one is the gap between them."""
    return np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])


def shared_area(box: Float[np.ndarray, "4"], others: Boxes) -> Float[np.ndarray, "boxes"]:
    return shared_lengths(box, others).clip(0).prod(axis=1)


def hold(boxes: Boxes, box: Box) -> Bool[np.ndarray, "boxes"]:
    """Which of some boxes have the middle of another within them."""
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return (boxes[:, 0] <= x) & (x <= boxes[:, 2]) & (boxes[:, 1] <= y) & (y <= boxes[:, 3])


def turn(points: Float[np.ndarray, "*points 2"], angle: float) -> Float[np.ndarray, "*points 2"]:
    """Turn points clockwise (as the page is seen) about the origin, by degrees."""
    cos, sin = (round(function(math.radians(angle)), 15) for function in (math.cos, math.sin))
    return points @ np.array([[cos, sin], [-sin, cos]])


def upright(boxes: Boxes, angle: float) -> Boxes:
    """The level rectangles of text whose hulls, on a page turned clockwise by `angle`, are `boxes`."""
    if not angle:
        return boxes
    quarters = round(angle / 90)
    hulls = (boxes[:, 2:] - boxes[:, :2])[:, :: -1 if quarters % 2 else 1]
    # The hull's size says ever less about the rectangle's towards 45 degrees.
    skew = math.radians(min(abs(angle - 90 * quarters), 35))
    cos, sin = math.cos(skew), math.sin(skew)
    sizes = hulls @ np.array([[cos, -sin], [-sin, cos]]) / (cos**2 - sin**2)
    sizes = np.maximum(sizes, 0.1 * hulls.min(axis=1, keepdims=True))
    centres = turn((boxes[:, :2] + boxes[:, 2:]) / 2, -angle)
    return np.hstack([centres - sizes / 2, centres + sizes / 2])


def turned(boxes: Boxes, angle: float) -> Boxes:
    """The hulls of level rectangles once the page is turned clockwise: the inverse of `upright`."""
    corners = turn(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]], angle)
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def text_angle(baselines: Float[np.ndarray, "lines 2"]) -> float:
    """How far a page is turned clockwise, from vectors along its lines: their median direction, by length."""
    lengths = np.hypot(*baselines.reshape(-1, 2).T)
    if not lengths.any():
        return 0.0
    angles = np.degrees(np.arctan2(baselines[:, 1], baselines[:, 0]))
    quarter = 90 * int(np.bincount(np.round(angles / 90).astype(int) % 4, lengths).argmax())
    skews = (angles - quarter + 180) % 360 - 180
    along = np.abs(skews) <= 45
    skew = float(np.quantile(skews[along], 0.5, weights=lengths[along] ** 2, method="inverted_cdf"))
    return quarter + (round(skew, 2) if abs(skew) > _LEVEL else 0.0)


def _median_length(lengths: Iterable[float]) -> float:
    positive = sorted(length for length in lengths if length > 0)
    return positive[len(positive) // 2] if positive else 0.0


def unit(boxes: Boxes) -> float:
    """The page's median text height, or whatever other length it has."""
    height = _median_length((boxes[:, 3] - boxes[:, 1]).tolist())
    spread = () if height or not len(boxes) else np.ptp(boxes, axis=0).tolist()
    return height or _median_length((boxes[:, 2] - boxes[:, 0]).tolist()) or _median_length(spread) or 1.0


def normalise(boxes: Boxes, content: Float[np.ndarray, "content 4"] | None = None) -> Boxes:
    """Boxes in text heights from the content's corner, on a grid, so that no unit or origin changes a bit of them.

    The boxes are themselves the content, unless that is given.
    """
    content = boxes if content is None else content
    if not (len(boxes) and len(content)):
        return boxes
    scaled = (boxes - np.tile(content[:, :2].min(axis=0), 2)) / unit(content)
    # The offset moves the rounding edge away from the simple fractions that pixel coordinates give.
    return np.floor(np.minimum(scaled, _FARTHEST) * _GRID + 0.4987) / _GRID


def lines(boxes: Sequence[Box]) -> list[list[int]]:
    """Indices of upright boxes, as lines from top to bottom, each from left to right.

    It is called for every entity's few words, where NumPy's overhead would be most of the time.
    """
    height = _median_length([box[3] - box[1] for box in boxes]) or unit(as_array(boxes))
    # A block of several lines is placed by its first.
    middles = [top + min(bottom - top, 1.5 * height) / 2 for _, top, _, bottom in boxes]
    lefts = [box[0] for box in boxes]
    found: list[list[int]] = []
    middle = -math.inf
    for index in sorted(range(len(boxes)), key=middles.__getitem__):
        if middles[index] - middle > 0.6 * height:
            found.append([])
            middle = middles[index]
        found[-1].append(index)
        middle += (middles[index] - middle) / len(found[-1])
    return [sorted(line, key=lefts.__getitem__) for line in found]


def reading_order(boxes: Boxes) -> list[int]:
    return [index for line in lines(boxes.tolist()) for index in line]
