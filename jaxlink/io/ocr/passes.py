"""The passes of an engine over a page, until its text is large enough and the right way up."""

import math
from collections.abc import Callable

import numpy as np
from PIL import Image

from jaxlink.io.ocr.lines import Line, page_score, sides

Engine = Callable[[Image.Image], list[Line]]

_AREAS = (4e6, 12e6, 36e6)
"""Pixels that the engine is given, tried in turn until the text is `_LEGIBLE`."""
_LEGIBLE = 20
_SURE = 0.85
"""The mean score is about 0.97 on an upright page and 0.67 on one that is upside down."""


def read_legibly(image: Image.Image, read: Engine) -> tuple[Image.Image, list[Line]]:
    """The page at the size at which it was read, and its lines."""
    for area in _AREAS:
        scale = min(1.0, math.sqrt(area / (image.width * image.height)))
        size = math.ceil(image.width * scale), math.ceil(image.height * scale)
        small = image.resize(size, Image.Resampling.HAMMING, reducing_gap=3.0)
        lines = read(small)
        blank = not lines and np.ptp(small.convert("L").getextrema()) < 64
        if scale == 1 or blank or (lines and np.median([min(sides(line.quad)) for line in lines]) >= _LEGIBLE):
            break
    return small, lines


def read_upright(image: Image.Image, lines: list[Line], read: Engine) -> tuple[int, list[Line]]:
    """The clockwise angle at which the page lies, and its lines once it is turned back."""
    sure = page_score(lines) >= _SURE
    if _run_down(lines):
        # RapidOCR turns tall lines anticlockwise, so it has read them well only if the page lies at 90 degrees.
        readings = {angle: read(image.rotate(angle, expand=True)) for angle in ((90,) if sure else (270, 90))}
    else:
        readings = {0: lines} if sure or not lines else {0: lines, 180: read(image.rotate(180))}
    return max(readings.items(), key=lambda reading: page_score(reading[1]))


def _run_down(lines: list[Line]) -> bool:
    shapes = (sides(line.quad) for line in lines)
    return sum(height - width for width, height in shapes if max(width, height) > 2 * min(width, height)) > 0
