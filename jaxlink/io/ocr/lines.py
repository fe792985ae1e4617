"""A line of text as an engine reads it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, UInt8

Quad = Float[np.ndarray, "4 2"]
"""Corners, clockwise from the top left."""
Pixels = UInt8[np.ndarray, "_ _ 3"]

_LEAST_SCORE = 0.5
"""What RapidOCR reads with less is a stain or a drawing."""


class Span(NamedTuple):
    """A word, with its ends as shares of its line's length."""

    text: str
    left: float
    right: float
    score: float
    """The engine's own, which tells text from stains."""
    confidence: float = 1.0
    """The probability that all of it is read rightly."""


class Line(NamedTuple):
    words: list[Span]
    quad: Quad
    crop: Pixels
    """The line's pixels, level. A tall line is turned anticlockwise."""
    features: Float[np.ndarray, "frames features"]
    """What the recogniser saw at each step along the crop."""
    band: tuple[float, float] = (0.0, 1.0)
    """The top and the bottom of its words, as shares of its height."""


def sides(quad: Quad) -> tuple[float, float]:
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def is_tall(quad: Quad) -> bool:
    width, height = sides(quad)
    return height > 1.5 * width


def corners(word: Span, line: Line) -> Quad:
    """The part of a line's quad that one of its words takes."""
    top, bottom = line.band
    shares = np.array([(word.left, top), (word.right, top), (word.right, bottom), (word.left, bottom)])
    return line.quad[0] + shares @ (line.quad[[1, 3]] - line.quad[0])


def mean_score(words: Sequence[Span]) -> float:
    """Over the characters."""
    return sum(word.score * len(word.text) for word in words) / max(1, sum(len(word.text) for word in words))


def joined(parts: Sequence[Span], between: str = "") -> Span:
    texts, lefts, rights, _, confidences = zip(*parts, strict=True)
    return Span(between.join(texts), min(lefts), max(rights), mean_score(parts), math.prod(confidences))


def page_score(lines: Sequence[Line]) -> float:
    return mean_score([word for line in lines for word in line.words])


def without_stains(line: Line) -> Line:
    return line._replace(words=[word for word in line.words if word.score >= _LEAST_SCORE])
