"""Every place where a page may state a field: its pairs, its tables, and keys within running text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from jaxlink.document import geometry, tables, ticks, tokens
from jaxlink.document.form import Box, Entity, Form, Id, Table, Word
from jaxlink.document.pairs import Pair, pairs
from jaxlink.inference.fields import amounts, keys
from jaxlink.inference.fields.values import plain

_TOTAL = re.compile(
    r"(?:grand|sub)?-? ?(?:tot(?:a+l(?:s|e|es|i)?|ais|aux)|summe|gesamt|suma|razem|ogółem|итого|всего"
    r"|合计|合計|总计|합계|कुल|المجموع|الإجمالي)\W*(?:[A-Z]{3})?\W*",
    re.IGNORECASE,
)
_NO_DIGITS = re.compile(r"\D+(?=\d)")
_FIGURES = re.compile(r"\d+")
_BREAK = re.compile(r"[\s:：#°º№=.]+")
_CLAUSE = re.compile(r"[·•|;,(]| [-–] ")
_LONGEST_LINE = 300
_MOST_TOTALS = 64
_UNDER = 6.0
"""The most text heights between a table and the totals of its columns."""


class Place(Enum):
    PAIR = auto()
    COLUMN_TOTAL = auto()
    ONLY_ROW = auto()
    """Under its key in a table of one row."""
    LIST = auto()
    """In one of several rows of a table, or one of a key's values that stand one under another."""
    LINES = auto()
    """All those values of a key, as one text."""
    SUM = auto()
    """Nowhere: it is several amounts added up."""
    IN_TEXT = auto()
    """After its key in a text. Where the value ends is not known."""


class Sighting(NamedTuple):
    key: str
    text: str
    score: float
    page: int
    entities: tuple[Entity, ...]
    place: Place = Place.PAIR
    header: str | None = None

    @property
    def box(self) -> Box:
        return geometry.hull(entity.box for entity in self.entities)


class _TotalLine(NamedTuple):
    """A `Total` and the figures that are level with it, on the upright page."""

    total: Sighting
    top: float
    height: float
    figures: list[Entity]
    boxes: geometry.Boxes


def sightings(form: Form) -> Iterator[Sighting]:
    cells = tables.Cells(form)
    entities, scores = cells.entities, {link.child: link.score for link in sorted(form.links, key=attrgetter("score"))}
    tabled = {cell.entity for table in form.tables or () for cell in table.cells}
    filled = [pair for pair in pairs(form) if pair.value_id is not None and pair.value]
    free = defaultdict(list)
    for key, value, score, header, key_id, value_id, _, _ in filled:
        if value and value_id is not None and not tabled.issuperset((key_id, value_id)):
            free[key_id].append(Sighting(key, value, score, form.page, (entities[value_id],), header=header))
    for values in free.values():
        yield from _of_one_key(values, form.angle)
    totals = [one for values in free.values() if is_total(values[0].key) for one in values]
    taken = tabled | {pair.value_id for pair in filled if not is_total(pair.key)}
    figures = [e for e in form.entities if totals and e.id not in taken and amounts.readings(plain(e.text), False)]
    yield from _ticked_options(form, filled, entities)
    lines = _lines_of_totals(totals[:_MOST_TOTALS], figures, form.angle) if form.tables and len(figures) > 1 else []
    for table in form.tables or ():
        yield from _in_table(cells, table, scores)
        yield from _under_table(cells, table, lines) if lines else ()
    for entity in form.entities:
        if entity.id not in tabled and len(entity.text) <= _LONGEST_LINE:
            yield from _in_text(form, entity)


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text))


def _of_one_key(values: list[Sighting], angle: float) -> list[Sighting]:
    if len(values) == 1:
        return values
    boxes = geometry.upright(geometry.as_array(one.box for one in values), angle)
    if len(geometry.lines(boxes.tolist())) < len(values):
        return values
    entities, score = tuple(one.entities[0] for one in values), min(one.score for one in values)
    lines = values[0]._replace(text=tables.text(entities), score=score, entities=entities, place=Place.LINES)
    return [lines, *(one._replace(place=Place.LIST) for one in values)]


def _ticked_options(form: Form, filled: Sequence[Pair], entities: dict[Id, Entity]) -> Iterator[Sighting]:
    """The answer to a question over tick boxes is the text of those that are ticked."""
    chosen = defaultdict(list)
    for pair in filled:
        if pair.header and pair.value and len(pair.value) == 1 and pair.value in ticks.MARKS:
            chosen[pair.header].append(pair)
    for question, options in chosen.items():
        text, score = ", ".join(option.key for option in options), min(option.score for option in options)
        yield Sighting(question, text, score, form.page, tuple(entities[option.key_id] for option in options))


def _in_table(page: tables.Cells, table: Table, scores: dict[Id, float]) -> Iterator[Sighting]:
    columns, rows = page.columns(table), page.rows(table)

    def sighting(key: str, cell: list[Entity], place: Place) -> Sighting:
        score = min(scores.get(entity.id, table.score) for entity in cell)
        return Sighting(key, tables.text(cell), score, page.form.page, tuple(cell), place)

    totals = [any(is_total(tables.text(cell)) for cell in row) for row in rows]
    place = Place.ONLY_ROW if totals.count(False) == 1 and not table.continues else Place.LIST
    for row, total in zip(rows, totals, strict=True):
        cells = [(column, cell) for column, cell in zip(columns, row, strict=True) if cell]
        summed = _after_total([tables.text(cell) for _, cell in cells]) if total else ()
        for index, (key, cell) in enumerate(cells):
            yield from [sighting(key, cell, Place.COLUMN_TOTAL if index in summed else place)] if key else ()
        if len(cells) == 2 or (total and len(cells) > 2):  # A key beside its value, as in a row of totals.
            yield sighting(tables.text(cells[0][1]), cells[-1][1], Place.PAIR)


def _after_total(row: list[str]) -> range:
    """The cells that follow the word for a total. Those before it belong to a table beside the one that it sums."""
    labels = [index for index, text in enumerate(row) if is_total(text)]
    return range(labels[-1] + 1) if tokens.right_to_left(row[labels[0]]) else range(labels[0], len(row))


def _lines_of_totals(totals: list[Sighting], figures: list[Entity], angle: float) -> list[_TotalLine]:
    boxes, own = (geometry.upright(geometry.as_array(one.box for one in part), angle) for part in (figures, totals))
    lines = []
    for total, (_, top, _, end) in zip(totals, own, strict=True):
        level = np.flatnonzero(abs(boxes[:, 1] + boxes[:, 3] - top - end) < end - top)[:_MOST_TOTALS]
        lines.append(_TotalLine(total, top, max(end - top, 1e-9), [figures[index] for index in level], boxes[level]))
    return lines


def _under_table(page: tables.Cells, table: Table, lines: list[_TotalLine]) -> Iterator[Sighting]:
    """Where the line of a `Total` has figures under several columns, their headers say what those are."""
    cells, columns, places = page.upright(table.cells), page.columns(table), table.places
    bottom, single, under = cells[:, 3].max(), [cell.columns == 1 for cell in table.cells], {}
    for line in (line for line in lines if -0.5 < (line.top - bottom) / line.height < _UNDER):
        for figure, box in zip(line.figures, line.boxes, strict=True):
            if (shared := geometry.shared_lengths(box, cells)[:, 0] * single).max() > 0:
                key = columns[places[table.cells[shared.argmax()].column]]
                under[figure.id] = line.total._replace(key=key, text=figure.text, entities=(figure,))
    if len({total.key for total in under.values()}) > 1:
        yield from (total._replace(place=Place.COLUMN_TOTAL) for total in under.values() if total.key)


def _in_text(form: Form, entity: Entity) -> Iterator[Sighting]:
    """As in `Invoice 1042 of 3 May 2026`. The words before a figure may be its key, or all but the last few."""
    text, spans = entity.text, []
    for run in _NO_DIGITS.finditer(text):
        start = run.start() and run.start() + run[0].find(" ") + 1
        start = max([start, *(clause.end() for clause in _CLAUSE.finditer(text, start, run.end()))])
        ends = [gap.end() for gap in _BREAK.finditer(text, start, run.end())][-3:]
        ends += [run.end()] if run[0][-1] >= "\u3040" else []
        spans += [(start, end) for end in reversed(ends)]
    if colon := re.search("[:：]", text):
        spans.append((0, colon.end()))
    for start, end in dict.fromkeys(spans):
        if end - start <= keys.LONGEST and text[end:].strip():
            yield Sighting(
                text[start:end].strip(), text[end:].strip(), entity.score, form.page, (entity,), Place.IN_TEXT
            )


def _lines(words: Sequence[Word], angle: float) -> list[list[Word]]:
    """Within a line, the words keep their order."""
    boxes = geometry.upright(geometry.as_array(word.box for word in words), angle)
    return [[words[index] for index in sorted(line)] for line in geometry.lines(boxes.tolist())]


def without_address(one: Sighting, angle: float) -> Sighting:
    """A name may wrap. An address under it starts at the next line with a figure, and has two lines or figures."""
    lines = _lines([word for entity in one.entities for word in entity.runs()], angle)
    texts = [text for line in lines for text in " ".join(word.text for word in line).splitlines()]
    end = next((index for index, text in enumerate(texts) if index and _FIGURES.search(text)), len(texts))
    if len(texts) - end < 2 and len(_FIGURES.findall(" ".join(texts[end:]))) < 2:
        return one
    text, own = _as_printed(" ".join(texts[:end]).split(), one.text), [word for line in lines[:end] for word in line]
    name = Entity(one.entities[0].id, text, geometry.hull(word.box for word in own), words=tuple(own))
    return one._replace(text=text, entities=(name,))


def _as_printed(words: list[str], text: str) -> str:
    """The words with which a text begins, spaced as they are there."""
    whole = re.match(r"\s*".join(re.escape(word.strip()) for word in words), text)
    return whole[0] if whole else tokens.join_lines(words)


def first_line(entity: Entity, angle: float) -> Entity:
    """The start of a block that holds a name and then an address."""
    line, *others = _lines(entity.runs(), angle)
    text = entity.text.strip().partition("\n")[0]
    if others:
        text = _as_printed([word.text for word in line], text)
    name = re.split(r"\s*[·•|]| [-–] (?=.*\d)|, (?=[^,]*\d)", text)[0] or text
    return Entity(entity.id, name, geometry.hull(word.box for word in line), words=tuple(line))
