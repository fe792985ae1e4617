"""From the pieces of text that engines give, be they parts of words or paragraphs, to words and lines."""

import math
import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

import numpy as np

from jaxlink.document import geometry, ticks
from jaxlink.document.form import Box, Word, check_size
from jaxlink.document.tokens import character_width, right_to_left
from jaxlink.io.formats.schema import Polygon

_LEADING, _LINE_HEIGHT, _FILL = 1.2, 0.85, 0.9
"""In ems, from one line to the next and of one line's box; and the share of a paragraph's width that a line takes."""
_BREAKABLE = re.compile(r"[\u3001-\u9fff]\s*|[^\s\u3001-\u9fff]+\s*")
_SIGNS = {*ticks.MARKS, *ticks.EMPTY_BOXES, "x", "X", "[x]", "[X]", "[]", "[", "]"}
"""What OCR makes of a tick box."""


def ems(text: str) -> float:
    return sum(map(character_width, text))


def glued(pieces: Iterable[tuple[Word, bool]]) -> list[Word]:
    """Pieces such as `9`, `/` and `14` as one word. Each comes with whether the text goes on after it with no space."""
    groups, goes_on = list[list[Word]](), False
    for word, unspaced in pieces:
        if not (goes_on and _touch(groups[-1][-1], word)):
            groups.append([])
        groups[-1].append(word)
        goes_on = unspaced
    return [group[0] if len(group) == 1 else _joined(group) for group in groups]


def _touch(before: Word, after: Word) -> bool:
    (ax, ay, ar, ab), (bx, by, br, bb) = before.box, after.box
    height = max(min(ar - ax, ab - ay), min(br - bx, bb - by))
    near = max(ax - br, bx - ar, ay - bb, by - ab) <= height
    return near and not (ticks.is_tick_box(before.text) or ticks.is_tick_box(after.text))


def _joined(words: list[Word]) -> Word:
    known = [word.confidence for word in words if word.confidence is not None]
    text, box = "".join(word.text for word in words), geometry.hull(word.box for word in words)
    return replace(words[0], text=text, box=box, confidence=min(known, default=None))


def stacked(block: Word) -> list[Word]:
    """The lines of a text that has only one box for all, flush with the side where they start."""
    lines = [line.strip() for line in block.text.split("\n") if line.strip()]
    check_size(len(lines))
    if len(lines) < 2:
        return [replace(block, text=line) for line in lines]
    left, top, right, bottom = block.box
    em = (bottom - top) / (_LEADING * (len(lines) - 1) + _LINE_HEIGHT)
    stretch = (right - left) / (max(map(ems, lines)) or 1)
    words = []
    for number, line in enumerate(lines):
        width, y = stretch * ems(line), top + number * _LEADING * em
        x = right - width if right_to_left(line) else left
        words.append(replace(block, text=line, box=(x, y, x + width, y + _LINE_HEIGHT * em)))
    return words


def wrapped(text: str, box: Box) -> list[Word]:
    """A paragraph as lines. Where it does not say where they break, it has as many as let its letters fill its box."""
    pieces, (width, height) = _BREAKABLE.findall(text), (box[2] - box[0], box[3] - box[1])
    if "\n" in text.strip() or len(pieces) < 2 or min(width, height) <= 0:
        return stacked(Word(text, box))
    widths = list(map(ems, pieces))
    # With n lines, an em is both height / (LEADING * n - gap) and n * FILL * width / the text's ems.
    total, gap = sum(widths) or 1, _LEADING - _LINE_HEIGHT
    root = (gap + math.sqrt(gap**2 + 4 * _LEADING * total * height / width / _FILL)) / (2 * _LEADING)
    count = max(1, round(min(root, len(pieces))))
    places = (int((end - own / 2) / total * count) for own, end in zip(widths, accumulate(widths), strict=True))
    lines = groupby(zip(places, pieces, strict=True), lambda placed: placed[0])
    return stacked(Word("\n".join("".join(piece for _, piece in line) for _, line in lines), box))


def tick(ticked: bool) -> str:
    return ticks.TICKED if ticked else ticks.UNTICKED


def with_ticks(words: Sequence[Word], marks: Sequence[Word]) -> list[Word]:
    """The words and the selection marks. A mark that is given twice, or was also read as a sign, counts once."""
    check_size(max(len(words), len(marks)))
    boxes = geometry.as_array(mark.box for mark in marks)
    signs = {index for index, word in enumerate(words) if word.text in _SIGNS and geometry.hold(boxes, word.box).any()}
    own = [mark for index, mark in enumerate(marks) if not geometry.hold(boxes[:index], mark.box).any()]
    return [word for index, word in enumerate(words) if index not in signs] + own


def in_page_unit(words: Sequence[Word], point: float | None) -> tuple[Word, ...]:
    """Words whose sizes are in points. Where the length of a point is not known, their boxes' heights suggest it."""
    sized = [min(w.box[2] - w.box[0], w.box[3] - w.box[1]) / _LINE_HEIGHT / w.size for w in words if w.size]
    scale = point or statistics.median(sized or [0])
    return tuple(replace(word, size=round(word.size * scale, 2) or None) if word.size else word for word in words)


def stated_angle(degrees: float) -> float:
    """An engine's own angle, clockwise, in the range and with the tolerance of those that are measured."""
    return geometry.text_angle(geometry.turn(np.array([[1.0, 0.0]]), degrees))


def angle_of_outlines(outlines: Iterable[Polygon]) -> float:
    """From quadrilaterals that start at their text's own top left corner."""
    tops = [(quad[1][0] - quad[0][0], quad[1][1] - quad[0][1]) for quad in outlines if len(quad) == 4]
    return geometry.text_angle(np.array(tops, float).reshape(-1, 2))


def angle_of_lines(lines: Iterable[Sequence[Word]], stated: Sequence[float] = ()) -> float:
    """From the first word of each line to its last. Where no line has two, the angles that they state count."""
    spans = []
    for line in (line for line in lines if len(line) > 1):
        first, last = (np.add(word.box[:2], word.box[2:]) / 2 for word in (line[0], line[-1]))
        span = last - first
        # Some engines list right-to-left words as they are read, and some as they stand.
        spans.append(-span if span[0] < -abs(span[1]) and right_to_left("".join(w.text for w in line)) else span)
    if not spans and stated:
        return stated_angle(statistics.median_low(stated))
    return geometry.text_angle(np.array(spans).reshape(-1, 2))
