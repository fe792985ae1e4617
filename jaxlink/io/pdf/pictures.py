"""Text that a page shows only as a picture or as outlines, told from logos and photographs without OCR."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, UInt8

from jaxlink.document.boxes import grown, middles, overlapped, overlaps, sides
from jaxlink.document.geometry import Boxes
from jaxlink.io.pdf.objects import Objects, Paths
from jaxlink.io.pdf.page import Page, View, without

_SCALE = 2
"""Pixels a point at which pictures are looked at."""
_STRIP = 40
"""Points of width in which a line of text is looked for: a word or so, and short enough that skew does not matter."""
_EDGE = 48
"""The step in grey, of 255, between ink and its background."""
_HEIGHTS = (3, 22)
"""The least and the most points that the letters of a line are high."""
_SMALL = 12
"""Letters below this height are running text rather than a name in a logo."""
# Where the page's head ends and its foot begins, as shares of its height.
_BODY = (0.28, 0.85)
"""Logos lie outside this."""
_LETTERHEAD = (0.17, 0.87)
"""A letterhead's lettering lies outside this."""
_MARGINS = (0.1, 0.9)
"""A bare name outside this is a logo."""
_BODY_TYPE = 10.5
"""Points of height below which letters in a margin are no larger than those of body text."""
_TINT = 10
"""The mean difference between red, green and blue, of 255, from which lettering is coloured."""
_LARGE = 0.3
"""The share of the page from which pictures may be a scan."""
_BANNER_WIDTH = 0.75
"""The share of the page's width from which a picture may be a letterhead."""
_COLUMN_GAP = (2, 240)
"""From a key to its value there are at least so many letter heights, and at most so many points."""
_FEW_WORDS = 30
"""With fewer words of its own, a page with a large picture may be a scan with a typed stamp."""
_MANY_STROKES = 2000
"""About as many as two signatures have."""
_LEAST_TRANSCRIPT = 20
"""Fewer hidden characters than this are a title or a filing mark, and do not show that a picture has been read."""


class Unread(NamedTuple):
    boxes: Float[np.ndarray, "regions 4"]
    needed: bool
    """Whether the page is incomplete without them. A letterhead or a photograph only adds to it."""


def outlines(paths: Paths) -> Boxes:
    """The paths that could be letters, words or whole pages of them."""
    short = sides(paths.boxes).min(axis=1)
    lettering = paths.filled & (short > 1) & (paths.segments > np.where(short < 2 * _HEIGHTS[1], 6, 60))
    return paths.boxes[lettering] if paths.segments[lettering].sum() > 60 else paths.boxes[:0]


def find_unread(
    page: Page,
    objects: Objects,
    stamps: Float[np.ndarray, "stamps 4"],
    words: Float[np.ndarray, "words 4"],
    transcript: Boxes,
) -> Unread:
    """The pictures and outlines to read by OCR. Those with a `transcript`, or OCR layer, have been read."""
    art = np.vstack([objects.images, outlines(objects.paths), stamps])
    art = art[(art[:, :2] < page.size).all(axis=1) & (art[:, 2:] > 0).all(axis=1)]
    if len(transcript) >= _LEAST_TRANSCRIPT:
        art = art[~overlapped(art, grown(transcript, 3), 0)]
    if not len(art):
        return Unread(art, False)
    with without(objects.texts.handles):
        view = page.view(grown(art, 3), _SCALE, bool(len(stamps)))
    lines = _find_lines(view, grown(art, 3))
    lines = lines[~overlapped(lines, words, 0.5)]
    large = bool(sides(art).prod(axis=1).sum() > _LARGE * np.prod(page.size))
    needed = _is_content(page, view, lines, art) or (large and len(words) < _FEW_WORDS and _is_busy(page, view, art))
    return Unread(art if needed or (large and len(lines)) else art[:0], needed)


def _is_busy(page: Page, view: View, art: Boxes) -> bool:
    """Whether the body of the page has marks, such as handwriting, which only OCR can judge."""
    body = np.array([(0, _BODY[0] * page.size[1], page.size[0], _BODY[1] * page.size[1])])
    return bool(_strokes(view.pixels[..., 1], _mask(view, art) & _mask(view, body)).sum() > _MANY_STROKES)


def _is_content(page: Page, view: View, lines: Boxes, art: Float[np.ndarray, "pictures 4"]) -> bool:
    """Whether some pieces of lines are more than the lettering of a logo or a letterhead."""
    small = sides(lines).min(axis=1) < _SMALL
    in_body = _between(page, lines, _BODY)
    if in_body.sum() >= 2 or (in_body & small).any():
        return True
    widths, heights = (sides(art) / page.size).T
    banners, backgrounds = widths > _BANNER_WIDTH, (widths > _BANNER_WIDTH) & (heights > 0.5)
    outer = ~_between(page, lines, _LETTERHEAD)
    off_banners, off_backgrounds = (~(outer & overlapped(lines, art[kind])) for kind in (banners, backgrounds))
    if _is_block(lines[small & off_banners]) or _has_columns(view, lines[off_banners]):
        return True
    plain = _without_wordmarks(page, view, lines[small & off_backgrounds])
    return _is_bare(view, plain, art[overlapped(art, plain, 0)])


def _without_wordmarks(page: Page, view: View, lines: Boxes) -> Float[np.ndarray, "kept 4"]:
    """In the margins, lettering that is coloured, tall or only a word long is taken for a brand's name."""
    tints = np.array([np.ptp(_channels(view.pixels[window]), axis=0).mean() for window in view.windows(lines)])
    heights = sides(lines).min(axis=1)
    plain = (tints < _TINT) & (heights < _BODY_TYPE)
    return lines[_between(page, lines, _MARGINS) | (plain & (plain.sum() > 1))]


def _is_block(lines: Boxes) -> bool:
    """Whether there are three lines within 50 points of each other, and three pieces to a line."""
    stacked = np.bincount(overlaps(lines, lines + (0, -50, 0, 50))[0], minlength=1).max()
    return bool(stacked >= 3 and len(lines) >= 9)


def _has_columns(view: View, lines: Boxes) -> bool:
    """Whether a line has a wide blank in it, as between a key and its value. A logo's words stand together."""
    left, right = (lines[side] for side in overlaps(lines, lines + (-_COLUMN_GAP[1], 0, 0, 0), 0.7))
    heights = sides(left)[:, 1]
    alike = (left[:, 0] < right[:, 0]) & (np.abs(heights - sides(right)[:, 1]) < 0.35 * heights)
    spans = np.hstack([left[:, :2], right[:, 2:3], left[:, 3:]])[alike]
    for window in view.windows(spans):
        grey = view.pixels[window][..., 1]
        inked = np.flatnonzero(np.ptp(grey, axis=0) > _EDGE)
        if np.diff(inked).max(initial=0) > _COLUMN_GAP[0] * len(grey):
            return True
    return False


def _between(page: Page, boxes: Boxes, shares: tuple[float, float]) -> Bool[np.ndarray, "boxes"]:
    heights = middles(boxes)[:, 1] / page.size[1]
    return (shares[0] < heights) & (heights < shares[1])


def _is_bare(view: View, lines: Boxes, art: Float[np.ndarray, "pictures 4"]) -> bool:
    """Whether nearly all the ink of some pictures is on their lines of text, with no emblem beside them."""
    if not len(art):
        return False
    grey, inside = _channels(view.pixels).min(axis=0), _mask(view, art)
    ink = inside & (np.abs(grey - np.median(grey[inside])) > _EDGE)
    return bool((ink & _mask(view, lines + (-3 * _STRIP, -4, 3 * _STRIP, 4))).sum() > 0.75 * ink.sum())


def _channels(pixels: UInt8[np.ndarray, "rows columns 3"]) -> UInt8[np.ndarray, "3 rows columns"]:
    """NumPy reduces along a short last axis many times more slowly than along a first."""
    return np.ascontiguousarray(pixels.transpose(2, 0, 1))


def _mask(view: View, boxes: Boxes) -> Bool[np.ndarray, "rows columns"]:
    inside = np.zeros(view.pixels.shape[:2], bool)
    for window in view.windows(boxes):
        inside[window] = True
    return inside


def _find_lines(view: View, areas: Float[np.ndarray, "areas 4"]) -> Boxes:
    """Pieces of lines of text within some areas, be they level or on their side."""
    grey, inside, reach = view.pixels[..., 1], _mask(view, areas), round(_STRIP * view.scale)
    level, sideways = _level_lines(grey, inside, reach, view.scale), _level_lines(grey.T, inside.T, reach, view.scale)
    found = sideways[:, [1, 0, 3, 2]] if len(sideways) > 2 * len(level) + 5 else level
    # Too few letters of large type fit in one strip.
    wide = _level_lines(grey, inside, 2 * reach, view.scale)
    wide = wide[(sides(wide)[:, 1] > _BODY_TYPE * view.scale) & ~overlapped(wide, found)]
    return view.to_points(np.vstack([found, wide]))


def _strokes(
    grey: UInt8[np.ndarray, "rows columns"], inside: Bool[np.ndarray, "rows columns"]
) -> Bool[np.ndarray, "rows inner"]:
    """Where a row turns dark."""
    falls = (grey[:, :-2].astype(np.int16) - grey[:, 2:] > _EDGE) & inside[:, 1:-1]
    return falls[:, 1:] & ~falls[:, :-1]


def _level_lines(
    grey: UInt8[np.ndarray, "rows columns"], inside: Bool[np.ndarray, "rows columns"], strip: int, scale: float
) -> Boxes:
    """Within a strip, a line of text is a few rows that cross many strokes, between rows that cross next to none."""
    strokes = _strokes(grey, inside)
    if not strokes.any():
        return np.zeros((0, 4))
    lefts = np.arange(0, strokes.shape[1], strip)
    counts = np.pad(np.add.reduceat(strokes, lefts, axis=1, dtype=np.int16), ((1, 1), (0, 0))).T
    strips, edges = np.nonzero(np.diff(counts >= 3, axis=1))
    boxes = []
    for index, top, bottom in zip(strips[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True):
        left = index * strip
        if _HEIGHTS[0] * scale <= bottom - top <= _HEIGHTS[1] * scale and _is_lettering(
            grey[max(top - 2, 0) : bottom + 2, left : left + strip], strokes[top:bottom, left : left + strip]
        ):
            boxes.append((left, top, left + strip, bottom))
    return np.array(boxes, float).reshape(-1, 4)


def _is_lettering(grey: UInt8[np.ndarray, "around columns"], strokes: Bool[np.ndarray, "rows inner"]) -> bool:
    """Letters stand close, end at a baseline and differ from row to row, unlike foliage, a signature or bars."""
    crossed = strokes.sum(axis=1)
    columns = np.flatnonzero(strokes.any(axis=0))
    pitch = (columns[-1] - columns[0]) / crossed.mean()
    if crossed.mean() < 4 or pitch >= 0.9 * len(strokes) or len(columns) <= 1.7 * crossed.mean():
        return False
    ink = (np.abs(grey.astype(np.int16) - np.median(grey[[0, -1]])) > 20).mean(axis=1)
    within, (cleaner, other) = ink[1:-1].mean(), np.sort(ink[[0, -1]])
    lined = cleaner < 0.25 * within and (other < 0.6 * within or other > 0.9)
    return bool(lined and within < 0.7)
