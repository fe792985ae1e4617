"""From an OCR engine's own score to the probability that a whole word is right.

The curves are measured by `python -m benchmarks.ocr.calibration`.
"""

import unicodedata
from functools import partial
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BeforeValidator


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
    scores: tuple[float, ...]
    right: tuple[float, ...]
    """The share of words that are right at each score."""

    def __call__(self, score: float) -> float:
        return round(float(np.interp(score, self.scores, self.right)), 4)


RECOGNISER = Curve(
    scores=(0, 0.3487, 0.6398, 0.8363, 0.9573, 0.9909, 0.998, 0.9996),
    right=(0, 0.378, 0.681, 0.863, 0.95, 0.991, 0.998, 0.998),
)
"""For the probability that PaddleOCR's and RapidOCR's recogniser gives to all of a word's characters together."""
TESSERACT = Curve(
    scores=(0, 0.008, 0.1987, 0.3938, 0.6206, 0.8245, 0.9333, 0.9655),
    right=(0, 0.184, 0.265, 0.379, 0.594, 0.776, 0.979, 0.996),
)
"""For Tesseract's confidence as a share, which is at most 0.97 even on clean print."""
AS_GIVEN = Curve(scores=(0, 1), right=(0, 1))
"""For the engines that have not been measured."""


def of_line(text: str, mean: float) -> float:
    """PaddleOCR and RapidOCR write the mean probability of a line's characters. An accent is none of its own."""
    return RECOGNISER(mean ** len(unicodedata.normalize("NFC", text)))
