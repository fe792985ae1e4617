"""jaxlink's own results: a JSON object a page, which reads back whole, and a CSV row a pair."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from jaxlink.document.form import Entity, Form, Graphics, Id, Link, Word
from jaxlink.document.pairs import Pair, listing
from jaxlink.io.formats import native_tables, schema
from jaxlink.io.formats.schema import Corners, Count, Number, Record, Text, numbers

FORMAT = 1
COLUMNS = ("source", "page", "key", "value", "header", "score", "key_box", "value_box", "name")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"[+-]?[\d.,]+%?|-+")
_MOST_GRAPHICS = 5000


class _Word(TypedDict):
    """`Word`'s own fields."""

    text: Text
    box: Corners
    size: NotRequired[Annotated[Number, Field(ge=0)] | None]
    bold: NotRequired[bool | None]
    confidence: NotRequired[Annotated[Number, Field(ge=0, le=1)] | None]


class _Graphics(Record):
    lines: Annotated[list[Corners], Field(max_length=_MOST_GRAPHICS)] = []
    shades: Annotated[list[Corners], Field(max_length=_MOST_GRAPHICS)] = []


class _Entity(Record):
    text: Text
    box: Corners
    id: Id
    label: str | None = None
    words: list[_Word] = []
    score: Number = 1.0
    issuer: Number = 0.0


class _Link(Record):
    parent: Id
    child: Id
    score: Number = 1.0


class _Page(Record):
    format: Literal[1] = 1
    source: str = ""
    page: Count = 1
    name: str = ""
    size: tuple[Number, Number] | None = None
    angle: Number = 0.0
    entities: list[_Entity]
    links: list[_Link] = []
    tables: list[native_tables.StoredTable] = []
    words: list[_Word] = []
    graphics: _Graphics | None = None
    partial: bool = False


def _words(words: list[_Word]) -> tuple[Word, ...]:
    return tuple([Word(**word) for word in words])


def parse(data: Any) -> Form:
    page = _Page.model_validate(data)
    return Form(
        tuple(Entity(e.id, e.text, e.box, e.label, _words(e.words), e.score, e.issuer) for e in page.entities),
        tuple(Link(link.parent, link.child, link.score) for link in page.links),
        _words(page.words),
        tables=native_tables.parse(page.tables, {entity.id for entity in page.entities}),
        size=page.size and schema.size(*page.size),
        **page.model_dump(include={"source", "page", "name", "angle", "partial"}),
        graphics=Graphics(tuple(page.graphics.lines), tuple(page.graphics.shades)) if page.graphics else None,
    )


def _dump_words(words: Iterable[Word]) -> list[dict[str, Any]]:
    dumped = []
    for word in words:
        fields: dict[str, Any] = {"text": word.text, "box": numbers(word.box)}
        if word.size is not None:
            fields["size"] = word.size
        if word.bold is not None:
            fields["bold"] = word.bold
        if word.confidence is not None:
            fields["confidence"] = word.confidence
        dumped.append(fields)
    return dumped


def _dump_graphics(graphics: Graphics) -> dict[str, Any]:
    return {"lines": list(map(numbers, graphics.lines)), "shades": list(map(numbers, graphics.shades))}


def _brief(entity: Entity) -> dict[str, Any]:
    return {"id": entity.id, "text": entity.text, "box": numbers(entity.box), "score": round(entity.score, 4)}


def _dump_entity(entity: Entity) -> dict[str, Any]:
    fields = _brief(entity)
    fields["label"], fields["words"] = entity.label, _dump_words(entity.words)
    if entity.issuer >= 1e-4:
        fields["issuer"] = round(entity.issuer, 4)
    return fields


def _dump_pair(pair: Pair) -> dict[str, Any]:
    fields = pair._asdict()
    fields["score"], fields["key_box"] = round(pair.score, 4), numbers(pair.key_box)
    fields["value_box"] = pair.value_box and numbers(pair.value_box)
    return fields


def dump(form: Form) -> dict[str, Any]:
    pairs, unlinked = listing(form)
    return {
        "format": FORMAT,
        "source": form.source,
        "page": form.page,
        "name": form.name,
        "size": form.size and numbers(form.size),
        "angle": form.angle,
        "pairs": list(map(_dump_pair, pairs)),
        "unlinked_values": list(map(_brief, unlinked)),
        "tables": native_tables.dump(form),
        "entities": list(map(_dump_entity, form.entities)),
        "links": [{"parent": link.parent, "child": link.child, "score": round(link.score, 4)} for link in form.links],
        "words": _dump_words(form.words),
        "graphics": form.graphics and _dump_graphics(form.graphics),
    } | ({"partial": True} if form.partial else {})


def csv_cell(value: Any) -> Any:
    if isinstance(value, list):
        return csv_cell(", ".join(map(str, value)))
    # A leading apostrophe is how spreadsheets mark text; plain numbers need none and stay as written.
    if isinstance(value, str) and _FORMULA.match(value) and not _HARMLESS.fullmatch(value):
        return "'" + value
    return value


def dump_csv(form: Form | None) -> str:
    """A page's rows, or the header for None. An unlinked value has an empty key, an unfilled key an empty value."""
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, extrasaction="ignore")
    if form is None:
        writer.writeheader()
    else:
        pairs, unlinked = listing(form)
        rows = [*map(_dump_pair, pairs), *({"value": e.text, "value_box": numbers(e.box)} for e in unlinked)]
        place = {"source": form.source, "page": form.page, "name": form.name}
        writer.writerows({name: csv_cell(value) for name, value in (row | place).items()} for row in rows)
    return text.getvalue()
