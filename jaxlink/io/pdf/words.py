"""Glyphs joined into words, the angle at which the page lies, and the watermarks that are no part of it."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxlink.document import geometry
from jaxlink.document.boxes import distances, middles, overlapped, overlaps, sides
from jaxlink.document.form import Graphics, Word, check_size
from jaxlink.document.tokens import right_to_left
from jaxlink.io.graphics.columns import crossings
from jaxlink.io.pdf import spelling
from jaxlink.io.pdf.glyphs import GUESSED, ILLEGIBLE, UNKNOWN, Glyphs, directions

_SYMBOL = 0xFFFC
"""Unicode's object replacement character."""
_SPACE = 0.22
"""The gap, in ems, that parts two words."""
_NARROW_SPACE = 0.12
_CELL_GAP = 0.04
_TRACKING = (0.08, 0.7)
"""The least and the most ems between the letters of a word that is spaced out."""
_FAINT = 0.55
"""How light a watermark is, from 0 for black to 1 for white."""
_TRANSLUCENT = 0.7
_LUMA = (0.3, 0.59, 0.11)
"""How much red, green and blue add to lightness."""


class Runs(NamedTuple):
    """Words, with the look of their first glyphs."""

    texts: list[str]
    boxes: Float[np.ndarray, "runs 4"]
    owners: Int[np.ndarray, "runs"]
    sizes: Float[np.ndarray, "runs"]
    angles: Float[np.ndarray, "runs"]
    symbols: Bool[np.ndarray, "runs"]

    def where(self, kept: Bool[np.ndarray, "runs"]) -> "Runs":
        if kept.all():
            return self
        texts = [text for text, keep in zip(self.texts, kept.tolist(), strict=True) if keep]
        return Runs(texts, *(column[kept] for column in self[1:]))

    @property
    def legible(self) -> Bool[np.ndarray, "runs"]:
        return np.array([ILLEGIBLE not in text for text in self.texts], bool)


def join(
    glyphs: Glyphs, symbols: Bool[np.ndarray, "glyphs"], graphics: Graphics | None = None, angle: float = 0.0
) -> Runs:
    """The words of a page that lies at `angle`. Each of the `symbols`, such as a bullet or an icon, stands alone."""
    if not len(glyphs.codes):
        return Runs([], glyphs.boxes, glyphs.owners, glyphs.sizes, glyphs.angles, symbols)
    glyphs = spelling.spell(glyphs._replace(codes=np.where(symbols, _SYMBOL, glyphs.codes)))
    alone = glyphs.codes == _SYMBOL
    gaps = spelling.gaps(glyphs)
    opening = _starts(glyphs, gaps) | alone | np.r_[True, alone[:-1]]
    if graphics:
        opening[_new_cells(glyphs, np.where(opening, 0, gaps), graphics, angle)] = True
    starts = np.flatnonzero(opening)
    check_size(len(starts))
    lows, highs = np.minimum.reduceat(glyphs.boxes[:, :2], starts), np.maximum.reduceat(glyphs.boxes[:, 2:], starts)
    looks = (column[starts] for column in (glyphs.owners, glyphs.sizes, glyphs.angles, alone))
    return Runs(_texts(glyphs, starts), np.hstack([lows, highs]), *looks)


def _new_cells(
    glyphs: Glyphs, gaps: Float[np.ndarray, "glyphs"], graphics: Graphics, angle: float
) -> Int[np.ndarray, "starts"]:
    """The glyphs that follow an upright line and a gap. Without a gap, a word only runs over the edge of its cell."""
    apart = np.flatnonzero(gaps > _CELL_GAP)
    if not len(apart):
        return apart
    before, after = (geometry.upright(glyphs.boxes[indices], angle) for indices in (apart - 1, apart))
    steps = np.stack([middles(before)[:, 0], after[:, 1], middles(after)[:, 0], after[:, 3]], axis=1)
    return apart[crossings(steps, graphics, angle)[0]]


def _starts(glyphs: Glyphs, gaps: Float[np.ndarray, "glyphs"]) -> Bool[np.ndarray, "glyphs"]:
    """The glyphs that follow a space, a jump or a turn."""
    in_line = spelling.in_line(glyphs)
    unknown = glyphs.breaks == UNKNOWN
    starts = (glyphs.breaks >= GUESSED) | (gaps > np.where(unknown, _NARROW_SPACE, _SPACE)) | (unknown & ~in_line)
    starts[1:] |= np.abs((np.diff(glyphs.angles) + 180) % 360 - 180) > 5
    edges = np.flatnonzero(~in_line | (gaps > _TRACKING[1]) | (glyphs.breaks > GUESSED))
    for start, end in _tracked(glyphs, gaps, edges):
        inner = gaps[start + 1 : end]
        starts[start + 1 : end] = inner > np.median(inner) + 0.16
    return starts


def _tracked(glyphs: Glyphs, gaps: Float[np.ndarray, "glyphs"], edges: Int[np.ndarray, "edges"]) -> list[list[int]]:
    """The stretches between `edges` in which nearly all letters stand apart."""
    wide = (gaps > _TRACKING[0]) & glyphs.among(lambda text: text not in ".·…_" and not right_to_left(text))
    wide[edges] = False
    spans = np.stack([edges, np.r_[edges[1:], len(gaps)]], axis=1)
    counts = np.diff(spans)[:, 0] - 1
    # Two or three digits that stand apart are likelier to be the cells of a table, unless one string holds them.
    guessed = np.add.reduceat(glyphs.breaks == GUESSED, edges) - (glyphs.breaks[edges] == GUESSED) > 0
    least = np.where(guessed & ~np.logical_and.reduceat(glyphs.among(str.isalpha), edges), 3, 1)
    dots = np.add.reduceat(glyphs.codes == ord("."), edges).clip(max=2)
    return spans[(counts >= least) & (np.add.reduceat(wide, edges) >= np.maximum(0.8 * (counts - dots), 1))].tolist()


def _texts(glyphs: Glyphs, starts: Int[np.ndarray, "runs"]) -> list[str]:
    characters, texts = glyphs.characters.tolist(), []
    for start, end in pairwise([*starts.tolist(), len(characters)]):
        text = "".join(characters[start:end])
        if not text.isascii():
            if any(map(right_to_left, text)):
                text = spelling.read_leftwards(characters[start:end])
            # PDFium gives a character beyond the basic plane as two halves.
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        texts.append(text)
    return texts


def without_watermarks(runs: Runs, colours: Int[np.ndarray, "texts 4"]) -> tuple[Runs, float]:
    """The words that are the page's own, and the angle at which they lie."""
    faint = is_faint(colours)[runs.owners]
    if faint.any() and not faint.all():
        kept = ~_pale_tiles(runs, faint)
        runs, faint = runs.where(kept), faint[kept]
    tiled = is_slanted(runs.angles)
    if not (faint.any() or tiled.any()):
        return runs, _angle(runs)
    tiled[tiled] = _repeats(runs.where(tiled)) > 1
    plain = ~(is_slanted(runs.angles) & (faint | tiled))
    angle = _angle(runs.where(plain) if plain.any() else runs)
    slanted = is_slanted(runs.angles - angle)
    large = runs.sizes > 2.5 * np.median(runs.sizes[~slanted]) if not slanted.all() else slanted
    return runs.where(~(slanted & (faint | large | tiled)) & ~_behind(runs, faint & large)), angle


def is_faint(colours: Int[np.ndarray, "texts 4"]) -> Bool[np.ndarray, "texts"]:
    """Whether each colour is pale or translucent. That of unpainted text is neither."""
    paint = colours / 255
    lightness, alpha = 1 - (1 - paint[:, :3] @ _LUMA) * paint[:, 3], paint[:, 3]
    return (alpha > 0) & ((lightness > _FAINT) | (alpha < _TRANSLUCENT))


def _pale_tiles(runs: Runs, faint: Bool[np.ndarray, "runs"]) -> Bool[np.ndarray, "runs"]:
    """Pale words that recur down the page, and lie at any angle to the dark text or run through it here and there."""
    tiles = faint.copy()
    tiles[faint] = _repeats(runs.where(faint)) > 2
    if tiles.sum() < 0.75 * faint.sum():  # Pale prose repeats some of its words too.
        return np.zeros_like(tiles)
    dark, texts = runs.where(~faint), np.array(runs.texts)
    turned = np.abs((runs.angles[:, None] - np.unique(dark.angles.round()) + 180) % 360 - 180).min(axis=1) > 2
    crossing = tiles & overlapped(runs.boxes, dark.boxes, 0.6)
    if len(set(runs.owners[crossing])) < 2:  # One long value may run into a pale label.
        return tiles & turned
    return tiles & (turned | np.isin(texts, texts[crossing]))


def _angle(runs: Runs) -> float:
    return geometry.text_angle(directions(runs.angles) * np.array(list(map(len, runs.texts)), float)[:, None])


def is_slanted(angles: Float[np.ndarray, "runs"]) -> Bool[np.ndarray, "runs"]:
    return np.abs((angles + 45) % 90 - 45) > 10


def _repeats(runs: Runs) -> Int[np.ndarray, "runs"]:
    """On how many levels of the page each word stands at its angle. Slanted column headings all stand on one."""
    keys = list(zip(runs.texts, runs.angles.round().tolist(), strict=True))
    levels: dict[tuple[str, float], set[int]] = {}
    for key, level in zip(keys, (runs.boxes[:, 1] // (5 * runs.sizes)).tolist(), strict=True):
        levels.setdefault(key, set()).add(level)
    return np.array([len(levels[key]) for key in keys], int)


def _behind(runs: Runs, marks: Bool[np.ndarray, "runs"]) -> Bool[np.ndarray, "runs"]:
    """Those of the `marks` whose string runs through other words."""
    crossed = np.flatnonzero(marks)[overlaps(runs.boxes[~marks], runs.boxes[marks] + _trim(runs.boxes[marks]), 0.8)[1]]
    return marks & np.isin(runs.owners, runs.owners[crossed])


def _trim(boxes: geometry.Boxes) -> geometry.Boxes:
    """What takes the room for ascenders and descenders off a box."""
    return sides(boxes)[:, 1:] * (0, 0.2, 0, -0.2)


def as_words(runs: Runs, upright: float, weights: list[bool | None]) -> list[Word]:
    """Each line that runs up a margin is one word, so that its words do not pass for those of the rows.

    `weights` says of each of the page's `Texts` whether it is bold.
    """
    boxes, bold = map(tuple, runs.boxes.round(2).tolist()), map(weights.__getitem__, runs.owners.tolist())
    words = list(map(Word, runs.texts, boxes, runs.sizes.round(1).tolist(), bold))
    near = distances(runs.boxes) < runs.sizes[1:]
    sideways = np.abs((runs.angles[1:] - upright) % 180 - 90) < 45
    for index in np.flatnonzero(sideways & near & (np.abs(np.diff(runs.angles)) < 5))[::-1].tolist():
        first, second = words[index : index + 2]
        box = geometry.hull([first.box, second.box])
        words[index : index + 2] = [replace(first, text=f"{first.text} {second.text}", box=box)]
    return words
