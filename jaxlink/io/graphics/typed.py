"""Tick boxes that are typed as brackets, as typewriters and plain-text forms have them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, compress

import numpy as np
from jaxtyping import Bool, Float

from jaxlink.document import geometry
from jaxlink.document.boxes import dots, overlapped, sides
from jaxlink.document.form import Box, Entity, Form, Word
from jaxlink.document.geometry import Boxes
from jaxlink.document.ticks import TICKED, UNTICKED
from jaxlink.io.graphics import readings, ticks
from jaxlink.io.graphics.readings import Reading

_MARK = "[Xx×✓✔✗✘√]"
_BRACKETS = re.compile(rf"(?!(?<=[\w\])])[\[(]x?[\])])(?:\[ *({_MARK}|_*) *\]|\( *({_MARK}|_*) *\))")
"""Not those of `f(x)` or `names[]`."""
_WIDEST = 3.2
"""In heights of the text. Wider brackets are there to write in."""


def with_typed(form: Form) -> Form:
    """The page with a tick box for each `[X]` and `[ ]`. A cross may also be a word or a field that lies over them."""
    found = list(_brackets(form))
    if not found:
        return form
    places, texts = geometry.as_array(box for box, _ in found), [text for _, text in found]
    written: tuple[Entity | Word, ...] = (*form.entities, *form.words)
    points = dots(geometry.upright(geometry.as_array(form.boxes()), form.angle))
    crosses = np.array([text.text in ticks.CROSSES for text in written])
    others = np.array([not re.search(r"[][()_]", text.text) for text in written]) & ~crosses
    ticked = np.array([bool(re.search(_MARK, text)) for text in texts]) | overlapped(places, points[crosses], 0)
    square, free = np.array([text[0] == "[" for text in texts]), ~overlapped(places, points[others], 0)
    kept, round_ = free & square, free & ~square
    kept[round_] = _offer_a_choice(places[round_], ticked[round_])
    signs = [TICKED if cross else UNTICKED for cross in ticked[kept]]
    gone = (crosses & overlapped(points, places[kept], 0))[: len(form.entities)]
    words = readings.without(form.words, form.angle, places[kept], _lie_within)
    words += ticks.as_words(places[kept], signs, form.angle)
    return replace(form, entities=tuple(compress(form.entities, ~gone)), words=tuple(words))


def _brackets(form: Form) -> Iterator[tuple[Box, str]]:
    """The upright box and the text of each pair that stands close together. Its parts may be words of their own."""
    matches = list(_BRACKETS.finditer(" ".join(word.text for word in form.words)))
    if not matches:
        return
    starts = list(accumulate((len(word.text) + 1 for word in form.words), initial=0))
    boxes = geometry.upright(geometry.as_array(word.box for word in form.words), form.angle)

    def character(place: int) -> Box:
        index = bisect_right(starts, place) - 1
        edges = readings.spaced(form.words[index].text, boxes[index]).edges[place - starts[index] :]
        return edges[0], boxes[index, 1], edges[1], boxes[index, 3]

    for match in matches:
        first, last = character(match.start()), character(match.end() - 1)
        height = first[3] - first[1]
        if abs(first[3] - last[3]) < 0.5 * height and first[0] < last[0] < last[2] < first[0] + _WIDEST * height:
            yield geometry.hull((first, last)), match[0]


def _offer_a_choice(places: Boxes, ticked: Bool[np.ndarray, "boxes"]) -> Bool[np.ndarray, "boxes"]:
    """Round brackets also hold area codes and say "mark (X)". Buttons have one in the other state in line with them."""
    in_line, reach = np.zeros(len(places), bool), sides(places).max(initial=0) / 4
    for axis in (0, 1):
        for own in (ticked, ~ticked):
            starts, others = places[own, axis], np.sort(places[~own, axis])
            in_line[own] |= np.searchsorted(others, starts - reach) < np.searchsorted(others, starts + reach)
    return in_line


def _lie_within(place: Float[np.ndarray, "4"], word: Reading) -> Bool[np.ndarray, "characters"]:
    return (place[0] < word.middles) & (word.middles < place[2])
