"""A generated page as a reader would give it: a PDF's exactly, a scan's with faults, and mirrored for Arabic."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from jaxlink.document import geometry
from jaxlink.document.form import Box, Entity, Form, Graphics, Segment, Table, Word

Source = Literal["pdf", "scan", "engine"]
"""A PDF's text and drawing, our own reading of a scan, or another OCR engine's output, which has no graphics."""
SHARES: dict[Source, float] = {"pdf": 0.47, "scan": 0.3, "engine": 0.23}


def as_read(form: Form, source: Source, chance: random.Random) -> Form:
    if source == "engine" or form.graphics is None:
        return replace(form, graphics=None)
    graphics = Graphics(tuple(_joined(form.graphics.lines)), form.graphics.shades)
    if source == "pdf" or not form.entities:
        return replace(form, graphics=graphics)
    form = replace(form, graphics=_scanned(graphics, form.entities, chance))
    return _without_lone_characters(form, chance) if chance.random() < 0.3 else form


def mirrored(form: Form) -> Form:
    """With left and right exchanged. A table's columns are still counted from the left."""
    edge = max(entity.box[2] for entity in form.entities)

    def flip(box: Box) -> Box:
        return edge - box[2], box[1], edge - box[0], box[3]

    def turn(table: Table) -> Table:
        count = max(cell.column + cell.columns for cell in table.cells)
        return replace(table, cells=tuple(replace(c, column=count - c.column - c.columns) for c in table.cells))

    entities = (
        replace(entity, box=flip(entity.box), words=tuple(replace(word, box=flip(word.box)) for word in entity.words))
        for entity in form.entities
    )
    drawn = form.graphics and Graphics(tuple(map(flip, form.graphics.lines)), tuple(map(flip, form.graphics.shades)))
    return replace(form, entities=tuple(entities), graphics=drawn, tables=form.tables and tuple(map(turn, form.tables)))


def _joined(lines: Iterable[Segment]) -> Iterator[Segment]:
    """Level and upright pieces that continue each other become one line."""
    tracks = defaultdict[tuple[bool, float], list[list[float]]](list)
    for x0, y0, x1, y1 in lines:
        if y0 == y1 or x0 == x1:
            tracks[y0 == y1, round(y0 if y0 == y1 else x0, 2)].append(sorted((x0, x1) if y0 == y1 else (y0, y1)))
        else:
            yield x0, y0, x1, y1
    for (level, at), pieces in tracks.items():
        runs: list[list[float]] = []
        for start, end in sorted(pieces):
            if runs and start <= runs[-1][1] + 0.05:
                runs[-1][1] = max(runs[-1][1], end)
            else:
                runs.append([start, end])
        yield from ((start, at, end, at) if level else (at, start, at, end) for start, end in runs if end > start)


def _scanned(graphics: Graphics, entities: tuple[Entity, ...], chance: random.Random) -> Graphics:
    """Lines stray, break or are missed, a few are seen in the text or at the paper's edge, and pale shades fade."""
    faint, jitter = chance.choice((0, 0.02, 0.05, 0.12, 0.35)), chance.uniform(0.02, 0.08)
    lines = [piece for line in graphics.lines if chance.random() >= faint for piece in _broken(line, faint, chance)]
    for _ in range(chance.choice((0, 0, 0, 1, 2, 4))):
        left, top, right, bottom = chance.choice(chance.choice(entities).words).box
        y = chance.choice((top, bottom, bottom))
        lines.append(chance.choice(((left, y, right + 1, y), (left, y, right, y), (left, top - 0.5, left, bottom))))
    if chance.random() < 0.1:
        left, top, right, bottom = geometry.hull(entity.box for entity in entities)
        x = chance.choice((left - chance.uniform(1, 5), right + chance.uniform(1, 5)))
        lines.append((x, top - 3, x, bottom + 3))

    def strayed(box: Box) -> Box:
        x0, y0, x1, y1 = (edge + chance.gauss(0, jitter) for edge in box)
        return x0, y0, x1, y1

    seen = chance.choice((0, 0.5, 1))
    shades = tuple(strayed(shade) for shade in graphics.shades if chance.random() < seen)
    return Graphics(tuple(map(strayed, lines)), shades)


def _broken(line: Segment, often: float, chance: random.Random) -> list[Segment]:
    x0, y0, x1, y1 = line
    length = abs(x1 - x0) + abs(y1 - y0)
    if length < 5 or chance.random() >= 1.5 * often:
        return [line]
    stop = chance.uniform(0.15, 0.7)
    start = stop + min(chance.uniform(0.4, 3) / length, 0.2)
    return [
        (x0, y0, x0 + stop * (x1 - x0), y0 + stop * (y1 - y0)),
        (x0 + start * (x1 - x0), y0 + start * (y1 - y0), x1, y1),
    ]


def _without_lone_characters(form: Form, chance: random.Random) -> Form:
    """OCR overlooks some values and signs of one character. A row or column of a table always keeps a cell."""
    tables = form.tables or ()
    kept = {
        first
        for table in tables
        for place in ("row", "column")
        for first in {getattr(cell, place): cell.entity for cell in reversed(table.cells)}.values()
    }
    lost = {
        entity.id
        for entity in form.entities[1:]
        if entity.label in ("answer", "other") and entity.id not in kept
        if _is_lone(entity.words) and chance.random() < 0.25
    }
    return replace(
        form,
        entities=tuple(entity for entity in form.entities if entity.id not in lost),
        links=tuple(link for link in form.links if link.parent not in lost and link.child not in lost),
        tables=tuple(replace(t, cells=tuple(cell for cell in t.cells if cell.entity not in lost)) for t in tables),
    )


def _is_lone(words: tuple[Word, ...]) -> bool:
    return len(words) == 1 and len(words[0].text) == 1 and words[0].text.isascii()
