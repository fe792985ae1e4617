"""What lies beside, above and between the things on an upright page."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float

from jaxlink.document import geometry
from jaxlink.document.form import Box, Graphics
from jaxlink.document.geometry import Boxes


def width(box: Box) -> float:
    return box[2] - box[0]


def height(box: Box) -> float:
    return box[3] - box[1]


def centre(box: Box) -> float:
    """Half way across."""
    return (box[0] + box[2]) / 2


def level(box: Box) -> float:
    """Half way down."""
    return (box[1] + box[3]) / 2


def holds_middle(box: Box, other: Box) -> bool:
    return box[0] <= centre(other) <= box[2] and box[1] <= level(other) <= box[3]


def levels(boxes: Boxes) -> Float[np.ndarray, "boxes"]:
    return (boxes[:, 1] + boxes[:, 3]) / 2


def touching(boxes: Boxes, area: Box) -> Bool[np.ndarray, "boxes"]:
    left, top, right, bottom = area
    return (boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] < bottom) & (boxes[:, 3] > top)


def nearest(distances: Float[np.ndarray, "boxes"], among: Bool[np.ndarray, "boxes"]) -> int | None:
    return int(np.where(among, distances, np.inf).argmin()) if among.any() else None


class Space:
    """A page's fields and ruling lines, as the obstacles that keep texts apart."""

    def __init__(self, blanks: Sequence[Box], ticks: Sequence[Box], graphics: Graphics | None) -> None:
        self.blanks, self.ticks = geometry.as_array(blanks), geometry.as_array(ticks)
        self.fields = np.vstack([self.blanks, self.ticks])
        ends = geometry.as_array(graphics.lines if graphics else ())
        lines = np.hstack([np.minimum(ends[:, :2], ends[:, 2:]), np.maximum(ends[:, :2], ends[:, 2:])])
        flat = lines[:, 2] - lines[:, 0] > lines[:, 3] - lines[:, 1]
        self._flat, self._upright = lines[flat], lines[~flat]
        self.shades = geometry.as_array(graphics.shades if graphics else ())

    def ruled_across(self, left: float, top: float, right: float, bottom: float) -> bool:
        """Whether a line runs all the way from left to right, somewhere between top and bottom."""
        x0, y, x1, _ = self._flat.T
        return bool(((x0 <= left) & (x1 >= right) & (y > top) & (y < bottom)).any())

    def ruled_under(self, box: Box) -> bool:
        return self.ruled_across(centre(box), box[3] - 4, centre(box), box[3] + 4)

    def rules_within(self, box: Box) -> list[float]:
        """The levels of the lines to write on that run through a field."""
        x0, y, x1, _ = self._flat.T
        spanning = (x0 < box[0] + 0.2 * width(box)) & (x1 > box[2] - 0.2 * width(box))
        return sorted(y[spanning & (y > box[1] + 7) & (y < box[3] - 7)].tolist())

    def ruled_down(self, left: float, right: float, y: float) -> bool:
        """Whether a line crosses the way from left to right at a level."""
        x, y0, _, y1 = self._upright.T
        return bool(((x > left) & (x < right) & (y0 < y) & (y1 > y)).any())

    def field_within(self, left: float, top: float, right: float, bottom: float) -> bool:
        """Whether a field has its middle between left and right, and reaches between top and bottom."""
        x0, y0, x1, y1 = self.fields.T
        return bool(((x0 + x1 > 2 * left) & (x0 + x1 < 2 * right) & (y0 <= bottom) & (y1 >= top)).any())

    def tick_before(self, box: Box) -> int | None:
        """The tick box that a line of text directly follows."""
        gaps, size = box[0] - self.ticks[:, 2], height(box)
        return nearest(
            gaps, (gaps > -0.6 * size) & (gaps < 2 * size) & (abs(levels(self.ticks) - level(box)) < 0.6 * size)
        )

    def tick_under(self, box: Box) -> int | None:
        """The tick box that a word is centred over."""
        gaps, across = self.ticks[:, 1] - box[3], abs(self.ticks[:, [0, 2]].mean(axis=1) - centre(box))
        return nearest(gaps, (gaps > -2) & (gaps < 0.8 * height(box)) & (across < 0.4 * height(box)))

    def blank_after(self, box: Box) -> int | None:
        """The first text field to the right of a line of text."""
        gaps, y = self.blanks[:, 0] - box[2], level(box)
        return nearest(gaps, (gaps > -height(box)) & (self.blanks[:, 1] < y) & (self.blanks[:, 3] > y))
