"""From what the network has seen to a page's tick boxes, and what OCR made of them."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
from jaxtyping import Bool, Float

from jaxlink.document import geometry
from jaxlink.document.boxes import dots, overlaps, sides
from jaxlink.document.form import Word
from jaxlink.document.geometry import Boxes
from jaxlink.document.ticks import EMPTY_BOXES, MARKS, TICKED, UNTICKED
from jaxlink.io.graphics import readings
from jaxlink.io.graphics.readings import Reading
from jaxlink.io.graphics.tick_network import EMPTY, MARKED, SOLID, Sightings

CROSSES = frozenset(MARKS + "Xx×✕✖Vv")
"""What is typed to tick a box."""
FRAMES = frozenset(EMPTY_BOXES + MARKS + "○◯⚪◎◉●⦿❍❐❒⬜⬛◼")
"""Characters that may be a tick box."""

SURE = 0.96
"""The chance from which a box needs no other of its kind."""
_LIKELY = 0.65
_SIGNS = FRAMES | frozenset("×✕✖囗☉⊗⊙")
_LETTERS = CROSSES | frozenset("OoDQ0〇[]|口ロ区凶回図日曰团图因四风冈")
"""What OCR reads for a box, but also for the text beside it."""
_IS_PLAIN = re.compile(r"([A-Z]{3,}|[A-Za-z][a-z]{2,}|[0-9][0-9.,-]{2,})[.,]?").fullmatch


def choose(seen: Sightings, least: float = SURE) -> tuple[Boxes, list[str]]:
    """The tick boxes and their signs. A doubtful one needs a sure one of its size on the page.

    A solid one needs that in its own row or column, for it is otherwise a bullet.
    """
    empty, marked, solid = seen.chances[:, [EMPTY, MARKED, SOLID]].T
    framed, sure = solid < 0.1, empty + marked > least
    likely = ~sure & (empty + marked + solid > _LIKELY)
    kept = sure.copy()
    kept[likely] = _have_peers(seen.boxes[likely], seen.boxes[sure], framed[likely])
    return seen.boxes[kept], [TICKED if ticked else UNTICKED for ticked in (marked + solid > empty)[kept]]


def _have_peers(
    boxes: Boxes, others: Float[np.ndarray, "others 4"], anywhere: Bool[np.ndarray, "boxes"]
) -> Bool[np.ndarray, "boxes"]:
    def has_peer(box: np.ndarray, free: bool) -> bool:
        alike = (np.abs(np.log(sizes / (box[2:] - box[:2]))) < 0.22).all(axis=1)
        return bool((alike & (free | (geometry.shared_lengths(box, others) > sizes / 2).any(axis=1))).any())

    sizes = sides(others)
    return np.array(list(map(has_peer, boxes, anywhere)), bool)


def are_letters(boxes: Boxes, words: Sequence[Word], angle: float) -> Bool[np.ndarray, "boxes"]:
    """The upright boxes that lie well within a plain word, as the O of a square typeface does."""
    plain = geometry.upright(geometry.as_array(word.box for word in words if _IS_PLAIN(word.text)), angle)
    box, word = overlaps(dots(boxes), plain, 0)
    margins = ((boxes[box] - plain[word]) * (1, 1, -1, -1))[:, ::2].min(axis=1)
    return np.bincount(box[margins > 0.25 * sides(boxes)[box, 0]], minlength=len(boxes)) > 0


def as_words(boxes: Boxes, signs: list[str], angle: float) -> list[Word]:
    return [Word(sign, readings.on_page(box, angle)) for box, sign in zip(boxes, signs, strict=True)]


def without_readings(words: Sequence[Word], angle: float, boxes: Boxes, symbols: str = "") -> list[Word]:
    """Without what was read for some upright tick boxes and their marks. `symbols` may stand for a box too."""
    return readings.without(words, angle, boxes, partial(_read_for, _LETTERS | set(symbols)))


def _read_for(letters: frozenset[str], tick: Float[np.ndarray, "4"], word: Reading) -> Bool[np.ndarray, "characters"]:
    width, shared = tick[2] - tick[0], geometry.shared_lengths(tick, word.box[None])[0, 0]
    if len(word.text) <= 3 and shared > 0.6 * (word.box[2] - word.box[0]):
        return np.ones(len(word.text), bool)
    if shared < 0.25 * width and not _SIGNS & set(word.text):
        return np.zeros(len(word.text), bool)
    reaches = np.array([1.3 if character in _SIGNS else 0.6 * (character in letters) for character in word.text])
    return np.abs(word.middles - (tick[0] + tick[2]) / 2) < reaches * width
