"""Which glyphs a reader sees.

The page's objects say which text could be unseen. Only that text is put to the test: the page is drawn with it and
without it, and a glyph is seen if it changes a pixel. So covers, clipping, layers and blending need no rules here.
"""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxlink.document.boxes import grown, overlapped, overlaps, sides
from jaxlink.document.geometry import Boxes
from jaxlink.io.pdf.glyphs import JOINED, SPACED, UNKNOWN, Glyphs, directions, ink_boxes, read_glyphs
from jaxlink.io.pdf.library import each
from jaxlink.io.pdf.objects import Objects
from jaxlink.io.pdf.page import Page, View, without
from jaxlink.io.pdf.pictures import outlines

_SCALE = 1.5
"""Pixels a point at which the page is drawn for the test."""
_ALIKE = 32
"""Colours that differ by no more than this, of 255, might not be told apart."""
_NOTICED = 6
"""The change in a pixel that counts as seen."""
_INK = 32
"""The contrast within a patch of a picture from which it has ink."""
_THICK = 3
"""Points of width from which a line can cover text."""
_MOST_ROUNDS = 6
_AWAY = 4096
"""A shift that takes an object off the page."""
_SAMPLES = np.stack(np.meshgrid([0.1, 0.3, 0.5, 0.7, 0.9], [0.25, 0.5, 0.75]), axis=-1).reshape(-1, 2)


class Seen(NamedTuple):
    glyphs: Glyphs
    transcript: Float[np.ndarray, "transcribed 4"]
    """The boxes of those glyphs that are the OCR layer of a picture."""
    drawn: Bool[np.ndarray, "glyphs"]
    """The others."""


def read_seen(page: Page, objects: Objects, annotations: Float[np.ndarray, "annotations 4"], layered: bool) -> Seen:
    """The glyphs that show, and those that transcribe a picture. In a `layered` file any text may be switched off."""
    glyphs = read_glyphs(page, objects.texts)
    annotated = overlapped(objects.texts.boxes, annotations)
    covered = annotated | _under_paths(objects)
    trusted = _plain_ocr_layer(objects, glyphs, covered)
    doubtful = (covered | _may_blend_in(objects) | layered) & ~trusted
    seen, transcript = ~doubtful[glyphs.owners], trusted[glyphs.owners]
    if not seen.all():
        seen, bare = _test(page, objects, glyphs, doubtful, bool(annotated.any()))
        transcript |= _transcribes(page, objects, glyphs, ~seen, bare)
        # A word that runs over the edge of its cell is kept whole, since a part of a number would be a wrong one.
        uncovered = ~(covered | overlapped(objects.texts.boxes, objects.images))
        seen |= uncovered[glyphs.owners] & (glyphs.share_of_word(seen) > 0)
    kept = _without_unseen(page, objects, glyphs, seen | transcript)
    return Seen(kept, glyphs.boxes[transcript], ~np.isin(kept.owners, glyphs.owners[transcript]))


def _under_paths(objects: Objects) -> Bool[np.ndarray, "texts"]:
    """Text that a path is painted over, or that lies on a path of its own colour."""
    texts, paths = objects.texts, objects.paths
    solid = np.flatnonzero((paths.filled | (paths.strokes >= _THICK)) & (sides(paths.boxes).min(axis=1) > 1.5))
    text, path = overlaps(texts.boxes, paths.boxes[solid])
    alike = np.abs(texts.colours[text, :3] - paths.colours[solid[path], :3]).max(axis=1) <= _ALIKE
    later = paths.order[solid[path]] > texts.order[text]
    return np.bincount(text[alike | later], minlength=len(texts.boxes)) > 0


def _may_blend_in(objects: Objects) -> Bool[np.ndarray, "texts"]:
    texts = objects.texts
    pale = (texts.colours[:, :3].min(axis=1) >= 255 - _ALIKE) | (texts.colours[:, 3] < 255)
    return pale | texts.masked | overlapped(texts.boxes, np.vstack([objects.images, objects.shadings]))


def _plain_ocr_layer(objects: Objects, glyphs: Glyphs, covered: Bool[np.ndarray, "texts"]) -> Bool[np.ndarray, "texts"]:
    """Unpainted text on one picture alone, where that is nearly all the page's text. It spares decoding the scan."""
    layer = (objects.texts.colours[:, 3] == 0) & ~covered
    layer[layer] = np.bincount(overlaps(objects.texts.boxes[layer], objects.images)[0], minlength=layer.sum()) == 1
    return layer & (layer[glyphs.owners].sum() > 0.9 * len(glyphs.owners))


def _test(
    page: Page, objects: Objects, glyphs: Glyphs, doubtful: Bool[np.ndarray, "texts"], annotations: bool
) -> tuple[Bool[np.ndarray, "glyphs"], View]:
    """Which glyphs are seen, and the page without its doubtful text."""
    texts = objects.texts
    rounds = np.full(len(doubtful), -1)
    rounds[doubtful] = _rounds(texts.boxes[doubtful])
    area, seen = grown(texts.boxes[doubtful], 2), ~doubtful[glyphs.owners]
    with without(texts.handles[doubtful]):
        bare = after = page.view(area, _SCALE, annotations)
    for turn in range(rounds.max() + 1):
        with without(texts.handles[rounds > turn]):
            before, after = after, page.view(area, _SCALE, annotations)
        tested = np.flatnonzero(rounds[glyphs.owners] == turn)
        seen[tested] = _changed(before, after, _cores(page, glyphs.take(tested)))
    return _settle_marks(glyphs, seen), bare


def _rounds(boxes: Boxes) -> Int[np.ndarray, "boxes"]:
    """Texts that overlap are drawn in different rounds, or the new total would vouch for the old one beneath it."""
    rounds = [0] * len(boxes)
    earlier: dict[int, list[int]] = {}
    pairs = np.sort(np.stack(overlaps(boxes, boxes)), axis=0)
    for first, second in pairs[:, pairs[0] != pairs[1]].T.tolist():
        earlier.setdefault(second, []).append(first)
    for index in sorted(earlier):
        rounds[index] = min(set(range(_MOST_ROUNDS)) - {rounds[other] for other in earlier[index]}, default=0)
    return np.array(rounds, int)


def _cores(page: Page, glyphs: Glyphs) -> Boxes:
    """The middle band of each letter and digit, so that an edge that sticks out from under a cover does not count."""
    boxes = ink_boxes(page, glyphs.places)
    upright = np.abs(directions(glyphs.angles + 90)).round()
    margins = 0.25 * upright * sides(boxes) + np.where(sides(boxes) > 2.5, 0.4 * (1 - upright), 0)
    margins[~glyphs.among(str.isalnum)] = 0
    return boxes + np.hstack([margins, -margins])


def _changed(before: View, after: View, boxes: Boxes) -> Bool[np.ndarray, "boxes"]:
    """A few pixels of each box settle nearly all, and the rest are compared in full."""
    edges = before.to_pixels(boxes)
    points = (edges[:, None, :2] + _SAMPLES * sides(edges)[:, None]).astype(int)
    columns, rows = np.minimum(points, np.array(before.pixels.shape[1::-1]) - 1).transpose(2, 0, 1)
    changes = np.abs(before.pixels[rows, columns].astype(np.int16) - after.pixels[rows, columns])
    changed = (changes.reshape(len(boxes), 3 * len(_SAMPLES)) > _NOTICED).any(axis=1)
    changed[~changed] = [
        np.abs(before.pixels[window].astype(np.int16) - after.pixels[window]).max(initial=0) > _NOTICED
        for window in before.windows(boxes[~changed])
    ]
    return changed


def _settle_marks(glyphs: Glyphs, seen: Bool[np.ndarray, "glyphs"]) -> Bool[np.ndarray, "glyphs"]:
    """A comma is too small to judge. It shares the fate of its neighbours in a word, where those agree."""
    if seen.all():
        return seen
    joined = (glyphs.breaks[1:] == JOINED) & (np.diff(glyphs.owners) == 0)
    inner = 1 + np.flatnonzero(joined[:-1] & joined[1:] & (seen[:-2] == seen[2:]) & ~glyphs.among(str.isalnum)[1:-1])
    seen[inner] = seen[inner - 1]
    return seen


def _transcribes(
    page: Page, objects: Objects, glyphs: Glyphs, unseen: Bool[np.ndarray, "glyphs"], bare: View
) -> Bool[np.ndarray, "glyphs"]:
    """The unseen words that lie where a picture has ink: unpainted on any picture, or painted beneath a whole scan."""
    if not unseen.any():
        return unseen
    unpainted = objects.texts.colours[glyphs.owners, 3] == 0
    scans = objects.images[sides(objects.images).prod(axis=1) > 0.5 * np.prod(page.size)]
    beneath = unseen & overlapped(glyphs.boxes, scans)
    upon = unseen & unpainted & overlapped(glyphs.boxes, np.vstack([objects.images, outlines(objects.paths)]), 0.1)
    inked = np.zeros(len(unseen), bool)
    inked[upon | beneath] = _has_ink(bare, glyphs.boxes[upon | beneath])
    inked, upon = (unseen & (glyphs.share_of_word(flags) >= 0.5) for flags in (inked, upon))
    # Hidden words on a letterhead meet its artwork by chance, whereas nearly all of an OCR layer meets ink.
    layers = [
        layer & inked for layer in (upon, beneath & (beneath.mean() > 0.5)) if inked[layer].sum() > layer.sum() / 2
    ]
    return np.any([np.zeros_like(unseen), *layers], axis=0)


def _has_ink(view: View, boxes: Boxes) -> list[bool]:
    inner = boxes + 0.25 * sides(boxes)[:, [0, 1, 0, 1]] * (0, 1, 0, -1)
    patches = (view.pixels[window][..., 1] for window in view.windows(inner))
    return [bool(patch.size) and int(patch.max()) - int(patch.min()) > _INK for patch in patches]


def _without_unseen(page: Page, objects: Objects, glyphs: Glyphs, kept: Bool[np.ndarray, "glyphs"]) -> Glyphs:
    """PDFium skips a character that repeats one in the same place, so what replaces hidden text is extracted anew."""
    texts = objects.texts
    hiding = np.bincount(glyphs.owners[~kept], minlength=len(texts.handles)) > 0
    rest = _cut_out(glyphs, kept)
    if not overlapped(texts.boxes[~hiding], glyphs.boxes[~kept], 0.1).any():
        return rest
    # It also skips a string that repeats an inactive one, unless that is moved out of the way.
    each("FPDFPageObj_Transform", texts.handles[hiding], 1, 0, 0, 1, _AWAY, _AWAY)
    with without(texts.handles[hiding]):
        others = read_glyphs(page, texts)
    each("FPDFPageObj_Transform", texts.handles[hiding], 1, 0, 0, 1, -_AWAY, -_AWAY)
    return _mend(rest.where(hiding[rest.owners]), glyphs.where(~kept), others)


def _cut_out(glyphs: Glyphs, kept: Bool[np.ndarray, "glyphs"]) -> Glyphs:
    """What is left of a string does not run into the next one."""
    rest = glyphs.where(kept)
    rest.breaks[(rest.breaks == UNKNOWN) & (np.diff(rest.owners, prepend=-1) != 0)] = SPACED
    return rest


def _mend(rest: Glyphs, hidden: Glyphs, others: Glyphs) -> Glyphs:
    """A glyph that stands exactly on a hidden one takes its place, so that a new digit joins the rest of its number."""
    hidden = hidden.where(np.isin(hidden.owners, rest.owners))
    new, old = overlaps(others.boxes, hidden.boxes)
    exact = np.abs(others.boxes[new] - hidden.boxes[old]).max(axis=1) < 0.25 * hidden.sizes[old]
    places = np.full(len(others.codes), -1)
    places[new[exact]] = hidden.places[old[exact], 1]
    patch = ~np.isin(others.owners, others.owners[places < 0])
    others.breaks[patch] = UNKNOWN
    rest.breaks[:1] = SPACED
    both = Glyphs(*map(np.concatenate, zip(others, rest, strict=True)))
    return both.take(np.argsort(np.r_[np.where(patch, places, -1), rest.places[:, 1]], kind="stable"))
