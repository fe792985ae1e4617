"""From pieces of ink to a page's ruling lines, whatever their source.

Everything here lies on the upright page. A segment runs rightwards or downwards, and `unit` is the height of the text.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxlink.document import geometry
from jaxlink.document.boxes import grown, middles, overlapped, overlaps, sides
from jaxlink.document.form import Box, Entity, Form, Graphics, Word
from jaxlink.document.geometry import Boxes
from jaxlink.document.ticks import TICKED, UNTICKED

Segments = Float[np.ndarray, "segments 4"]

MOST = 2000
"""How many lines, and how many shades, a page keeps. A map has more, and keeps its largest."""
SWAP = [1, 0, 3, 2]
"""Exchanges x and y, so that what is written for level lines serves for upright ones."""

_SAME = 1.5
"""Points within which a line in a PDF's picture is one that the page draws."""

# In text heights.
_GAP = 0.3
_OFFSET = 0.16
_SHORTEST = 0.7
_BLANK = 1.4
"""The shortest line to write on."""
_LONG = 2.8
"""Longer than the side of a tick box."""
_COMB_CELL = 2.2


def is_level(lines: Segments) -> Bool[np.ndarray, "segments"]:
    return np.greater_equal(*np.abs(sides(lines)).T)


def hulls(lines: Segments) -> Float[np.ndarray, "segments 4"]:
    return np.hstack([np.minimum(lines[:, :2], lines[:, 2:]), np.maximum(lines[:, :2], lines[:, 2:])])


def outlines(boxes: Boxes) -> Float[np.ndarray, "sides 4"]:
    """The four sides of each box."""
    return boxes[:, [[0, 1, 2, 1], [0, 3, 2, 3], [0, 1, 0, 3], [2, 1, 2, 3]]].reshape(-1, 4)


def merge(pieces: Float[np.ndarray, "pieces 4"], unit: float) -> Segments:
    """The lines along the middles of thin boxes. Dashes, doubled lines and the sides of neighbouring cells are one."""
    if not len(pieces):
        return pieces
    across, down = sides(pieces).T
    # A dot may belong to a line of either direction.
    level, upright = pieces[2 * across >= down], pieces[2 * down >= across]
    lines = np.vstack([_merge_level(level, unit), _merge_level(upright[:, SWAP], unit)[:, SWAP]])
    return lines[sides(lines).max(axis=1) >= _SHORTEST * unit]


def _merge_level(pieces: Float[np.ndarray, "pieces 4"], unit: float) -> Segments:
    if not len(pieces):
        return pieces
    heights = (pieces[:, 1] + pieces[:, 3]) / 2
    # Lines far apart can chain the heights of two others together, so the runs of the first pass are parted again.
    runs = np.zeros(len(pieces), int)
    for _ in range(2):
        rows = _group(runs, np.stack([heights, heights], axis=1), _OFFSET * unit)
        runs = _group(rows, pieces[:, ::2], _GAP * unit)
    order = np.argsort(runs, kind="stable")
    starts = np.searchsorted(runs[order], np.arange(runs.max() + 1))
    weights = sides(pieces)[:, 0] + 1e-6
    middles = np.bincount(runs, weights * heights) / np.bincount(runs, weights)
    lefts, rights = np.minimum.reduceat(pieces[order, 0], starts), np.maximum.reduceat(pieces[order, 2], starts)
    return np.stack([lefts, middles, rights, middles], axis=1)


def _group(
    groups: Int[np.ndarray, "pieces"], spans: Float[np.ndarray, "pieces 2"], gap: float
) -> Int[np.ndarray, "pieces"]:
    """Part each group where more than `gap` lies between its spans, and number the parts."""
    starts, ends = spans.T
    shifts = groups * (ends.max() - starts.min() + 2 * gap)
    order = np.argsort(starts + shifts, kind="stable")
    reached = np.maximum.accumulate((ends + shifts)[order])
    parts = np.empty_like(groups)
    parts[order] = np.cumsum(np.r_[False, (starts + shifts)[order][1:] > reached[:-1] + gap])
    return parts


def ruling(lines: Float[np.ndarray, "lines 4"], unit: float) -> Segments:
    """Without the sides of tick boxes, the dividers of combs and stray strokes."""
    lines = lines[largest(np.abs(sides(lines)).max(axis=1))]
    level, lengths = is_level(lines), np.abs(sides(lines)).max(axis=1)
    reach, long = grown(hulls(lines), _GAP * unit / 2), lengths >= _LONG * unit
    kept = long.copy()
    for along in (level, ~level):
        kept[along & ~long] = overlapped(reach[along & ~long], reach[~along & long], 0)
    blanks = level & ~kept & (lengths >= _BLANK * unit)
    kept[blanks] = ~overlapped(reach[blanks], reach[~level], 0)
    posts = kept & ~level & ~long
    kept[posts] = ~_divide_combs(lines[posts], unit)
    return lines[kept]


def _divide_combs(posts: Segments, unit: float) -> Bool[np.ndarray, "segments"]:
    """The short upright lines that stand between two others, each a character's width away."""
    feet = posts[:, [2, 3, 2, 3]]
    near, far, slack = _GAP * unit, _COMB_CELL * unit, _GAP * unit
    before, after = (
        overlapped(feet + (left, -slack, right, slack), grown(feet, 0.01 * unit), 0)
        for left, right in ((-far, -near), (near, far))
    )
    return before & after


def without_ticks(graphics: Graphics, form: Form) -> Graphics:
    """Without the sides of the form's tick boxes, which may stand against a line or on top of each other."""
    texts: tuple[Entity | Word, ...] = (*form.entities, *form.words)
    boxes = geometry.as_array(text.box for text in texts if text.text in (TICKED, UNTICKED))
    if not len(boxes):
        return graphics
    slack = _GAP * geometry.unit(boxes)
    lines, boxes = grown(hulls(geometry.as_array(graphics.lines)), slack / 10), grown(boxes, slack)
    line, box = overlaps(lines, boxes)
    shared = np.minimum(lines[line, 2:], boxes[box, 2:]) - np.maximum(lines[line, :2], boxes[box, :2])
    free = np.bincount(line, shared.max(axis=1), len(lines)) < 0.9 * sides(lines).max(axis=1)
    return replace(graphics, lines=tuple(compress(graphics.lines, free)))


def largest(sizes: Float[np.ndarray, "all"], most: int = MOST) -> Int[np.ndarray, "kept"]:
    """The indices of the `most` largest, in their order."""
    return np.sort(np.argsort(-sizes, kind="stable")[:most])


def moved(graphics: Graphics, move: Callable[[Boxes], Boxes]) -> Graphics:
    """In other coordinates."""
    return as_graphics(move(geometry.as_array(graphics.lines)), move(geometry.as_array(graphics.shades)), 0)


def combined(first: Graphics, second: Graphics) -> Graphics:
    """With those lines and shades of the second whose middles lie on none of the first."""

    def union(known: tuple[Box, ...], found: tuple[Box, ...]) -> tuple[Box, ...]:
        points = grown(np.tile(middles(geometry.as_array(found)), 2), _SAME)
        return known + tuple(compress(found, ~overlapped(points, grown(hulls(geometry.as_array(known)), _SAME))))

    return Graphics(union(first.lines, second.lines), union(first.shades, second.shades))


def as_graphics(lines: Segments, shades: Boxes, angle: float) -> Graphics:
    """Lines and shades on the page as it lies, turned clockwise by `angle`."""
    ends = geometry.turn(lines.reshape(-1, 2), angle).reshape(-1, 4)
    backwards = (sides(ends).sum(axis=1) < 0)[:, None]
    found = (np.where(backwards, ends[:, [2, 3, 0, 1]], ends), geometry.turned(shades, angle))
    return Graphics(*(tuple(map(tuple, (rows.round(2) + 0.0).tolist())) for rows in found))
