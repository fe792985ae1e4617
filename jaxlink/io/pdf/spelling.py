"""From the glyphs that are drawn to the characters that are read: double strikes, accents, raised digits, direction."""

import re
import unicodedata

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxlink.document.boxes import distances, middles, sides
from jaxlink.document.tokens import right_to_left
from jaxlink.io.pdf.glyphs import JOINED, SPACED, UNKNOWN, Glyphs, directions

_RESTRIKE = 0.12
"""The furthest, in ems, that a second strike or a shadow lies from the first."""
_ACCENTS = {
    **{accent: unicodedata.normalize("NFKD", accent)[1] for accent in "´¨¯¸˘˙˚˛˜˝"},
    **dict(zip("`ˋˊˆ^~ˇˉ", "\u0300\u0300\u0301\u0302\u0302\u0303\u030c\u0304", strict=True)),
}
_DOTLESS = str.maketrans("ıȷ", "ij")
_RAISED, _LOWERED = (dict(zip("0123456789", digits, strict=True)) for digits in ("⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"))
_ORDINALS = ("st", "nd", "rd", "th", "er")
_RUNS_RIGHT = re.compile(r"[L$]+(?:N+[L$]+)*")
_MIRRORED = str.maketrans("()[]", ")(][")
_ARABIC_LIGATURES = {unicodedata.normalize("NFKC", ligature) for ligature in "\ufef5\ufef7\ufef9\ufefb\ufdf2"}


def spell(glyphs: Glyphs) -> Glyphs:
    return _mark_scripts(_attach_accents(_order_visually(_strike_once(glyphs))))


def extents(glyphs: Glyphs) -> tuple[Float[np.ndarray, "glyphs"], Float[np.ndarray, "glyphs"]]:
    """Where each glyph starts and ends along its own baseline."""
    along = directions(glyphs.angles)
    middle, half = (middles(glyphs.boxes) * along).sum(axis=1), (sides(glyphs.boxes) * np.abs(along)).sum(axis=1) / 2
    return middle - half, middle + half


def gaps(glyphs: Glyphs) -> Float[np.ndarray, "glyphs"]:
    """The room between each glyph's box and the one before it, in the larger of their ems."""
    return np.r_[np.inf, distances(glyphs.boxes) / np.maximum(glyphs.sizes[:-1], glyphs.sizes[1:])]


def in_line(glyphs: Glyphs) -> Bool[np.ndarray, "glyphs"]:
    """Whether each glyph is on the line of the one before it."""
    turns = np.abs((np.diff(glyphs.angles) + 180) % 360 - 180)
    shifts = (np.diff(middles(glyphs.boxes), axis=0) * directions(glyphs.angles[1:] + 90)).sum(axis=1)
    return np.r_[False, (turns < 5) & (np.abs(shifts) < 0.6 * np.maximum(glyphs.sizes[:-1], glyphs.sizes[1:]))]


def _strike_once(glyphs: Glyphs) -> Glyphs:
    """Bold and shadows are faked by drawing a glyph again, a little to one side. The first string to do so is kept."""
    order, again = _find_strikes(glyphs)
    if not again.any():
        return glyphs
    owners, extra, doubled = glyphs.owners[order], np.zeros_like(again), np.zeros_like(again)
    first = np.minimum.reduceat(owners, np.flatnonzero(~again))[np.cumsum(~again) - 1]
    extra[order] = owners != first
    doubled[order] = (
        again & (np.diff(owners, prepend=-1) == 0) & np.r_[False, np.diff(glyphs.boxes[order], axis=0).any(axis=1)]
    )
    # Where two different words overlap, a letter of one can meet its like in the other by chance.
    return glyphs.where(~(doubled | (extra & (glyphs.share_of_word(extra) > 0.5))))


def _find_strikes(glyphs: Glyphs) -> tuple[Int[np.ndarray, "glyphs"], Bool[np.ndarray, "glyphs"]]:
    """An order in which the strikes of a glyph follow each other, and whether each in it repeats the one before."""
    x, y = middles(glyphs.boxes).T
    reach = np.minimum(_RESTRIKE * glyphs.sizes, 0.6 * np.minimum(*sides(glyphs.boxes).T))
    order = np.lexsort((y, glyphs.codes))
    rows = np.cumsum(np.r_[True, (np.diff(glyphs.codes[order]) != 0) | (np.diff(y[order]) > reach[order[1:]])])
    order = order[np.lexsort((x[order], rows))]
    near = np.maximum(np.abs(np.diff(x[order])), np.abs(np.diff(y[order]))) <= reach[order[1:]]
    alike = np.abs(np.diff(glyphs.sizes[order])) <= reach[order[1:]]
    return order, np.r_[False, (np.diff(rows) == 0) & near & alike]


def _order_visually(glyphs: Glyphs) -> Glyphs:
    """Put the lines that hold Hebrew or Arabic from left to right, whatever order PDFium has guessed for them."""
    leftward = glyphs.among(right_to_left)
    if not leftward.any():
        return glyphs
    lines = np.cumsum(~in_line(glyphs))
    mixed = np.isin(lines, lines[leftward])
    order = np.lexsort((_ligature_order(glyphs), np.where(mixed, np.add(*extents(glyphs)), 0), lines))
    ordered = glyphs.take(order)
    ordered.breaks[mixed] = UNKNOWN
    return ordered


def _ligature_order(glyphs: Glyphs) -> Int[np.ndarray, "glyphs"]:
    """PDFium reverses the letters that a font gives for a ligature, but not those that it decomposes one into."""
    order = np.arange(len(glyphs.codes))
    starts = np.flatnonzero(np.r_[True, np.diff(glyphs.boxes, axis=0).any(axis=1), True])
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        if end - start > 1 and "".join(glyphs.characters[start:end]) in _ARABIC_LIGATURES:
            order[start:end] *= -1
    return order


def read_leftwards(characters: list[str]) -> str:
    """A Hebrew or Arabic word, from its glyphs as they stand. Numbers and Latin letters in it still run rightwards."""
    kinds = "".join(
        "R" if right_to_left(c) else "L" if c.isalnum() else "$" if c in "$€£%" else "N" for c in characters
    )
    for match in _RUNS_RIGHT.finditer(kinds):
        characters[match.start() : match.end()] = characters[match.start() : match.end()][::-1]
    # Producers and PDFium both mirror some brackets, so only its place says which way one faces.
    text = re.sub(r"^[)\]]", lambda match: match[0].translate(_MIRRORED), "".join(characters[::-1]))
    return re.sub(r"[(\[](?=\W*$)", lambda match: match[0].translate(_MIRRORED), text)


def _attach_accents(glyphs: Glyphs) -> Glyphs:
    """TeX and others draw an accent as a glyph of its own, over the letter before it or after it."""
    accents = glyphs.among(lambda text: text in _ACCENTS or (len(text) == 1 and unicodedata.combining(text)))
    if not accents.any():
        return glyphs
    starts, ends = extents(glyphs)
    letters, characters = np.flatnonzero(glyphs.among(str.isalpha) & ~accents), glyphs.characters.copy()
    kept = np.ones(len(accents), bool)
    for index in np.flatnonzero(accents).tolist():
        place, middle = int(np.searchsorted(letters, index)), (starts[index] + ends[index]) / 2
        near = letters[max(place - 12, 0) : place + 12]
        level = np.abs(glyphs.baselines[near] - glyphs.baselines[index]) < 0.6 * glyphs.sizes[near]
        bases = near[level & (starts[near] < middle) & (middle < ends[near])]
        if len(bases) and (characters[index] in _ACCENTS or right_to_left(characters[bases[0]])):
            mark = _ACCENTS.get(characters[index], characters[index])
            characters[bases[0]] = unicodedata.normalize("NFC", characters[bases[0]].translate(_DOTLESS) + mark)
            kept[index] = False
    return glyphs._replace(characters=characters).where(kept)


def _mark_scripts(glyphs: Glyphs) -> Glyphs:
    """A raised or lowered digit becomes its Unicode form, so that a footnote's mark does not add to an amount."""
    shifts = np.diff(glyphs.baselines) / np.maximum(glyphs.sizes[:-1], glyphs.sizes[1:])
    steps = np.r_[False, np.abs(shifts) > 0.08]
    touching = (gaps(glyphs) < 0.2) & in_line(glyphs) & (glyphs.breaks != SPACED)
    edges = np.flatnonzero(np.r_[~touching | steps, True])
    for step in np.flatnonzero(steps & touching).tolist():
        place = int(np.searchsorted(edges, step))
        if _shift(glyphs, np.arange(step, edges[place + 1]), step - 1):
            glyphs.breaks[step] = JOINED
        else:
            _shift(glyphs, np.arange(edges[place - 1], step), step)
    return glyphs


def _shift(glyphs: Glyphs, script: Int[np.ndarray, "script"], base: int) -> bool:
    """Rewrite the digits among some glyphs if those are a superscript or a subscript of the one beside them."""
    rise = (glyphs.baselines[base] - glyphs.baselines[script[0]]) / glyphs.sizes[base]
    ratio, beside = glyphs.sizes[script[0]] / glyphs.sizes[base], glyphs.characters[base]
    smaller = ratio < 0.87 and (rise > 0.15 or rise < -0.08)
    if not (smaller or (ratio < 1.01 and rise > 0.28)) or not (beside.isalnum() or beside in ".,:;)%€*"):
        return False
    if beside.isdigit() and "".join(glyphs.characters[script]) in _ORDINALS:
        return True
    if len(script) > 5 or not any(character in _RAISED for character in glyphs.characters[script]):
        return False
    forms = _RAISED if rise > 0 else _LOWERED
    glyphs.characters[script] = [forms.get(character, character) for character in glyphs.characters[script]]
    return True
