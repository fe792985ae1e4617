"""Combs: rows of cells that hold one character each, and together one value. All boxes here are upright."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Bool, Float

from jaxlink.document.boxes import overlaps, sides
from jaxlink.document.form import Word
from jaxlink.document.geometry import Boxes
from jaxlink.io.graphics import readings
from jaxlink.io.graphics.readings import Reading

SPACE = 0.55
"""The gap, in cells, that parts two words."""
_WIDEST_GAP = 1.8
_LINES = "|[]_丨口□"
"""What OCR reads for empty cells."""
_UNLIKE = 1.35
"""The ratio of two cells' widths from which they belong to no one comb."""


def find_rows(cells: Boxes) -> list[list[int]]:
    """The runs of like cells, from left to right. A run goes on past one cell that is left out."""
    widths, heights = sides(cells).T
    ahead = np.c_[
        cells[:, 2], cells[:, 1] + 0.3 * heights, cells[:, 2] + _WIDEST_GAP * widths, cells[:, 3] - 0.3 * heights
    ]
    first, second = overlaps(ahead, cells, 0)
    steps = (cells[second, 0] - cells[first, 0]) / widths[first]
    fit = (steps > 0.5) & (np.abs(np.log(widths[second] / widths[first])) < np.log(_UNLIKE))
    order = np.flatnonzero(fit)[np.argsort(-steps[fit], kind="stable")]
    following = dict(zip(first[order].tolist(), second[order].tolist(), strict=True))  # The nearest is set last.
    rows, free = [], set(range(len(cells)))
    for start in np.argsort(cells[:, 0], kind="stable").tolist():
        row = []
        while start in free:
            free.remove(start)
            row.append(start)
            start = following.get(start, -1)
        rows.append(row)
    return [row for row in rows if len(row) > 1]


def with_values(words: Sequence[Word], angle: float, combs: Boxes, values: Sequence[Word]) -> list[Word]:
    """A page's words with the values of some combs, in the place of what was first read there."""
    return [*readings.without(words, angle, combs, _read_for), *values]


def _read_for(comb: Float[np.ndarray, "4"], word: Reading) -> Bool[np.ndarray, "characters"]:
    return (word.middles > comb[0]) & (word.middles < comb[2]) | np.isin(list(word.text), list(_LINES))
