"""From an OCR engine's own score to the probability that a whole word is right.

The curves are Platt's (1999), fitted by `python -m benchmarks.ocr.calibration`.
"""

import math
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

_EDGE = 1e-6


def _score(most: int, value: object) -> float | None:
    """A file can do without its scores, so one that makes no sense counts as not given."""
    try:
        score = float(str(value).replace(",", "."))
    except ValueError:
        return None
    return score if 0 <= score <= most else None


Share = Annotated[float | None, BeforeValidator(partial(_score, 1))]
Percentage = Annotated[float | None, BeforeValidator(partial(_score, 100))]


class Curve(NamedTuple):
    """A straight line in log odds."""

    slope: float
    offset: float

    def __call__(self, score: float) -> float:
        return round(1 / (1 + math.exp(-self.slope * log_odds(score) - self.offset)), 4)


def log_odds(score: float) -> float:
    score = min(max(score, _EDGE), 1 - _EDGE)
    return math.log(score / (1 - score))


RECOGNISER = Curve(1.0, 0.0)
"""For the probability that PaddleOCR's and RapidOCR's recogniser gives to all of a word's characters together."""
TESSERACT = Curve(1.0, 0.0)
"""For Tesseract's confidence as a share, which is at most 0.97 even on clean print."""


def of_line(text: str, mean: float) -> float:
    """PaddleOCR and RapidOCR write the mean probability of a line's characters."""
    return RECOGNISER(mean ** len(text))
