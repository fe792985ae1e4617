"""FUNSD's schema, which XFUND and SIBR's original labels share."""

from dataclasses import replace
from typing import Any

from typing_extensions import TypedDict

from jaxlink.document.form import Entity, Form, Id, Word, free_ids
from jaxlink.errors import blaming
from jaxlink.io.formats import schema
from jaxlink.io.formats.schema import Hull, Number, Record, Text


class _Word(TypedDict):
    """A model for each word would be slow to make."""

    text: Text
    box: Hull


class _Row(Record):
    text: Text
    box: Hull
    id: Id | None = None
    label: str | None = None
    words: list[_Word] | None = None
    linking: list[tuple[Id, Id]] | None = None
    loose: bool = False
    """Our addition: the row is a word that belongs to no entity."""


class _Page(Record):
    form: list[_Row]
    angle: Number = 0.0
    partial: bool = False


class Picture(Record):
    fname: str = ""
    width: Number | None = None
    height: Number | None = None

    def describe(self, form: Form) -> Form:
        return replace(form, name=self.fname, size=schema.size(self.width, self.height))


class _Document(Record):
    id: str = ""
    img: Picture = Picture()
    document: list[_Row]


def _form(rows: list[_Row], angle: float = 0.0, partial: bool = False) -> Form:
    kept = [row for row in rows if not row.loose]
    entities = [
        Entity(id, row.text, row.box, row.label, tuple([Word(word["text"], word["box"]) for word in row.words or ()]))
        for id, row in zip(schema.fill_ids([row.id for row in kept]), kept, strict=True)
    ]
    links = schema.links((link for row in kept for link in row.linking or ()), entities)
    loose = tuple(Word(row.text, row.box) for row in rows if row.loose)
    return Form(tuple(entities), links, loose, angle=angle, partial=partial)


def parse(data: Any) -> Form:
    page = _Page.model_validate(data)
    return _form(page.form, page.angle, page.partial)


def parse_xfund(data: Any) -> Form:
    """One of an XFUND file's `documents`."""
    page = _Document.model_validate(data)
    with blaming(page.id or page.img.fname):
        form = page.img.describe(_form(page.document))
    return replace(form, name=form.name or page.id)


def _text_and_box(item: Entity | Word) -> dict[str, Any]:
    return {"text": item.text, "box": schema.numbers(item.box)}


def dump(form: Form) -> dict[str, Any]:
    """A page in FUNSD's schema, with each link listed on both its ends."""
    linking: dict[Id, list[list[Id]]] = {entity.id: [] for entity in form.entities}
    for link in form.links:
        for end in {link.parent, link.child}:
            linking[end].append([link.parent, link.child])
    rows = [
        {"id": e.id, **_text_and_box(e), "label": e.label, "words": list(map(_text_and_box, e.words))}
        | {"linking": linking[e.id]}
        for e in form.entities
    ]
    free = free_ids(linking)
    rows += [
        {"id": next(free), **_text_and_box(word), "label": "other", "words": [_text_and_box(word)]}
        | {"linking": [], "loose": True}
        for word in form.words
    ]
    return {"form": rows} | {name: value for name in ("angle", "partial") if (value := getattr(form, name))}
