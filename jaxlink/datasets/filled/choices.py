"""Tick boxes that answer one question, and that question."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from jaxlink.datasets.filled.fields import Field
from jaxlink.datasets.filled.keys import quoted
from jaxlink.datasets.filled.neighbours import Candidate, Neighbours
from jaxlink.datasets.filled.phrases import Phrase
from jaxlink.datasets.filled.space import level
from jaxlink.document import geometry
from jaxlink.document.form import Box


class Choice(NamedTuple):
    boxes: list[Field]
    question: Phrase | None


def choices(
    ticks: Sequence[Field], options: Mapping[Field, Candidate], keys: Collection[Phrase], page: Neighbours
) -> list[Choice]:
    """`keys` are the phrases that have a value, and so head nothing."""
    spans = {
        tick: geometry.hull([tick.box, options[tick].phrase.box]) if tick in options else tick.box for tick in ticks
    }
    words = {tick: options[tick].phrase.text for tick in options}
    groups: list[list[Field]] = []
    for index in geometry.reading_order(geometry.as_array(tick.box for tick in ticks)):
        tick = ticks[index]
        asked = any(
            own.phrase not in keys and own.score > 2.1 and own.phrase.text[-1] in "?:" for own in page.left(spans[tick])
        )
        near = (
            group
            for group in reversed(groups[-12:])
            if not (tick in words and words[tick] in map(words.get, group))
            and any(_follows(own, tick, spans, page) or _denies(own, tick, words, page) for own in group[-8:])
        )
        group = None if asked else next(near, None)
        if group is None:
            groups.append([tick])
        else:
            group.append(tick)
    return [Choice(group, _question(group, spans, keys, page)) for group in groups]


def _denies(before: Field, tick: Field, words: Mapping[Field, str], page: Neighbours) -> bool:
    """Whether this is the No to a Yes, which may stand far off on its line."""
    starts = [words.get(own, "").lower()[:length] for own, length in ((before, 3), (tick, 2))]
    return starts == ["yes", "no"] and abs(level(before.box) - level(tick.box)) < 0.5 * page.size


def _follows(before: Field, tick: Field, spans: Mapping[Field, Box], page: Neighbours) -> bool:
    a, b, y = spans[before], spans[tick], level(tick.box)
    if abs(level(before.box) - y) < 0.5 * page.size:
        apart = page.within((a[2] + 1, tick.box[1], b[0] - 1, tick.box[3])) or page.space.field_within(a[2], y, b[0], y)
        return -3 < b[0] - a[2] < 10 * page.size and not (apart or page.space.ruled_down(a[2] + 2, b[0] - 2, y))
    if abs(before.box[0] - tick.box[0]) > 3 or b[1] - a[3] > 1.6 * page.size:
        return False
    ruled = page.space.ruled_across(b[0] - 2, a[3], tick.box[2] + 3, b[1])
    return not (ruled or page.within((b[0] - page.size, a[3], max(a[2], b[2]), b[1])))


def _question(
    group: list[Field], spans: Mapping[Field, Box], keys: Collection[Phrase], page: Neighbours
) -> Phrase | None:
    if len(group) < 2:
        return None
    first = spans[group[0]]
    row = geometry.hull(spans[tick] for tick in group if abs(level(tick.box) - level(group[0].box)) < 3)
    for own in (*page.left(first), *page.above(row)):
        phrase = own.phrase
        if phrase in keys or phrase.is_heading:
            continue
        asks = "?" in phrase.text or phrase.text[-1] == ":"
        said = min(quoted(phrase, tick.tip) for tick in group) > 0.7
        if own.score + asks + said >= 3 and (asks or said or phrase.runs[0].numbered):
            return phrase
    return None
