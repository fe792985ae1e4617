"""Text that runs across an upright line belongs to two cells, and is parted there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
from jaxtyping import Float, Int

from jaxlink.document import geometry
from jaxlink.document.boxes import grown, middles, overlaps, sides
from jaxlink.document.form import Graphics, Word
from jaxlink.document.geometry import Boxes
from jaxlink.document.tokens import character_width, right_to_left
from jaxlink.io.graphics.rules import hulls, is_level

_DOUBT = 0.6
"""How many ems a character may stand from where its word's box puts it."""


def crossings(
    boxes: Boxes, graphics: Graphics, angle: float
) -> tuple[Int[np.ndarray, "crossings"], Float[np.ndarray, "crossings"]]:
    """Each box of the upright page that an upright line runs through, and the x at which it does."""
    lines = geometry.turn(geometry.as_array(graphics.lines).reshape(-1, 2), -angle).reshape(-1, 4)
    lines = lines[~is_level(lines)]
    box, line = overlaps(boxes, grown(hulls(lines), 0.01), 0)
    crossed, lines = boxes[box], lines[line]
    shares = (middles(crossed)[:, 1] - lines[:, 1]) / sides(lines)[:, 1]
    x = lines[:, 0] + shares * sides(lines)[:, 0]
    through = _shared_height(crossed, hulls(lines))
    kept = (through > 0.7 * sides(crossed)[:, 1]) & (crossed[:, 0] < x) & (x < crossed[:, 2])
    return box[kept], x[kept]


def _shared_height(boxes: Boxes, others: Boxes) -> Float[np.ndarray, "boxes"]:
    return np.minimum(boxes[:, 3], others[:, 3]) - np.maximum(boxes[:, 1], others[:, 1])


def parted(words: Sequence[Word], graphics: Graphics, angle: float) -> tuple[Word, ...]:
    """OCR's words, cut at the lines that cross them. Where their characters stand is estimated from their widths."""
    boxes = geometry.upright(geometry.as_array(word.box for word in words), angle)
    cuts: dict[int, list[float]] = {}
    for index, x in zip(*(column.tolist() for column in crossings(boxes, graphics, angle)), strict=True):
        cuts.setdefault(index, []).append(x)
    return tuple(
        part
        for index, word in enumerate(words)
        for part in (_parts(word, boxes[index], sorted(cuts[index]), angle) if index in cuts else (word,))
    )


def _parts(word: Word, box: Float[np.ndarray, "4"], cuts: list[float], angle: float) -> Iterator[Word]:
    (left, top, right, bottom), text = box.tolist(), word.text
    edges = np.array([0, *accumulate(map(character_width, text))])
    ends = [(0, left)]
    for x in () if right_to_left(text) else cuts:
        place = _place(text, np.abs(edges - edges[-1] * (x - left) / (right - left)))
        if ends[-1][0] < place < len(text):
            ends.append((place, x))
    if len(ends) == 1:
        yield word
        return
    for (start, left_end), (end, right_end) in pairwise([*ends, (len(text), right)]):
        if part := text[start:end].strip("| "):
            hull = geometry.turned(np.array([(left_end, top, right_end, bottom)]), angle)[0].round(1)
            yield replace(word, text=part, box=tuple(hull.tolist()))


def _place(text: str, distances: Float[np.ndarray, "edges"]) -> int:
    """The character before which a line stands, or 0 where the text only runs over the edge of its cell."""
    near = [place for place in np.argsort(distances, kind="stable").tolist() if distances[place] < _DOUBT]
    if not near or near[0] in (0, len(text)):
        return 0
    pairs = {place: text[place - 1 : place + 1] for place in near if 0 < place < len(text)}
    return next((place for place, pair in pairs.items() if _is_seam(*pair)), 0)


def _is_seam(before: str, after: str) -> bool:
    """Whether one text is likely to end between two characters, and another to begin."""
    if {before, after} & {"|", " "} or (after in "$€£" and before.isalnum()):
        return True
    changes = before.isdigit() != after.isdigit() or (before.islower() and after.isupper())
    return changes and (before + after).isalnum()
