"""One pass over a page's characters, as arrays in the order in which PDFium reads them."""

import sys
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int, Shaped

from jaxlink.document.boxes import sides, transformed
from jaxlink.document.form import MAX_WORDS
from jaxlink.errors import JaxlinkError
from jaxlink.io.pdf.library import each, outputs
from jaxlink.io.pdf.objects import Texts
from jaxlink.io.pdf.page import Page

ILLEGIBLE = "\ufffd"
"""Stands for a glyph whose font gives no character for it."""

JOINED, UNKNOWN, GUESSED, SPACED = range(4)
"""What lies before a glyph: nothing, a glyph that was taken out, a gap that PDFium takes for a space, or a space."""

_MAX_GLYPHS = 50 * MAX_WORDS
_LINE_END_HYPHEN = 2


class Glyphs(NamedTuple):
    """The characters that are no spaces. Those of a ligature share its box."""

    characters: Shaped[np.ndarray, "glyphs"]
    """Python strings."""
    codes: Int[np.ndarray, "glyphs"]
    boxes: Float[np.ndarray, "glyphs 4"]
    """As wide as the glyph's advance and as high as its font."""
    breaks: Int[np.ndarray, "glyphs"]
    owners: Int[np.ndarray, "glyphs"]
    """Indices into the page's `Texts`."""
    sizes: Float[np.ndarray, "glyphs"]
    angles: Float[np.ndarray, "glyphs"]
    baselines: Float[np.ndarray, "glyphs"]
    """How far down the baseline lies, once the glyph is turned upright about the origin."""
    places: Int[np.ndarray, "glyphs 2"]
    """PDFium's text page, and the index in it."""

    def take(self, indices: Int[np.ndarray, "taken"]) -> "Glyphs":
        taken = Glyphs(*(column[indices] for column in self))
        taken.breaks[(np.diff(indices, prepend=-1) != 1) & (taken.breaks != SPACED)] = UNKNOWN
        return taken

    def among(self, test: Callable[[str], object]) -> Bool[np.ndarray, "glyphs"]:
        """Whether each character passes a test, which is put once to each distinct one."""
        return _among(self.codes, test)

    def share_of_word(self, flags: Bool[np.ndarray, "glyphs"]) -> Float[np.ndarray, "glyphs"]:
        """For each glyph, how much of the unbroken run in its string has a flag."""
        words = np.cumsum((self.breaks != JOINED) | (np.diff(self.owners, prepend=-1) != 0)) - 1
        return (np.bincount(words, flags) / np.bincount(words))[words]

    def where(self, kept: Bool[np.ndarray, "glyphs"]) -> "Glyphs":
        return self if kept.all() else self.take(np.flatnonzero(kept))


def read_glyphs(page: Page, texts: Texts) -> Glyphs:
    text = page.load_text()
    count = int(each("FPDFText_CountChars", [text])[0])
    if count > _MAX_GLYPHS:
        raise JaxlinkError(f"a page has {count:,} characters; the limit is {_MAX_GLYPHS:,}")
    codes, gaps = _read_codes(text, count)
    kept = np.flatnonzero(gaps == JOINED)
    breaks = np.maximum.reduceat(gaps[: kept[-1] + 1], np.r_[0, kept[:-1] + 1]) if len(kept) else kept
    owners = _index(each("FPDFText_GetTextObject", text, kept), texts.handles)
    rects = outputs("FPDFText_GetLooseCharBox", text, kept, dtype=np.float32, width=4)
    boxes = transformed(rects.astype(float), page.matrix)
    characters = np.array(list(map(_character, codes[kept].tolist())), object)
    angles = texts.angles[owners]
    baselines = (texts.origins * directions(texts.angles + 90)).sum(axis=1)[owners]
    places = np.stack([np.full(len(kept), text), kept], axis=1)
    sizes = _sizes(texts.sizes[owners], boxes, angles)
    return Glyphs(characters, codes[kept], boxes, breaks, owners, sizes, angles, baselines, places)


def _read_codes(text: int, count: int) -> tuple[Int[np.ndarray, "glyphs"], Int[np.ndarray, "glyphs"]]:
    """Each character's code, and the break that it makes. Its ink tells a space from a glyph without a character."""
    codes = np.minimum(each("FPDFText_GetUnicode", text, range(count)), sys.maxunicode)
    hyphens = np.flatnonzero(codes == _LINE_END_HYPHEN)
    codes[hyphens[each("FPDFText_IsHyphen", text, hyphens) == 1]] = ord("-")
    odd = np.flatnonzero(_among(codes, ILLEGIBLE.__eq__))
    gaps = np.full(len(codes), JOINED)
    gaps[odd] = np.where(each("FPDFText_IsGenerated", text, odd) == 1, GUESSED, SPACED)
    drawn = odd[gaps[odd] == SPACED]
    gaps[drawn[_have_ink(text, drawn, np.isin(codes[drawn], (ord(" "), ord("\xa0"))))]] = JOINED
    return codes, gaps


def _have_ink(
    text: int, indices: Int[np.ndarray, "glyphs"], spaces: Bool[np.ndarray, "glyphs"]
) -> Bool[np.ndarray, "glyphs"]:
    """A blank glyph's box is a line. A slanted line has a hull like any other, so a slanted space is taken on trust."""
    edges = outputs("FPDFText_GetCharBox", text, indices, dtype=np.float64, width=4)
    widths, heights = (edges[:, 1::2] - edges[:, ::2]).T
    inked = np.minimum(widths, heights) > np.maximum(0.1 * np.maximum(widths, heights), 0.3)
    runs = np.abs(outputs("FPDFText_GetMatrix", text, indices[inked & spaces], dtype=np.float32, width=6)[:, :2])
    inked[inked & spaces] = runs.min(axis=1) < 0.01 * runs.max(axis=1)
    inked[inked] = [not _is_replaced(owner) for owner in each("FPDFText_GetTextObject", text, indices[inked]).tolist()]
    return inked


def _is_replaced(owner: int) -> bool:
    """The characters of an /ActualText share out their object's box, so their own ink is unknown."""
    marks = each("FPDFPageObj_GetMark", owner, range(each("FPDFPageObj_CountMarks", [owner])[0]))
    return bool(each("FPDFPageObjMark_GetParamValueType", marks, [b"ActualText"] * len(marks)).any())


def _among(codes: Int[np.ndarray, "glyphs"], test: Callable[[str], object]) -> Bool[np.ndarray, "glyphs"]:
    passes = np.zeros(codes.max(initial=0) + 1, bool)
    passes[codes] = True
    distinct = np.flatnonzero(passes)
    passes[distinct] = [bool(test(_character(code))) for code in distinct.tolist()]
    return passes[codes]


@cache
def _character(code: int) -> str:
    character = chr(code)
    if character.isspace() or character in "\u200b\ufeff" or unicodedata.category(character) in ("Cc", "Co", "Cn"):
        return ILLEGIBLE
    if 0xFB00 <= code <= 0xFDFF or 0xFE70 <= code <= 0xFEFC:  # Ligatures, and the joined forms of Arabic letters.
        return unicodedata.normalize("NFKC", character).strip()
    return "-" if character == "\xad" else character


def _index(handles: Int[np.ndarray, "glyphs"], among: Int[np.ndarray, "texts"]) -> Int[np.ndarray, "glyphs"]:
    order = np.argsort(among)
    return order[np.searchsorted(among, handles, sorter=order).clip(max=len(among) - 1)]


def _sizes(
    stated: Float[np.ndarray, "glyphs"], boxes: Float[np.ndarray, "glyphs 4"], angles: Float[np.ndarray, "glyphs"]
) -> Float[np.ndarray, "glyphs"]:
    """A Type 3 font has a scale of its own, so the size that is stated for it can be far from what is drawn."""
    heights = (sides(boxes) * np.abs(directions(angles + 90))).sum(axis=1)
    return np.maximum(np.where(heights > 3 * stated, heights, stated), 0.01)


def directions(angles: Float[np.ndarray, "glyphs"]) -> Float[np.ndarray, "glyphs 2"]:
    radians = np.radians(angles)
    return np.stack([np.cos(radians), np.sin(radians)], axis=1)


def ink_boxes(page: Page, places: Int[np.ndarray, "glyphs 2"]) -> Float[np.ndarray, "glyphs 4"]:
    """The boxes of the glyphs' outlines."""
    edges = outputs("FPDFText_GetCharBox", *places.T, dtype=np.float64, width=4)
    return transformed(edges[:, [0, 2, 1, 3]], page.matrix)
