"""Where the letters lie in the picture of a line. The networks know that only roughly."""

from typing import NamedTuple

import cv2
import numpy as np
from jaxtyping import Bool, Int, UInt8

from jaxlink.io.ocr.lines import Pixels

_MIDDLE = (0.35, 0.65)
"""Every letter of a line reaches into this part of its picture, and none of the next line does."""
_LEAST_HEIGHT = 0.35
"""Where the letters seem to take less of the picture's height, they are dashes, or faint and in pieces."""


class Ink(NamedTuple):
    top: int
    bottom: int
    columns: Bool[np.ndarray, "width"]
    """Whether each has ink between the top and the bottom."""

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def rows(self, margin: float) -> tuple[int, int]:
        """The top and the bottom, each moved out by a share of the height."""
        return max(0, self.top - round(margin * self.height)), self.bottom + round(margin * self.height)

    def gaps(self) -> Int[np.ndarray, "gaps 2"]:
        """The start and the end of each run of blank columns."""
        return np.flatnonzero(np.diff(self.columns, prepend=True, append=True)).reshape(-1, 2)

    def within(self, left: float, right: float) -> tuple[float, float]:
        """A range of columns without its blank ends."""
        start = max(0, int(left))
        inked = start + np.flatnonzero(self.columns[start : int(right) + 1])
        return (inked[0], inked[-1] + 1) if len(inked) else (start, max(start, min(right, len(self.columns))))


def find(crop: Pixels) -> Ink:
    marks = _without_rules(strokes(crop))
    _, _, stats, _ = cv2.connectedComponentsWithStats(marks)
    tops, height = stats[1:, cv2.CC_STAT_TOP], len(crop)
    bottoms = tops + stats[1:, cv2.CC_STAT_HEIGHT]
    own = (tops < _MIDDLE[1] * height) & (bottoms > _MIDDLE[0] * height)
    # Accents stand apart. The next line's letters are cut by the picture's edge, and dust is smaller.
    own |= (tops > 0) & (bottoms < height) & (stats[1:, cv2.CC_STAT_AREA] > 2 + (height / 12) ** 2)
    top, bottom = int(tops[own].min(initial=height)), int(bottoms[own].max(initial=0))
    if bottom - top < _LEAST_HEIGHT * height:
        top, bottom = 0, height
    return Ink(top, bottom, marks[top:bottom].max(axis=0) > 0)


def strokes(crop: Pixels) -> UInt8[np.ndarray, "height width"]:
    """1 for the strokes, be they dark on light or light on dark, and however the paper's shade varies."""
    grey, brush = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), np.ones((len(crop) // 2 | 1,) * 2, np.uint8)
    light, dark = (cv2.morphologyEx(grey, kind, brush) for kind in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN))
    # Most pixels are paper.
    if 2 * grey.mean() < light.mean() + dark.mean():
        grey, light = 255 - grey, 255 - dark
    return cv2.threshold(cv2.divide(grey, light, scale=255), 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]


def _without_rules(marks: UInt8[np.ndarray, "height width"]) -> UInt8[np.ndarray, "height width"]:
    """Without the lines to write on, and the sides of cells, which run through the whole picture."""
    level = cv2.morphologyEx(marks, cv2.MORPH_OPEN, np.ones((1, len(marks) | 1), np.uint8))
    return (marks - level) * ~marks.all(axis=0)
