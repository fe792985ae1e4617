"""Probabilities that mean what they say: of the links scored 0.9, nine in ten are right."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float

from jaxlink.document.form import Form, Given, Id, Link

Probabilities = Float[np.ndarray, "links"]
Verdicts = Bool[np.ndarray, "links"]

_PRIOR = np.diag([4.0, 1.0])
"""The pull towards changing nothing, which keeps a fit on a few pages, or on no errors, sane."""


def _log_odds(scores: Probabilities) -> Probabilities:
    clipped = np.clip(np.asarray(scores, np.float64), 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


class Calibration(NamedTuple):
    """Platt scaling: a straight line in log odds."""

    slope: float = 1.0
    intercept: float = 0.0

    def apply(self, scores: Probabilities) -> Probabilities:
        return 0.5 + 0.5 * np.tanh((self.slope * _log_odds(scores) + self.intercept) / 2)

    @classmethod
    def fit(cls, scores: Probabilities, right: Verdicts) -> "Calibration":
        inputs = np.column_stack([_log_odds(scores), np.ones(len(scores))])
        # Steps on a bound of the curvature (Böhning's) always descend, where Newton's can overshoot.
        step = np.linalg.inv(inputs.T @ inputs / 4 + _PRIOR)
        line = start = np.array(cls())
        for _ in range(500):
            line = line - step @ (inputs.T @ (cls(*line).apply(scores) - right) + _PRIOR @ (line - start))
        return cls(max(float(line[0]), 0.05), float(line[1]))


def calibrate(pages: Sequence[Form], given: Sequence[Form], lines: Mapping[Given, tuple[float, float]]) -> list[Form]:
    """The step that rescales each page's link scores, by the line for the level that the page was `given` at.

    A pair is of no use if its value is misread, so the score is then multiplied by OCR's confidence in the value.
    """
    calibrated = []
    for page, before in zip(pages, given, strict=True):
        scores = Calibration(*lines.get(before.level, ())).apply(np.array([link.score for link in page.links], float))
        reading = _reading_confidence(page)
        scaled = zip(page.links, scores.tolist(), strict=True)
        links = (Link(link.parent, link.child, score * reading.get(link.child, 1)) for link, score in scaled)
        calibrated.append(replace(page, links=tuple(links)))
    return calibrated


def _reading_confidence(page: Form) -> dict[Id, float]:
    """For each value that OCR has read, the confidence in its least certain word."""
    read = ((word.confidence, e.id) for e in page.entities if e.label == "answer" for word in e.words)
    known = [(confidence, id) for confidence, id in read if confidence is not None]
    return {id: confidence for confidence, id in sorted(known, key=itemgetter(0), reverse=True)}
