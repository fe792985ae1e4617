"""The characters of a scanned comb, set side by side so that OCR reads them as it does any word."""

from itertools import pairwise

import numpy as np
from jaxtyping import Float, UInt8

from jaxlink.document.boxes import sides
from jaxlink.document.geometry import Boxes
from jaxlink.io.graphics.combs import SPACE

Grey = UInt8[np.ndarray, "height width"]

_FAINTEST = 0.08
"""The ink of the palest line."""
_WRITTEN = 0.3
"""The ink of the palest character."""


def has_dividers(picture: Grey, cells: Boxes) -> bool:
    """Whether nearly every cell has a line on both sides, at least at its foot. Spaced handwriting has none."""
    width, height = np.median(sides(cells), axis=0)
    ink = _ink(picture)

    def is_line(x: float, foot: float) -> bool:
        rows = np.arange(foot - 0.3 * height, foot - 0.1 * height).astype(int)
        columns = np.arange(x - 0.15 * width, x + 0.15 * width).astype(int)
        profile = ink.take(rows, 0, mode="clip").take(columns, 1, mode="clip").mean(axis=0)
        return bool(np.ptp(profile) > _FAINTEST)

    return bool(np.mean([is_line(x, cell[3]) for cell in cells for x in cell[::2]]) >= 0.85)


def _ink(picture: np.ndarray) -> np.ndarray:
    """From 0 for the paper, whatever its shade, to 1 for black."""
    return (1 - picture / max(np.quantile(picture[::2, ::2], 0.7), 1)).clip(0)


def close_up(picture: Grey, cells: Boxes) -> list[np.ndarray]:
    """For each word of a comb, a picture of its characters side by side, without the cells' lines."""
    width, height = np.median(sides(cells), axis=0)
    places = [cells[0]]
    for before, after in pairwise(cells):
        if after[0] - before[2] > SPACE * width:  # It may hold a dash, or a character that the network has missed.
            places.append(np.array([before[2], before[1], after[0], before[3]]))
        places.append(after)
    words: list[list[np.ndarray]] = [[]]
    for place in places:
        character = _character(picture, place, round(height), max(round(0.13 * min(width, height)), 2))
        if character is None:
            words.append([])
        else:
            words[-1].append(character)
    return [_set_line(word) for word in words if word]


def _character(picture: Grey, cell: Float[np.ndarray, "4"], height: int, slack: int) -> np.ndarray | None:
    """The inked columns of a cell, on white and with its lines painted out. None for an empty cell."""
    rows = np.arange(-slack, height + slack) + round((cell[1] + cell[3] - height) / 2)
    columns = np.arange(round(cell[0]) - slack, round(cell[2]) + slack)
    ink = _ink(picture.take(rows, 0, mode="clip").take(columns, 1, mode="clip"))
    inner_rows = _within_lines(ink[:, 2 * slack : -2 * slack or None], slack)
    inner_columns = _within_lines(ink[inner_rows].T, slack)
    kept = np.zeros_like(ink)
    kept[inner_rows, inner_columns] = ink[inner_rows, inner_columns]
    kept[:, np.convolve(ink[slack:-slack].min(axis=0) > _WRITTEN, np.ones(3), "same") > 0] = 0  # Any other divider.
    if (kept > _WRITTEN).sum() < 0.004 * height**2:
        return None
    inked = np.flatnonzero((kept > _WRITTEN).any(axis=0))
    return (255 - 255 * kept[:, max(inked[0] - 1, 0) : inked[-1] + 2]).astype(np.uint8)


def _within_lines(ink: Float[np.ndarray, "rows columns"], slack: int) -> slice:
    """The rows between the two lines that lie about `slack` from the top and from the bottom."""

    def past_line(profile: np.ndarray) -> int:
        near = profile[: 2 * slack + 1]
        # The innermost line counts, since that of the next cell may be in the window too.
        return int(np.flatnonzero(near >= 0.6 * near.max())[-1]) + 2 if near.max() > _FAINTEST else slack + 1

    profile = ink.sum(axis=1) / max(ink.shape[1], 1)
    return slice(past_line(profile), len(profile) - past_line(profile[::-1])) if len(profile) else slice(0)


def _set_line(characters: list[np.ndarray]) -> np.ndarray:
    line = np.hstack(characters)
    inked = np.flatnonzero((line < 180).any(axis=1))
    top, bottom = (inked[0], inked[-1] + 1) if len(inked) else (0, len(line))
    tall = max(bottom - top, len(line) // 4)
    spaced = np.hstack([np.pad(part, ((0, 0), (0, tall // 10)), constant_values=255) for part in characters])
    return np.pad(spaced[top:bottom], ((tall - (bottom - top)) // 2 + tall // 4,) * 2, constant_values=255)
