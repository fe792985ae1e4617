"""The lines and shades of a scan or a photograph. OpenCV, which comes with the ocr extra, is imported on first use."""

import math
from dataclasses import replace
from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int, Shaped, UInt8
from PIL import Image, ImageOps

from jaxlink.document import geometry
from jaxlink.document.boxes import grown, overlaps, sides
from jaxlink.document.form import Form, Graphics
from jaxlink.document.geometry import Boxes
from jaxlink.io.graphics import rules
from jaxlink.io.graphics.columns import parted
from jaxlink.io.graphics.rules import SWAP, Segments

Grey = UInt8[np.ndarray, "rows columns"]

TEXT_HEIGHT = 14
"""The pixels that a line of text is high in the picture that is searched. The lengths below are in its pixels."""
_MOST_PIXELS = 2.5e6
_LINES_A_PAGE = (30, 75, 160)
"""The least, the usual and the most text heights along a page's longer side."""
_RUN = 13
"""The shortest stroke that is part of a line."""
_THICK = 7
"""Thicker than any line."""
_DASH_GAP = 5
_BREAK = 9
"""The widest gap that is bridged between two parts of a line."""
_STEEPEST = 0.1
_FAINTEST = 14
"""How much darker than its sides a line is, of 255."""
_BOLD_LINE = 0.55
"""How dark a line is beside the text's ink, to count where it runs along words. Blurred serifs are paler."""
_TINT = 10
"""How much darker than the paper a shade is, of 255."""
_COARSE = 3
"""Shades are looked for in a picture that is so many times smaller."""


class _Strokes(NamedTuple):
    """The connected parts of a mask, and the pixels that they have."""

    boxes: Float[np.ndarray, "strokes 4"]
    x: Int[np.ndarray, "pixels"]
    y: Int[np.ndarray, "pixels"]
    owners: Int[np.ndarray, "pixels"]

    def means(self, values: Shaped[np.ndarray, "pixels"]) -> Float[np.ndarray, "strokes"]:
        return np.bincount(self.owners, values) / np.bincount(self.owners)


def installed() -> bool:
    return find_spec("cv2") is not None


def dark_on_light(image: Image.Image, form: Form) -> Image.Image:
    """A page in grey. It is inverted if it is dark and most of its words are light, as on microfilm or a screen."""
    grey = image.convert("L")
    if not form.words or 2 * sum(grey.histogram()[:128]) < grey.width * grey.height:
        return grey
    # Most of a word's box is paper, so its ink draws the mean away from the median.
    crops = [np.asarray(grey.crop(word.box)) for word in form.words]
    light = [crop.mean() > np.median(crop) for crop in crops if crop.size]
    return ImageOps.invert(grey) if 2 * sum(light) > len(light) else grey


def with_graphics(form: Form, image: Image.Image) -> Form:
    """What OCR has read on an image, with the image's graphics, and with no word left across two cells."""
    graphics = rules.without_ticks(find_graphics(image, geometry.as_array(form.boxes()), form.angle), form)
    return replace(form, words=parted(form.words, graphics, form.angle), graphics=graphics)


def find_graphics(image: Image.Image, words: Float[np.ndarray, "words 4"], angle: float) -> Graphics:
    """The graphics of a page that lies turned by `angle`, in its pixels. `words` are the boxes of its text."""
    import cv2

    words, side = geometry.upright(words, angle), max(image.size)
    unit = geometry.unit(words) if len(words) else side / _LINES_A_PAGE[1]
    scale = TEXT_HEIGHT / max(min(unit, max(side / _LINES_A_PAGE[0], 2 * TEXT_HEIGHT)), side / _LINES_A_PAGE[2])
    frame = geometry.turned(geometry.as_array([(0, 0, *image.size)]), -angle)
    scale = min(scale, 1.5, math.sqrt(_MOST_PIXELS / sides(frame).prod()))
    corner = np.tile(frame[0, :2], 2)
    grey, words = _upright(image, angle, scale, frame), (words - corner) * scale
    written, ink = np.zeros_like(grey), 255 - grey
    for left, top, right, bottom in grown(words, 1).round().clip(0).astype(int).tolist():
        written[top:bottom, left:right] = 255
    level = _level_lines(ink, written, words, underlines=True)
    upright = _level_lines(cv2.transpose(ink), cv2.transpose(written), words[:, SWAP], underlines=False)
    lines = rules.ruling(np.vstack([level, upright[:, SWAP]]), TEXT_HEIGHT)
    return rules.as_graphics(lines / scale + corner, _shades(grey, written) / scale + corner, angle)


def _upright(image: Image.Image, angle: float, scale: float, frame: Float[np.ndarray, "1 4"]) -> Grey:
    import cv2

    size = np.maximum(np.multiply(image.size, scale).round(), 1).astype(int)
    grey = np.asarray(image.convert("L").reduce(max(int(1.3 / scale), 1)))
    grey = cv2.resize(grey, size.tolist(), interpolation=cv2.INTER_LINEAR)
    if not angle:
        return grey
    turn = geometry.turn(np.eye(2), -angle)
    # OpenCV counts from the middle of the first pixel.
    matrix = np.vstack([turn, turn.sum(axis=0) / 2 - 0.5 - frame[0, :2] * scale]).T
    shape = np.maximum((sides(frame)[0] * scale).round(), 1).astype(int).tolist()
    return cv2.warpAffine(grey, matrix, shape, borderValue=float(np.median(grey[::8, ::8])))


def _morph(pixels: Grey, operation: str, across: int, down: int) -> Grey:
    import cv2

    return cv2.morphologyEx(pixels, getattr(cv2, f"MORPH_{operation}"), np.ones((down, across), np.uint8))


def _level_lines(ink: Grey, written: Grey, words: Boxes, underlines: bool) -> Segments:
    """Ink that runs on and is thin. Its gaps are closed only outside words, or letters would join up to lines."""
    import cv2

    mended = cv2.copyTo(ink, _morph(written, "DILATE", 3, 1), _morph(ink, "CLOSE", _DASH_GAP, 1))
    ridges = _morph(_morph(mended, "OPEN", _RUN, 1), "TOPHAT", 1, _THICK)
    # The blurred rim of a dark line is no part of it, or it would reach the letters and lines nearby.
    least = cv2.max(_morph(ridges, "DILATE", 1, 3) >> 1, _FAINTEST)
    strokes = _strokes(ridges >= least)
    ruled = ~_are_letters(strokes, ridges, ink, written, words, underlines)
    mask = np.zeros_like(ink)
    mask[strokes.y, strokes.x] = ruled[strokes.owners]
    return _fitted(_strokes(_morph(mask, "CLOSE", _BREAK, 1) > 0))


def _strokes(mask: Bool[np.ndarray, "rows columns"]) -> _Strokes:
    import cv2

    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    owners, boxes = labels[y, x].astype(int) - 1, np.zeros((4, count - 1), int)
    boxes[:2] = max(mask.shape)
    for edges, extreme, places in zip(boxes, 2 * [np.minimum] + 2 * [np.maximum], (x, y, x + 1, y + 1), strict=True):
        extreme.at(edges, owners, places)
    return _Strokes(boxes.T.astype(float), x, y, owners)


def _are_letters(
    strokes: _Strokes, ridges: Grey, ink: Grey, written: Grey, words: Boxes, underlines: bool
) -> Bool[np.ndarray, "strokes"]:
    """The strokes that lie within one word, unless they underline it, and pale or short ones that run along words."""
    boxes, letters = strokes.boxes, ink[::2, ::4][written[::2, ::4] > 0]
    stroke, word = overlaps(grown(boxes, 1), grown(words, 1), 0)
    within = (boxes[stroke, 0] > words[word, 0] - 3) & (boxes[stroke, 2] < words[word, 2] + 3)
    if underlines:
        heights = sides(words)[word, 1]
        within &= (boxes[stroke, 1] < words[word, 3] - 0.25 * heights) | (sides(boxes)[stroke, 0] < 2 * heights)
    contrast = np.ptp(np.percentile(letters, (30, 98))) if len(letters) else 0
    pale = strokes.means(ridges[strokes.y, strokes.x]) < _BOLD_LINE * contrast
    along, runs = strokes.means(written[strokes.y, strokes.x] > 0), sides(boxes)[:, 0] / _RUN
    doubtful = ((runs < 2.5) & (along > 0.5)) | (pale & (runs < 6) & (along > 0.8))
    doubtful |= _lie_in_ink(strokes, ink) & ((runs < 6) | ((along > 0.3) & (runs < 14)))
    return doubtful | (np.bincount(stroke[within], minlength=len(boxes)) > 0)


def _lie_in_ink(strokes: _Strokes, ink: Grey) -> Bool[np.ndarray, "strokes"]:
    """The strokes with nearly as much ink around them as in them, like those between white letters on a dark bar."""
    import cv2

    around, paper = strokes.means(cv2.blur(ink, (1, TEXT_HEIGHT + 1))[strokes.y, strokes.x]), np.median(ink[::8, ::8])
    return around - paper > 0.55 * (strokes.means(ink[strokes.y, strokes.x]) - paper)


def _fitted(strokes: _Strokes) -> Segments:
    """The straight line through each stroke that has one."""
    centre_x, centre_y = strokes.means(strokes.x + 0.5), strokes.means(strokes.y + 0.5)
    x, y = strokes.x + 0.5 - centre_x[strokes.owners], strokes.y + 0.5 - centre_y[strokes.owners]
    slopes = strokes.means(x * y) / np.maximum(strokes.means(x * x), 1)
    scatter = np.sqrt(strokes.means((y - slopes[strokes.owners] * x) ** 2))
    lefts, rights = strokes.boxes[:, ::2].T
    lines = np.stack([lefts, centre_y + slopes * (lefts - centre_x), rights, centre_y + slopes * (rights - centre_x)])
    return lines.T[(np.abs(slopes) < _STEEPEST) & (scatter < 1.5 + 0.005 * (rights - lefts))]


def _shades(grey: Grey, written: Grey) -> Boxes:
    """Rectangles that are darker than the paper around them, once text and lines are wiped off."""
    import cv2

    bare = np.ascontiguousarray(_morph(cv2.blur(grey, (3, 3)), "CLOSE", _THICK + 2, _THICK + 2)[1::_COARSE, 1::_COARSE])
    if not bare.size:
        return np.zeros((0, 4))
    bare = cv2.medianBlur(bare, 3)
    reach = 12 * TEXT_HEIGHT // _COARSE | 1
    tinted = (_morph(bare, "BLACKHAT", reach, reach) >= _TINT).view(np.uint8)
    # The closing fills in white letters on a dark bar.
    tinted = _morph(_morph(tinted, "CLOSE", 5, 1), "OPEN", 9, 3)
    areas = _strokes(tinted > 0)
    full = np.bincount(areas.owners) >= 0.7 * sides(areas.boxes).prod(axis=1)
    # Heavy type is dark all over too, but a shade reaches beyond its words.
    lettered = _morph(np.ascontiguousarray(written[1::_COARSE, 1::_COARSE]), "DILATE", 3, 1)[areas.y, areas.x] > 0
    # A shadow has no sharp edge.
    rim = (areas.y == areas.boxes[areas.owners, 1]) | (areas.y == areas.boxes[areas.owners, 3] - 1)
    sharp = areas.means(rim * _morph(bare, "GRADIENT", 1, 5)[areas.y, areas.x]) >= 0.8 * _TINT * areas.means(rim)
    boxes = areas.boxes[full & sharp & (areas.means(lettered) < 0.75) & (sides(areas.boxes)[:, 1] > 3)]
    return _COARSE * boxes[rules.largest(sides(boxes).prod(axis=1))]
