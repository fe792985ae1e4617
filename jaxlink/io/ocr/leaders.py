"""Dots that only lead the eye. One that stays on a figure would read as a decimal point."""

import re

import cv2
import numpy as np
from jaxtyping import Bool, Float

from jaxlink.io.ocr import detection, ink
from jaxlink.io.ocr.lines import Line, Pixels, Quad, sides

_DOTS = ".·…_"
_LONG = 2.5
"""In heights of the letters. Dots that part their neighbours by less are an ellipsis."""
_BESIDE = 2.5
"""In heights of the line, how far dots are looked for beyond its ends."""


def among(texts: list[str], places: Float[np.ndarray, "characters"], end: float) -> Bool[np.ndarray, "characters"]:
    """Which characters are those of a leader, by their places in heights of the letters. Few of its dots are read."""
    leading, around = np.zeros(len(texts), bool), np.concatenate([[0], places, [end]])
    for run in re.finditer(f"[{_DOTS}]+", "".join(text[0] for text in texts)):
        leading[slice(*run.span())] = run[0] != "." and around[run.end() + 1] - around[run.start()] > _LONG
    return leading


def trimmed(line: Line, page: Pixels) -> Line:
    """Without the dots at its ends that go on beyond them."""
    words, (width, height) = list(line.words), sides(line.quad)
    step = (line.quad[1] - line.quad[0]) * _BESIDE * height / width
    before = line.quad[[0, 0, 3, 3]] - np.outer([1, 0, 0, 1], step)
    after = line.quad[[1, 1, 2, 2]] + np.outer([0, 1, 1, 0], step)
    if words and words[0].text.startswith(tuple(_DOTS)) and _is_dotted(page, before):
        words[0] = words[0]._replace(text=words[0].text.lstrip(_DOTS))
    if words and words[-1].text.endswith(tuple(_DOTS)) and _is_dotted(page, after):
        words[-1] = words[-1]._replace(text=words[-1].text.rstrip(_DOTS))
    return line._replace(words=[word for word in words if word.text])


def _is_dotted(page: Pixels, quad: Quad) -> bool:
    """Whether a quad holds some specks in one row, and nothing else."""
    crop = detection.crop(page, quad)
    _, _, stats, middles = cv2.connectedComponentsWithStats(ink.strokes(crop))
    sizes = stats[1:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    return bool(len(sizes) >= 3 and sizes.max() < len(crop) / 3 and np.ptp(middles[1:, 1]) < len(crop) / 8)
