"""Fonts whose character maps are wrong: the page looks right, and its text is garbage.

A glyph's shape is checked against the character that it is said to be. An `8` has holes and a `7` has none, in any
typeface; a `p` hangs below the line and a `b` does not.
"""

import ctypes
import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw
from jaxtyping import Bool, Int

from jaxlink.document.boxes import middles, sides
from jaxlink.io.pdf.glyphs import ILLEGIBLE, JOINED, Glyphs, directions, ink_boxes
from jaxlink.io.pdf.library import address, each, opened, outputs
from jaxlink.io.pdf.objects import Texts
from jaxlink.io.pdf.page import Page, loaded

_CLOSED = frozenset("0689deoDOR")
_OPEN = frozenset("12357cfhilmnrstuvwxyzCEFGHIKLMNSTUVWXYZ.,:-/(")
_HANGING, _STANDING = frozenset("gpqy"), frozenset("abcdehiklmnorstuvwxABCDEFGHIKLMNOPRSTUVWXYZ01268")
_SMALL = frozenset(".,-")
_PICTOGRAMS = re.compile(
    rb"(?i)dings|dingbat|symbol|sorts|awesome|icon|emoji|barcode|code.?(39|128)|3.?of.?9|cmex|cmsy"
)
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi)|[-,](?:Bd|Blk|Hv|Medi\b|B\b)|[a-z](?:Bd|Blk)|CMBX|SFBX")
_FORCE_BOLD = 1 << 18
_SUBSTITUTES = b"""%PDF-1.4
1 0 obj <</Pages 2 0 R>> endobj
2 0 obj <</Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Contents 4 0 R /Resources <</Font <<
/A <</Type /Font /Subtype /Type1 /BaseFont /Plain /FirstChar 110 /Widths [450 400] /FontDescriptor <</Flags 32>> >>
/B <</Type /Font /Subtype /Type1 /BaseFont /Serifed /FirstChar 110 /Widths [450 400] /FontDescriptor <</Flags 34>> >>
>> >> >> endobj
4 0 obj <</Length 35>> stream
BT /A 1 Tf (n) Tj /B 1 Tf (n) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""


class Mapped(NamedTuple):
    glyphs: Glyphs
    """With `ILLEGIBLE` for each character that cannot be trusted."""
    symbols: Bool[np.ndarray, "glyphs"]
    """The illegible glyphs that are no text: bullets, icons, tick boxes, bars."""


def check_maps(
    page: Page, glyphs: Glyphs, handles: Int[np.ndarray, "texts"], drawn: Bool[np.ndarray, "glyphs"]
) -> Mapped:
    """`handles` has each text object's font. `drawn` leaves out an OCR layer, whose font has no shapes to check."""
    distinct, numbers = np.unique(handles, return_inverse=True)
    fonts, illegible = numbers[glyphs.owners], glyphs.among(ILLEGIBLE.__eq__)
    pictorial = are_pictorial(distinct)
    lettering = np.flatnonzero(drawn & ~pictorial[fonts])
    samples = lettering[np.unique((fonts << 32 | glyphs.codes)[lettering], return_index=True)[1]]
    wrong = _are_wrong(page, glyphs.take(samples), fonts[samples], distinct)[fonts] & drawn
    symbols = illegible & ~wrong & (~drawn | pictorial[fonts] | _stand_alone(glyphs, fonts, illegible))
    glyphs.characters[wrong] = ILLEGIBLE
    return Mapped(glyphs, symbols)


def are_pictorial(handles: Int[np.ndarray, "fonts"]) -> Bool[np.ndarray, "fonts"]:
    """Whether each font is one of symbols, whatever characters it gives for them."""
    distinct, numbers = np.unique(handles, return_inverse=True)
    return np.array([bool(_PICTOGRAMS.search(_name(font))) for font in distinct.tolist()], bool)[numbers]


def _stand_alone(
    glyphs: Glyphs, fonts: Int[np.ndarray, "glyphs"], illegible: Bool[np.ndarray, "glyphs"]
) -> Bool[np.ndarray, "glyphs"]:
    """The glyphs of those fonts in which no illegible glyph is part of a word, as is so with bullets."""
    if not illegible.any():
        return illegible
    joined = (glyphs.breaks[1:] == JOINED) & (np.diff(fonts) == 0) & (np.diff(glyphs.codes) != 0)
    return ~np.isin(fonts, fonts[illegible & (np.r_[joined, False] | np.r_[False, joined])])


def reset_substitutes() -> None:
    """PDFium stands in for missing fonts with two variable ones, and measures glyphs at the width that it last drew.

    Drawing a narrow glyph in each makes a page's boxes and words independent of what was read before it.
    """
    with opened(_SUBSTITUTES) as document, loaded(document, 1) as page:
        texts = each("FPDFPage_GetObject", address(page.handle.raw), range(2))
        each("FPDFFont_GetGlyphPath", each("FPDFTextObj_GetFont", texts), ord("n"), 1.0)


def weights(texts: Texts) -> list[bool | None]:
    """Whether each text is bold. An OCR layer does not know, and the weight that PDFium gives is often wrong."""
    fonts, numbers = np.unique(texts.fonts, return_inverse=True)
    named = np.array([bool(_BOLD.search(_name(font))) or _is_styled_bold(font) for font in fonts.tolist()], bool)
    bold = (named | (each("FPDFFont_GetFlags", fonts).clip(0) & _FORCE_BOLD > 0))[numbers] | texts.thickened
    return [heavy if alpha else None for heavy, alpha in zip(bold.tolist(), texts.colours[:, 3].tolist(), strict=True)]


def _is_styled_bold(font: int) -> bool:
    """Printer drivers name their fonts by number, but leave the bold bit of `macStyle` in a TrueType `head` table."""
    if each("FPDFFont_GetIsEmbedded", [font])[0] != 1:
        return False
    size = int(outputs("FPDFFont_GetFontData", np.array([font]), 0, 0, dtype=np.uint64, width=1)[0, 0])
    program = np.empty(size, np.uint8)
    outputs("FPDFFont_GetFontData", np.array([font]), program.ctypes.data, size, dtype=np.uint64, width=1)
    directory = program[:512].tobytes()
    entry = directory.find(b"head")
    if not directory.startswith((b"\0\1\0\0", b"true", b"OTTO")) or entry % 16 != 12:
        return False
    style = int.from_bytes(directory[entry + 8 : entry + 12], "big") + 45
    return style < size and bool(program[style] & 1)


def _name(font: int) -> bytes:
    name = ctypes.create_string_buffer(256)
    each("FPDFFont_GetBaseFontName", [font], ctypes.addressof(name), len(name))
    return name.value


def _are_wrong(
    page: Page, samples: Glyphs, fonts: Int[np.ndarray, "samples"], handles: Int[np.ndarray, "fonts"]
) -> Bool[np.ndarray, "fonts"]:
    """Whether each font's glyphs, sampled once for each character, are not the characters that it gives."""

    def count(flags: Bool[np.ndarray, "samples"]) -> Int[np.ndarray, "fonts"]:
        return np.bincount(fonts[flags], minlength=len(handles))

    checked, misshapen, aligned = map(count, _check_heights(page, samples, fonts))
    sorts, unmapped = count(fonts >= 0), count(each("FPDFText_HasUnicodeMapError", *samples.places.T) == 1)
    # For want of a map PDFium gives the glyph's number, which is the character only in some fonts.
    numbered = (sorts > 2) & (unmapped > sorts / 2) & ((misshapen > 0.1 * checked) | (checked < sorts / 2))
    narrow = samples.among(_is_ideograph) & (np.minimum(*sides(samples.boxes).T) < 0.62 * samples.sizes)
    inked_space = count(samples.codes == ord(" ")) > 0
    belied = (misshapen >= np.maximum(3, 0.3 * checked)) | (count(_check_holes(samples, fonts, handles)) > 0)
    # Handwriting does not keep to the baseline, and has loops and gaps in any letter.
    typeset = aligned >= 0.55 * sorts
    return numbered | inked_space | (count(narrow) > np.maximum(2, sorts / 2)) | (belied & typeset)


def _check_holes(
    samples: Glyphs, fonts: Int[np.ndarray, "samples"], handles: Int[np.ndarray, "fonts"]
) -> Bool[np.ndarray, "samples"]:
    """The glyphs with a hole too many, where others of their font's digits, capitals or small letters lack theirs."""
    groups = 3 * fonts + np.select([samples.among(str.isdigit), samples.among(str.isupper)], [1, 2])
    closed = samples.among(_CLOSED.__contains__)
    unholed = np.zeros_like(closed)
    unholed[closed] = _count_contours(handles[fonts[closed]], samples.codes[closed]) == 1
    lacking = (4 * np.bincount(groups, unholed) >= np.bincount(groups, closed).clip(1))[groups]
    holed = samples.among(_OPEN.__contains__) & lacking
    holed[holed] = list(map(_has_hole, handles[fonts[holed]].tolist(), samples.codes[holed].tolist()))
    return holed


def _is_ideograph(text: str) -> bool:
    return len(text) == 1 and text.isalpha() and unicodedata.east_asian_width(text) == "W"


def _check_heights(
    page: Page, samples: Glyphs, fonts: Int[np.ndarray, "samples"]
) -> tuple[Bool[np.ndarray, "samples"], Bool[np.ndarray, "samples"], Bool[np.ndarray, "samples"]]:
    """Which characters have a known height, which of those their glyphs belie, and which glyphs rest on the line."""
    inks, down = ink_boxes(page, samples.places), directions(samples.angles + 90)
    heights = (sides(inks) * np.abs(down)).sum(axis=1)
    depths = ((middles(inks) * down).sum(axis=1) + heights / 2 - samples.baselines) / np.maximum(heights, 0.01)
    tallest = np.full(fonts.max(initial=0) + 1, 0.5)
    level = np.abs(down).max(axis=1) > 0.999
    np.maximum.at(tallest, fonts[level], (heights / samples.sizes)[level])
    shares = heights / samples.sizes / tallest[fonts]
    hanging, standing, small = (samples.among(kind.__contains__) & level for kind in (_HANGING, _STANDING, _SMALL))
    wrong = (standing & (depths > 0.2)) | ((standing | hanging) & (shares < 0.3)) | (small & (shares > 0.55))
    return hanging | standing | small, wrong, np.abs(depths) * heights < 0.022 * samples.sizes


def _outline(
    fonts: Int[np.ndarray, "glyphs"], codes: Int[np.ndarray, "glyphs"]
) -> tuple[Int[np.ndarray, "segments"], Int[np.ndarray, "segments"], Bool[np.ndarray, "segments"]]:
    """The segments of some glyphs, the glyph that each belongs to, and whether it starts a contour."""
    paths = each("FPDFFont_GetGlyphPath", fonts, codes, 1.0)
    counts = each("FPDFGlyphPath_CountGlyphSegments", paths).clip(0)
    owners = np.repeat(np.arange(len(paths)), counts)
    indices = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
    segments = each("FPDFGlyphPath_GetGlyphPathSegment", paths[owners], indices)
    return segments, owners, each("FPDFPathSegment_GetType", segments) == raw.FPDF_SEGMENT_MOVETO


def _count_contours(fonts: Int[np.ndarray, "glyphs"], codes: Int[np.ndarray, "glyphs"]) -> Int[np.ndarray, "glyphs"]:
    _, owners, starts = _outline(fonts, codes)
    return np.bincount(owners[starts], minlength=len(codes))


def _has_hole(font: int, code: int) -> bool:
    """Whether one contour lies within another. Strokes that only overlap, as in variable fonts, do not."""
    segments, _, moves = _outline(np.array([font]), np.array([code]))
    starts = np.flatnonzero(moves)
    if len(starts) < 2:
        return False
    points = outputs("FPDFPathSegment_GetPoint", segments, dtype=np.float32, width=2)
    lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    return bool(((lows[:, None] > lows) & (highs[:, None] < highs)).all(axis=2).any())
