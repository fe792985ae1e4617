"""The words of a line, from its characters and its ink."""

import re
from itertools import pairwise

import numpy as np
from jaxtyping import Float

from jaxlink.io import confidence
from jaxlink.io.ocr import leaders
from jaxlink.io.ocr.ink import Ink
from jaxlink.io.ocr.lines import Span
from jaxlink.io.ocr.recognition import Characters

_WIDE_GAP = 0.7
"""In heights of the letters. A gap of this width is a space, whatever the recogniser says."""
_GAP, _HINT = 0.3, 0.05
"""A gap of this width is a space if the recogniser gives it this probability."""
_SEPARATOR = re.compile(r"(?<=\d)[.,:](?=\d)")
"""In type of one width, such a gap also follows the separators within a figure."""
_REACH = 0.8
"""How far a character's ink may be from where the recogniser puts its middle."""


def split(characters: Characters, ink: Ink) -> list[Span]:
    if not characters.texts:
        return []
    width, reach = len(ink.columns), _REACH * ink.height
    places = characters.places * width
    gaps = _gaps(places, ink)
    blank = (gaps[:-1, 1] - gaps[:-1, 0]) / ink.height
    hinted = characters.spaces >= _HINT
    hinted[[mark.end() for mark in _SEPARATOR.finditer("".join(characters.texts))]] = False
    spaced = (characters.spaces == 1) | (blank >= np.where(hinted, _GAP, _WIDE_GAP))
    leading = leaders.among(characters.texts, places / ink.height, width / ink.height)
    spaced[1:] |= leading[1:] != leading[:-1]
    words = []
    for start, end in pairwise([*np.flatnonzero(spaced), len(places)]):
        if leading[start]:
            continue
        left, right = ink.within(max(gaps[start, 1], places[start] - reach), min(gaps[end, 0], places[end - 1] + reach))
        score, chance = characters.scores[start:end].mean(), float(characters.chances[start:end].prod())
        text = "".join(characters.texts[start:end])
        words.append(Span(text, float(left / width), float(right / width), float(score), confidence.RECOGNISER(chance)))
    return words


def _gaps(places: Float[np.ndarray, "characters"], ink: Ink) -> Float[np.ndarray, "characters+1 2"]:
    """The widest blank between each two characters, and the line's ends. Where two touch, it is a point."""
    gaps = np.repeat(np.r_[0, (places[:-1] + places[1:]) / 2, len(ink.columns)][:, None], 2, axis=1)
    blanks = ink.gaps()
    blanks = blanks[np.argsort(blanks[:, 1] - blanks[:, 0])]
    slots = np.searchsorted(places, blanks.mean(axis=1))
    inner = (slots > 0) & (slots < len(places))
    gaps[slots[inner]] = blanks[inner]  # The last one stays.
    return gaps
