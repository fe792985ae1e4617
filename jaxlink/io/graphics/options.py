"""The words beside a scan's tick boxes. OCR takes a box for a capital of their line, and so misreads `Yes` as `res`."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
from jaxtyping import Bool, Float
from PIL import Image, ImageOps

from jaxlink.document import geometry
from jaxlink.document.boxes import middles, overlaps, sides
from jaxlink.document.form import Box, Form, Word
from jaxlink.document.geometry import Boxes
from jaxlink.document.ticks import TICKED, UNTICKED
from jaxlink.io.graphics import readings
from jaxlink.io.graphics.readings import Reader, confidence, cut_out

_SURE = 0.9
_NEAR, _NARROWEST = 0.6, 0.3
"""In heights of the tick box: how far a word may be from it, and the least width of a letter."""
_PIXELS, _SLACK = 40, 6
"""How high a tick box is drawn to find its frame, and how far that may be from where the network puts it."""


def reread(grey: Image.Image, form: Form, first: Collection[Word], read: Reader) -> Form:
    """Read words again without the tick boxes beside them: those in doubt, and those that were read with a box.

    `first` has the words as they were before anything was taken out of them.
    """
    angle, signs = form.angle, np.array([word.text in (TICKED, UNTICKED) for word in form.words], bool)
    upright = geometry.upright(geometry.as_array(word.box for word in form.words), angle)
    boxes, unit, windows = upright[signs], geometry.unit(upright), {}
    for index, own in _beside(boxes, upright, signs).items():
        word, entering = form.words[index], geometry.shared_lengths(upright[index], own)[:, 0] > sides(own)[:, 0] / 4
        if word not in first or entering.any() or confidence([word]) < _SURE:
            frames = geometry.as_array(_frame(grey, box, angle) for box in own)
            windows[index] = list(_windows(upright[index], frames, unit))
    found = _read_in(grey, [window for own in windows.values() for window in own], angle, read)
    parts = [[word] for word in form.words]
    for index, places in windows.items():
        second = [word for line in islice(found, len(places)) for word in line]
        if len(second) <= len(places) and _is_better(second, form.words[index]):
            parts[index] = second
    return replace(form, words=tuple(word for part in parts for word in part))


def _beside(
    boxes: Boxes, words: Float[np.ndarray, "words 4"], signs: Bool[np.ndarray, "words"]
) -> dict[int, Float[np.ndarray, "_ 4"]]:
    """For each word that is the nearest on one side of some tick boxes, those boxes."""
    box, word = overlaps(boxes + sides(boxes)[:, 1:] * (-_NEAR, 0.3, _NEAR, -0.3), words, 0)
    box, word = box[~signs[word]], word[~signs[word]]
    steps = middles(words)[word, 0] - middles(boxes)[box, 0]
    nearest = {(box[pair], steps[pair] > 0): int(word[pair]) for pair in np.argsort(-np.abs(steps))}
    own: dict[int, list[int]] = {}
    for (place, _), index in nearest.items():
        own.setdefault(index, []).append(place)
    return {index: boxes[places] for index, places in own.items()}


def _is_better(second: Sequence[Word], word: Word) -> bool:
    """A sure word may only get back a letter that was taken for the box. A doubtful one may also lose one."""
    text = "".join(part.text for part in second)
    gained = sum(map(str.isalnum, text)) - sum(map(str.isalnum, word.text))
    if text == word.text:
        return True
    if confidence([word]) >= _SURE or len(word.text) == 1:  # Only its line tells `I` from `1`.
        return gained > 0 and word.text in text and confidence(second) > 0.5
    return gained >= -1 and any(map(str.isalnum, text)) and confidence(second) > confidence([word])


def _frame(grey: Image.Image, box: Float[np.ndarray, "4"], angle: float) -> Box:
    """A box from the paper before its left side to that after its right. A side that is left in is read as `|`."""
    left, top, right, bottom = box.tolist()
    scale = _PIXELS / (bottom - top)
    start, size = left - 2 * _SLACK / scale, (round((right - left) * scale) + 4 * _SLACK, _PIXELS)
    shades = cut_out(grey, geometry.turn(np.array((start, top)), angle), size, angle, scale).mean(axis=0)

    def beyond(outwards: np.ndarray) -> float:
        side = outwards[: 2 * _SLACK].argmin()
        rest = outwards[side:]
        paper = (rest >= rest.min() + 0.7 * np.ptp(rest)) & (np.diff(rest, append=0) <= 1)
        return (side + paper.argmax() - _SLACK + 0.5) / scale

    return left - beyond(shades[3 * _SLACK - 1 :: -1]), top, right + beyond(shades[-3 * _SLACK :]), bottom


def _windows(word: Float[np.ndarray, "4"], boxes: Boxes, unit: float) -> Iterator[Float[np.ndarray, "4"]]:
    """A word up to the tick boxes at its ends, and between those within it, without the height of a large cross."""
    side, middle = sides(boxes)[:, 1].mean(), boxes[:, 1::2].mean()
    top, bottom = np.clip(word[1::2] + (-0.1 * unit, 0.1 * unit), *(middle + max(side, unit) * np.array((-0.8, 0.8))))
    left, right = min(word[0] - 0.1 * unit, boxes[:, 0].min()), max(word[2] + 0.1 * unit, boxes[:, 2].max())
    frames = boxes[np.argsort(boxes[:, 0]), ::2]
    for start, end in np.r_[left, frames.ravel(), right].reshape(-1, 2):
        if min(end - start, bottom - top) > _NARROWEST * side:
            yield np.array((start, top, end, bottom))


def _read_in(grey: Image.Image, windows: list[np.ndarray], angle: float, read: Reader) -> Iterator[list[Word]]:
    """The words in each upright window, with their boxes on the page."""
    margins, pictures = [math.ceil((window[3] - window[1]) / 4) for window in windows], []
    for window, margin in zip(windows, margins, strict=True):
        width, height = np.ceil(window[2:] - window[:2]).astype(int).tolist()
        pixels = cut_out(grey, geometry.turn(window[:2], angle), (width, height), angle, 1)
        pictures.append(ImageOps.expand(Image.fromarray(pixels), (margin, 0), int(np.median(pixels))))
    for window, margin, words in zip(windows, margins, read(pictures), strict=True):
        corner = np.tile(window[:2] - (margin, 0), 2)
        inked = (word for word in words if word.box[2] > word.box[0])  # A character may be read twice.
        yield [replace(word, box=readings.on_page(corner + word.box, angle)) for word in inked]
