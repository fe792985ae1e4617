"""Taking out of a page's words what was first read where a tick box or a comb lies, and reading a place again."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, UInt8
from PIL import Image

from jaxlink.document import geometry
from jaxlink.document.boxes import overlaps
from jaxlink.document.form import Box, Word
from jaxlink.document.geometry import Boxes
from jaxlink.document.tokens import character_width


class Reading(NamedTuple):
    """A word on the upright page."""

    text: str
    box: Float[np.ndarray, "4"]
    edges: Float[np.ndarray, "edges"]
    """Roughly where each character starts, and where the last ends."""

    @property
    def middles(self) -> Float[np.ndarray, "characters"]:
        return (self.edges[:-1] + self.edges[1:]) / 2


Reader = Callable[[Sequence[Image.Image]], list[list[Word]]]
"""Gives the words in each picture of one level line, with boxes in its pixels."""
Test = Callable[[Float[np.ndarray, "4"], Reading], Bool[np.ndarray, "characters"]]
"""Which characters of a word were read for what lies in a place."""


def spaced(text: str, box: Float[np.ndarray, "4"]) -> Reading:
    ends = list(accumulate(map(character_width, text), initial=0.0))
    return Reading(text, box, np.interp(ends, (0, ends[-1]), box[::2]))


def confidence(words: Sequence[Word]) -> float:
    """The probability that all of them are read rightly."""
    return math.prod(word.confidence for word in words if word.confidence is not None)


def without(words: Sequence[Word], angle: float, places: Boxes, test: Test) -> list[Word]:
    """The words, and the parts of words, that are left. The places are upright."""
    if not len(places):
        return list(words)
    boxes = geometry.upright(geometry.as_array(word.box for word in words), angle)
    touched: dict[int, list[int]] = {}
    for place, index in zip(*overlaps(places, boxes, 0), strict=True):
        (_, top, _, bottom), (_, high, _, low) = places[place], boxes[index]
        if words[index].text and min(bottom, low) - max(top, high) > 0.5 * min(bottom - top, low - high):
            touched.setdefault(index, []).append(place)
    parts = [[word] for word in words]
    for index, own in touched.items():
        reading = spaced(words[index].text, boxes[index])
        if (dropped := np.any([test(place, reading) for place in places[own]], axis=0)).any():
            parts[index] = list(_rest(words[index], reading, dropped, angle))
    return [word for part in parts for word in part]


def _rest(word: Word, reading: Reading, dropped: Bool[np.ndarray, "characters"], angle: float) -> Iterator[Word]:
    for gone, run in groupby(range(len(word.text)), dropped.__getitem__):
        indices = list(run)
        start, end = indices[0], indices[-1] + 1
        if not gone and (text := word.text[start:end].strip()):
            box = (reading.edges[start], reading.box[1], reading.edges[end], reading.box[3])
            yield replace(word, text=text, box=on_page(box, angle))


def on_page(box: Box | Float[np.ndarray, "4"], angle: float) -> Box:
    """An upright box on the page as it lies."""
    return tuple(geometry.turned(np.array([box], float), angle)[0].round(2).tolist())


def cut_out(
    grey: Image.Image, corner: Float[np.ndarray, "2"], size: tuple[int, int], angle: float, scale: float
) -> UInt8[np.ndarray, "height width"]:
    """A window that is turned by `angle` about its top left `corner`, level and scaled."""
    matrix = np.vstack([geometry.turn(np.eye(2) / scale, angle), corner]).T.ravel().tolist()
    return np.asarray(grey.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR, fillcolor=255))
