"""One pass of RapidOCR's models over a page. RapidOCR's own code pads every line, and so takes far longer."""

import math
import re
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from jaxlink.io.ocr import detection, ink, leaders, networks, recognition, scripts, watermarks, words
from jaxlink.io.ocr.lines import Line, Pixels, Quad, is_tall, joined, mean_score, sides

_LEAST_SIDE = 736
"""The detector was trained on pictures of this size, and misses much in smaller ones."""
_AREA, _LEAST_SCALE = 1.6e6, 0.63
"""The detector needs fewer pixels than the recogniser: about 130 dpi of a page."""
_QUICK, _NATURAL, _WIDE = (0.7, 0.15), (1.0, 0.25), (1.3, 0.25)
"""How a line is stretched, and its margin in heights of its letters. The quick reading is nearly always enough."""
_DOUBT = 0.7
"""A line is read again if the chance of one of its characters is less."""
_FOREIGN = 0.4
"""Accents and other scripts show best in a wide line. This share of its frames must look foreign."""
_LONE, _SURE = 3, 0.8
"""A box that is up to so many times as tall as wide is one narrow character, if it reads as one with this score."""


class Engine:
    def __init__(self, models: Path, threads: int) -> None:
        self.detector = networks.detector(models / "PP-OCRv6_det_small.onnx", threads)
        self.recogniser = networks.recogniser(models / "PP-OCRv6_rec_small.onnx", threads, scripts.SAMPLED)
        self.alphabet = recognition.alphabet(self.recogniser)

    def read(self, image: Image.Image) -> list[Line]:
        page = _canvas(image)
        height, width, _ = page.shape
        scale = min(max(1, _LEAST_SIDE / min(height, width)), max(_LEAST_SCALE, math.sqrt(_AREA / height / width)))
        found = watermarks.find_lines(page, partial(detection.find, self.detector, scale=scale))
        return [self._read_at(picture, quad) for picture, quad in found]

    def _read_at(self, page: Pixels, quad: Quad) -> Line:
        if not is_tall(quad):
            return leaders.trimmed(self.read_line(detection.crop(page, quad), quad), page)
        width, height = sides(quad)
        if height < _LONE * width:
            wider = quad + np.outer([-1, 1, 1, -1], quad[1] - quad[0]) * (0.7 * height / width - 1) / 2
            lone = self.read_line(detection.crop(page, wider), wider)
            if [len(word.text) for word in lone.words] == [1] and mean_score(lone.words) >= _SURE:
                return lone
        line = self.read_line(detection.crop(page, quad), quad)
        whole = [joined(line.words, " ")._replace(left=0.0, right=1.0)] if line.words else []
        return line._replace(words=whole, band=(0.0, 1.0))

    def read_line(self, crop: Pixels, quad: Quad) -> Line:
        letters = ink.find(crop)
        top, bottom = letters.rows(_QUICK[1])
        band = top / len(crop), min(1.0, bottom / len(crop))

        def read(stretch: float, margin: float) -> tuple[Line, recognition.Characters]:
            probabilities, logits = recognition.run(self.recogniser, crop[slice(*letters.rows(margin))], stretch)
            characters = recognition.decode(probabilities, self.alphabet)
            return Line(words.split(characters, letters), quad, crop, scripts.features(logits), band), characters

        line, characters = read(*_QUICK)
        if characters.chances.min(initial=1) >= _DOUBT:
            return line
        if re.search(r"[^\W\x00-\x7f]", "".join(characters.texts)) or scripts.foreignness([line])[0].mean() > _FOREIGN:
            return read(*_WIDE)[0]
        return read(*_NATURAL)[0]


def _canvas(image: Image.Image) -> Pixels:
    """A thin strip gets paper beside it, or scaling its short side up would make it enormous."""
    least = min(_LEAST_SIDE, max(image.size) // 2 + 32)
    below, beside = max(0, least - image.height), max(0, least - image.width)
    return cv2.copyMakeBorder(np.asarray(image), 0, below, 0, beside, cv2.BORDER_CONSTANT, value=(255, 255, 255))
