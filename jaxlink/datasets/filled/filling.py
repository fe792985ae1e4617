"""A blank page filled in with made-up values, as a labelled form."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from jaxlink.datasets.filled.fields import Field
from jaxlink.datasets.filled.grids import Grid
from jaxlink.datasets.filled.phrases import Phrase
from jaxlink.datasets.filled.plan import Plan
from jaxlink.datasets.filled.setting import Type
from jaxlink.datasets.filled.space import height, holds_middle, level, width
from jaxlink.datasets.filled.values import Writer, kind_of
from jaxlink.document import geometry, tokens
from jaxlink.document.form import Cell, Entity, Form, Link, Table, Word
from jaxlink.document.ticks import TICKED, UNTICKED

_MOST_FIGURES = 8
"""A page with more printed figures than this may hold a printed table."""


class Fill(NamedTuple):
    type: Type
    written: dict[Field, list[Word]]
    """Every tick box, and the text fields that are not left empty."""


def fill(plan: Plan, seed: str) -> Fill:
    chance = random.Random(seed)
    type_, writer, share = Type.choose(chance), Writer(chance), chance.choice((0.45, 0.7, 0.85, 0.95))
    # Values whose keys are not known teach less, so fewer are written.
    wanted = {
        field: chance.random() < share * (1 if keys else 0.4) for field, keys in plan.keys.items() if not field.tick
    }
    for grid in plan.grids:
        last = chance.choice(grid.columns[0][1:]).box[3] + 4
        cells = [field for column in grid.columns for field in column]
        wanted |= {
            f: chance.random() < (0.9 if plan.keys[f] else 0.5) and (any(grid.labels) or f.box[3] < last) for f in cells
        }
    written = {field: _write(field, plan, type_, writer, chance) for field, want in wanted.items() if want}
    for boxes, _ in plan.choices:
        ticked = (
            chance.sample(boxes, chance.randint(1, 1 + len(boxes) // 4))
            if chance.random() < share * min(len(boxes) / 2, 1)
            else []
        )
        written |= {box: [Word(TICKED if box in ticked else UNTICKED, box.box)] for box in boxes}
    return Fill(type_, {field: words for field, words in written.items() if words})


def _write(field: Field, plan: Plan, type_: Type, writer: Writer, chance: random.Random) -> list[Word]:
    keys, size = plan.keys[field], plan.page.size
    left, top, right, bottom = field.box
    has_sign = any(own.text == "$" for own in plan.page.within((left - 1.5 * size, top, left + size, bottom)))
    summed = has_sign or (field.align == 1 and not field.length and width(field.box) < 12 * size)
    kind = "money" if summed else kind_of(*(key.text for key in keys), field.tip[-60:], field.name.rpartition(".")[2])
    if field.parts and abs(level(field.parts[0].box) - level(field.parts[1].box)) < 4:
        type_ = type_.within(field.box)
        texts = writer.parts(field, kind, [type_.room(part) for part in field.parts])
        return [
            word
            for part, text in zip(field.parts, texts, strict=True)
            for word in type_.set(text, part, [part.box], chance)
        ]
    free = _clear_of_print(field, plan)
    if free is None:
        return []
    type_ = type_.within((field.parts or [free])[0].box)
    rows = [part.box for part in field.parts] or type_.rows(free.box, plan.page.space.rules_within(free.box))
    text = writer.value(free, kind, type_.room(free), len(rows), has_sign)
    return type_.set(text, free, rows, chance)


def _clear_of_print(field: Field, plan: Plan) -> Field | None:
    """Less the caption or the sign that is printed in it. None if that leaves no room."""
    left, top, right, bottom = field.box
    for phrase in plan.page.within((left + 1, top, right - 1, bottom)):
        if phrase.is_sign and phrase.text != "$":
            continue
        if bottom - phrase.box[3] > 7:
            top = max(top, phrase.box[3])
        elif min(phrase.box[0] - left, right - phrase.box[2]) > 0.2 * (right - left):
            return None
        elif phrase.box[0] - left < right - phrase.box[2]:
            left = max(left, phrase.box[2])
        else:
            right = min(right, phrase.box[0])
    box = (left, top, right, bottom)
    return (
        field._replace(box=box)
        if width(box) > 6 and height(box) > 5 and not (field.comb and width(box) < width(field.box) - 4)
        else None
    )


def printed(plan: Plan) -> dict[Phrase, Entity]:
    """The entities that all the fills of a page share."""
    return {
        phrase: tokens.entity(number, phrase.tokens, 0, label)
        for number, (phrase, label) in enumerate(plan.labels.items())
    }


def labelled(plan: Plan, print_: Mapping[Phrase, Entity], written: Mapping[Field, list[Word]]) -> Form:
    entities, values = dict(print_), dict[Field, Entity]()
    for number, (field, words) in enumerate(written.items(), len(entities)):
        span = geometry.hull(word.box for word in words)
        # The dashes and strokes that are printed between its parts belong to a value.
        signs = (
            [] if field.tick else [own for own in plan.page.within(span) if own.is_sign and holds_middle(span, own.box)]
        )
        own = [*words, *(word for sign in signs if sign in entities for word in entities.pop(sign).words)]
        own = [own[index] for line in geometry.lines([word.box for word in own]) for index in line]
        values[field] = Entity(
            number, " ".join(word.text for word in own), geometry.hull(w.box for w in own), "answer", tuple(own)
        )
    links = [Link(print_[key].id, value.id) for field, value in values.items() for key in plan.keys[field]]
    for boxes, question in plan.choices:
        links += [Link(print_[question].id, print_[key].id) for box in boxes for key in plan.keys[box] if question]
    tables = tuple(Table(tuple(_cells(grid, print_, values)), 1) for grid in plan.grids if grid.plain)
    return replace(
        plan.blank.form,
        entities=(*entities.values(), *values.values()),
        links=tuple(links),
        words=(),
        tables=tables if _tables_are_known(plan) else None,
        partial=True,
    )


def _cells(grid: Grid, print_: Mapping[Phrase, Entity], values: Mapping[Field, Entity]) -> Iterator[Cell]:
    first = int(any(grid.labels))
    yield from (Cell(print_[header].id, 0, column) for column, header in enumerate(grid.headers, first) if header)
    rows = [
        (label, row) for label, *row in zip(grid.labels, *grid.columns, strict=True) if label or values.keys() & row
    ]
    for number, (label, row) in enumerate(rows, 1):
        yield from [Cell(print_[label].id, number, 0)] if label else []
        yield from (
            Cell(values[field].id, number, column) for column, field in enumerate(row, first) if field in values
        )


def _tables_are_known(plan: Plan) -> bool:
    """Not where fields without keys, or printed figures, may form another."""
    unkeyed = sum(not keys for keys in plan.keys.values())
    figures = sum(own.is_figure for own in plan.labels)
    return all(grid.plain for grid in plan.grids) and unkeyed < 4 and figures <= _MOST_FIGURES
