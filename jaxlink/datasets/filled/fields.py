"""The fields of a fillable PDF: where each lies, what it takes, and what the file says that it is for."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import pikepdf

from jaxlink.document import geometry
from jaxlink.document.boxes import transformed
from jaxlink.document.form import Box
from jaxlink.io.pdf.library import opened
from jaxlink.io.pdf.page import Page, loaded
from jaxlink.io.pdf.tree import Tree, content, dictionary, items, number, reading, rectangle
from jaxlink.io.pdf.values import COMB, Widget

# Flags of a field and of an annotation, from ISO 32000-1, tables 221, 226 and 165.
_READ_ONLY, _PUSHBUTTON = 1, 1 << 16
_UNSEEN = 1 << 1 | 1 << 5
_LEAST_SIDE = 4
_MOST_PARENTS = 32


class Field(NamedTuple):
    box: Box
    tick: bool = False
    name: str = ""
    """In full, with those of its parents. The options of one choice share it, but for an index at its end."""
    tip: str = ""
    """Its tooltip, or what XFA has a screen reader say."""
    length: int = 0
    """The most characters that it takes, or 0."""
    comb: bool = False
    locked: bool = False
    align: float = 0.0
    """From 0 for the left to 1 for the right."""
    options: tuple[str, ...] = ()
    """The entries of a list, or the name of a tick box's ticked state."""
    annotation: int | None = None
    """Its place among the page's annotations. A tick box that the page only draws has none."""
    parts: tuple["Field", ...] = ()
    """The fields that it is joined from, along a line or as lines, which take one value between them."""


def read_fields(path: Path) -> dict[int, list[Field]]:
    """The fields that a person can fill, by the number of each page that has any."""
    with closing(Tree(path)) as tree, opened(path) as document, reading():
        spoken, found = _spoken(tree.form), {}
        for page_number in range(1, len(document) + 1):
            if widgets := _fillable(tree, page_number):
                with loaded(document, page_number, tree.unit(page_number)) as page:
                    fields = [_field(page, place, widget, spoken) for place, widget in widgets.items()]
                    shown = page.shows(geometry.as_array(field.box for field in fields))
                found[page_number] = [f for f, show in zip(fields, shown, strict=True) if show and _has_room(f.box)]
        return {page_number: fields for page_number, fields in found.items() if fields}


def _fillable(tree: Tree, page_number: int) -> dict[int, Widget]:
    """A page's widgets that show and take input, by their place among its annotations."""
    annotations = enumerate(map(dictionary, items(tree.page(page_number).get("/Annots"))))
    widgets = {place: Widget(own, tree.form) for place, own in annotations if is_shown_widget(own)}
    return {place: widget for place, widget in widgets.items() if takes_input(widget)}


def is_shown_widget(annotation: Any) -> bool:
    return annotation.get("/Subtype") == "/Widget" and not int(number(annotation.get("/F"))) & _UNSEEN


def takes_input(widget: Widget) -> bool:
    """An empty field that is locked waits for a script to open it or to fill it."""
    fixed = widget.flags & _READ_ONLY and _text(widget.get("/V")).strip()
    return widget.get("/FT") is not None and not (fixed or widget.flags & _PUSHBUTTON)


def ticked_state(widget: Widget) -> str | None:
    states = widget.normal.keys() if isinstance(widget.normal, pikepdf.Dictionary) else ()
    return min((state for state in states if state != "/Off"), default=None)


def _has_room(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= _LEAST_SIDE


def _field(page: Page, place: int, widget: Widget, spoken: dict[str, str]) -> Field:
    box = transformed(geometry.as_array([tuple(rectangle(widget.annotation.get("/Rect")))]), page.matrix)[0]  # type: ignore[list-item]
    tick, name, length = widget.get("/FT") == "/Btn", _full_name(widget.annotation), int(number(widget.get("/MaxLen")))
    listed = [_text(items(option)[-1]).strip() for option in items(widget.get("/Opt")) if items(option)]
    listed = [option for option in listed if "__" not in option]
    return Field(
        box=tuple(box.round(2).tolist()),
        tick=tick,
        name=name,
        tip=_text(widget.get("/TU")) or spoken.get(name, ""),
        length=max(length, 0),
        comb=bool(widget.flags & COMB) and length > 0 and not tick,
        locked=bool(widget.flags & _READ_ONLY),
        align=min(max(number(widget.get("/Q")), 0), 2) / 2,
        options=tuple(filter(None, [(ticked_state(widget) or "")[1:]] if tick else listed)),
        annotation=place,
    )


def _text(item: Any) -> str:
    return str(item) if isinstance(item, pikepdf.String) else ""


def _full_name(node: Any) -> str:
    names = []
    for _ in range(_MOST_PARENTS):
        names.append(_text(node.get("/T")))
        if not (node := dictionary(node.get("/Parent"))):
            break
    return ".".join(name for name in reversed(names) if name and not name.startswith("#"))


def _spoken(form: Any) -> dict[str, str]:
    """What a hybrid form's XFA template says of each field, by the field's full name."""
    packets = b"".join(map(content, items(form.get("/XFA"))))
    template = re.search(rb"<template\s[^<>]*xfa-template.*?</template\s*>", packets, re.DOTALL)
    try:
        return dict(_descriptions(ElementTree.fromstring(template[0]), "", Counter())) if template else {}
    except (ElementTree.ParseError, RecursionError):
        return {}


def _descriptions(node: ElementTree.Element, path: str, seen: Counter[str]) -> Iterator[tuple[str, str]]:
    """A name's index counts its namesakes within the nearest container that has a name."""
    for child in node:
        kind, name = child.tag.rpartition("}")[2], child.get("name")
        if kind not in ("subform", "subformSet", "area", "exclGroup", "field"):
            continue
        if not name or kind == "area":
            yield from _descriptions(child, path, seen)
            continue
        full = f"{path}{name}[{seen[name]}]"
        seen[name] += 1
        if kind == "field":
            said = child.find("{*}assist") if child.find("{*}assist") is not None else child.find("{*}caption")
            yield full, "" if said is None else " ".join(said.itertext()).strip()
        else:
            yield from _descriptions(child, full + ".", Counter())
