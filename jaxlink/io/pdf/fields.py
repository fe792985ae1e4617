"""What has been filled in on a PDF page. Values live in form widgets, notes and stamps, not in the text layer."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from jaxlink.document import geometry
from jaxlink.document.boxes import sides, transformed
from jaxlink.document.form import Box, Entity, Word
from jaxlink.document.ticks import TICKED, UNTICKED
from jaxlink.document.tokens import character_width, join_lines
from jaxlink.io.graphics.rules import outlines
from jaxlink.io.pdf import appearances
from jaxlink.io.pdf.graphics import Borders
from jaxlink.io.pdf.page import Page
from jaxlink.io.pdf.tree import Tree, dictionary, items, number, reading, rectangle
from jaxlink.io.pdf.values import COMB, MULTILINE, Widget

_UNSEEN = 1 << 1 | 1 << 5
"""The annotation flags Hidden and NoView."""
_FIELDS = ("/Widget", "/FreeText")
_STAMPS = ("/Stamp", "/Square", "/Circle")
_STALE = (
    "some fields show other text than they store ({}), and the text shown was read; "
    "for the stored values, have the program that filled the form set /NeedAppearances"
)
_FONT_SIZE = re.compile(r"(\d*\.?\d+)\s+Tf")


class Filled(NamedTuple):
    entities: tuple[Entity, ...]
    """Each value that a viewer shows, as an answer."""
    stamped: list[Word]
    faults: tuple[str, ...]
    borders: Borders


def read_filled(page: Page, tree: Tree, page_number: int, angle: float) -> Filled:
    with reading():
        visible = _visible_widgets(page, tree, page_number)
        widgets = [(widget, box) for widget, box in visible if widget.get("/Subtype") in _FIELDS]
        stamps = [(widget.appearance, box) for widget, box in visible if widget.get("/Subtype") in _STAMPS]
        values = _values([widget for widget, _ in widgets], tree)
        stale = [widget.name for (widget, _), value in zip(widgets, values, strict=True) if widget.is_stale(value)]
        return Filled(
            _answers(page, widgets, values, angle),
            [word for appearance, box in stamps for word in appearances.read_words(page, appearance, box, angle)],
            (_STALE.format(", ".join(map(repr, stale))),) if stale else (),
            _borders(page, [(widget, box) for widget, box in widgets if "/MK" in widget.annotation]),
        )


def _borders(page: Page, widgets: list[tuple[Widget, Box]]) -> Borders:
    """The frames, underlines and backgrounds that widgets ask for (ISO 32000-1, tables 166 and 189)."""
    frames, underlined, shades = list[Box](), list[Box](), list[Box]()
    for widget, box in widgets:
        look, style = (dictionary(widget.annotation.get(key)) for key in ("/MK", "/BS"))
        if widget.get("/FT") == "/Btn":
            continue
        if _is_tint(look.get("/BC")) and number(style.get("/W"), 1) > 0:
            (underlined if style.get("/S") == "/U" else frames).append(box)
        if _is_tint(look.get("/BG")):
            shades.append(box)
    turn = page.handle.get_rotation()
    feet = geometry.turned(geometry.upright(geometry.as_array(underlined), turn)[:, [0, 3, 2, 3]], turn)
    return Borders(np.vstack([outlines(geometry.as_array(frames)), feet]), geometry.as_array(shades))


def _is_tint(colour: Any) -> bool:
    """Whether a grey, RGB or CMYK colour is given, and is not white."""
    parts = list(map(number, items(colour)))
    return any(abs(part - (len(parts) != 4)) > 0.02 for part in parts)


def _answers(page: Page, widgets: list[tuple[Widget, Box]], values: list[str], angle: float) -> tuple[Entity, ...]:
    entities: list[Entity] = []
    combs = set()
    for (widget, box), value in zip(widgets, values, strict=True):
        if not value.strip():
            continue
        if widget.flags & COMB and value not in (TICKED, UNTICKED):
            combs.add(len(entities))
        place = box if value in (TICKED, UNTICKED) else _written_part(page, widget, value, box, angle)
        entities.append(Entity(len(entities), join_lines(value.splitlines()), place, "answer"))
    return tuple(_join_combs(entities, combs, angle))


def _visible_widgets(page: Page, tree: Tree, page_number: int) -> list[tuple[Widget, Box]]:
    annotations = [
        annotation
        for annotation in map(dictionary, items(tree.page(page_number).get("/Annots")))
        if not int(number(annotation.get("/F"))) & _UNSEEN
        and ("/OC" not in annotation or tree.is_on(annotation["/OC"]))
    ]
    rects = [rectangle(annotation.get("/Rect")) for annotation in annotations]
    boxes = transformed(np.array(rects, float).reshape(-1, 4), page.matrix).round(2)
    kinds = [str(annotation.get("/Subtype")) for annotation in annotations]
    shown = page.shows(boxes) & (sides(boxes) > 0).all(axis=1)
    for index, kind in enumerate(kinds):
        if kind == "/Square" and _is_opaque(annotations[index]):
            shown[:index] &= geometry.shared_area(boxes[index], boxes[:index]) < 0.9 * sides(boxes[:index]).prod(axis=1)
    return [
        (Widget(annotation, tree.form), tuple(box))
        for annotation, kind, box, show in zip(annotations, kinds, boxes.tolist(), shown, strict=True)
        if show and kind in _FIELDS + _STAMPS
    ]


def _is_opaque(square: Any) -> bool:
    return bool(items(square.get("/IC"))) and number(square.get("/CA"), 1) == 1


def _values(widgets: list[Widget], tree: Tree) -> list[str]:
    values = [widget.value() for widget in widgets]
    unsure = [
        index
        for index, (widget, value) in enumerate(zip(widgets, values, strict=True))
        if value not in (None, TICKED, UNTICKED)
        and widget.appearance is not None
        and appearances.may_differ(widget.appearance, value or "")
    ]
    drawn = appearances.read_texts([widgets[index].appearance for index in unsure], dictionary(tree.form.get("/DR")))
    for index, text in zip(unsure, drawn, strict=True):
        values[index] = widgets[index].shown(values[index] or "", text)
    if not set(values) - {None, "", TICKED, UNTICKED}:  # Some programs fill only the XML of a hybrid form.
        values = [w.xfa_value(tree.xfa_values) if v == "" else v for w, v in zip(widgets, values, strict=True)]
    return [value or "" for value in values]


def _join_combs(entities: list[Entity], combs: set[int], angle: float) -> list[Entity]:
    """Fields of one letter a cell that follow each other along a line, as the parts of a number do, are one value."""
    boxes = geometry.upright(geometry.as_array(entity.box for entity in entities), angle)
    joined: list[Entity] = []
    for line in geometry.lines(boxes.tolist()):
        for before, index in zip([None, *line], line, strict=False):
            entity, height = entities[index], boxes[index, 3] - boxes[index, 1]
            if {before, index} <= combs and boxes[index, 0] - boxes[before, 2] < 2 * height:
                last = joined.pop()
                entity = replace(last, text=f"{last.text} {entity.text}", box=geometry.hull([last.box, entity.box]))
            joined.append(entity)
    return joined


def _written_part(page: Page, widget: Widget, value: str, box: Box, angle: float) -> Box:
    """Where in a field its text stands. A field is often far larger than its text, and the model knows text."""
    size = _FONT_SIZE.search(str(widget.get("/DA")))
    turn = dictionary(widget.annotation.get("/MK")).get("/R")
    quarter = 90 * round((angle if turn is None else page.handle.get_rotation() - number(turn)) / 90)
    left, top, right, bottom = geometry.upright(geometry.as_array([box]), quarter)[0].tolist()
    em, room = min((float(size[1]) if size else 0) * page.unit or 10, bottom - top), max(right - left, 1)
    widths = [em * sum(map(character_width, line)) for line in value.splitlines()]
    width = room if widget.flags & COMB else min(max(widths), room)
    wraps = len(widths) > 1 or widget.flags & MULTILINE
    height = min(1.15 * em * (sum(line // room + 1 for line in widths) if wraps else 1), bottom - top)
    left += (room - width) * min(max(number(widget.get("/Q")), 0), 2) / 2
    top += 0 if wraps else (bottom - top - height) / 2
    written = geometry.as_array([(left, top, left + width, top + height)])
    return tuple(geometry.turned(written, quarter)[0].round(2).tolist())
