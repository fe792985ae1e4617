"""jaxlink's own results: a JSON object a page, which reads back whole, and a CSV row a pair."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from jaxlink.document.form import Entity, Form, Graphics, Id, Link, Word
from jaxlink.document.pairs import pairs, unlinked_values
from jaxlink.io.formats import native_tables
from jaxlink.io.formats.schema import Count, Number, Record, Text, numbers

FORMAT = 1
COLUMNS = ("source", "page", "key", "value", "header", "score", "key_box", "value_box", "name")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_HARMLESS = re.compile(r"[+-]?[\d.,]+%?|-+")
_MOST_GRAPHICS = 5000

_Four = tuple[Number, Number, Number, Number]


class _Text(Record):
    text: Text
    box: _Four


class _Word(_Text):
    size: Annotated[Number, Field(ge=0)] | None = None
    bold: bool | None = None
    confidence: Annotated[Number, Field(ge=0, le=1)] | None = None


class _Graphics(Record):
    lines: Annotated[list[_Four], Field(max_length=_MOST_GRAPHICS)] = []
    shades: Annotated[list[_Four], Field(max_length=_MOST_GRAPHICS)] = []


class _Entity(_Text):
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


def _words(words: list[_Word]) -> tuple[Word, ...]:
    return tuple(Word(word.text, word.box, word.size, word.bold, word.confidence) for word in words)


def parse(data: Any) -> Form:
    page = _Page.model_validate(data)
    return Form(
        tuple(Entity(e.id, e.text, e.box, e.label, _words(e.words), e.score, e.issuer) for e in page.entities),
        tuple(Link(link.parent, link.child, link.score) for link in page.links),
        _words(page.words),
        tables=native_tables.parse(page.tables, {entity.id for entity in page.entities}),
        **page.model_dump(include={"source", "page", "name", "size", "angle"}),
        graphics=Graphics(tuple(page.graphics.lines), tuple(page.graphics.shades)) if page.graphics else None,
    )


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    """Fields with short numbers."""
    boxes = {name: numbers(value) for name, value in fields.items() if name.endswith(("box", "size")) and value}
    return fields | boxes | ({"score": round(fields["score"], 4)} if "score" in fields else {})


def _dump_words(words: Iterable[Word]) -> list[dict[str, Any]]:
    return [
        {"text": word.text, "box": numbers(word.box)}
        | {name: value for name in ("size", "bold", "confidence") if (value := getattr(word, name)) is not None}
        for word in words
    ]


def _dump_graphics(graphics: Graphics) -> dict[str, Any]:
    return {"lines": list(map(numbers, graphics.lines)), "shades": list(map(numbers, graphics.shades))}


def _issuer(entity: Entity) -> dict[str, float]:
    return {"issuer": round(entity.issuer, 4)} if entity.issuer >= 1e-4 else {}


def dump(form: Form) -> dict[str, Any]:
    def brief(entity: Entity) -> dict[str, Any]:
        return _plain({"id": entity.id, "text": entity.text, "box": entity.box, "score": entity.score})

    return _plain(
        {"format": FORMAT, "source": form.source, "page": form.page, "name": form.name, "size": form.size}
    ) | {
        "angle": form.angle,
        "pairs": [_plain(pair._asdict()) for pair in pairs(form)],
        "unlinked_values": [brief(entity) for entity in unlinked_values(form)],
        "tables": native_tables.dump(form),
        "entities": [brief(e) | {"label": e.label, "words": _dump_words(e.words)} | _issuer(e) for e in form.entities],
        "links": [_plain({"parent": link.parent, "child": link.child, "score": link.score}) for link in form.links],
        "words": _dump_words(form.words),
        "graphics": form.graphics and _dump_graphics(form.graphics),
    }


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
        rows = [pair._asdict() for pair in pairs(form)]
        rows += [{"value": entity.text, "value_box": entity.box} for entity in unlinked_values(form)]
        place = {"source": form.source, "page": form.page, "name": form.name}
        writer.writerows({name: csv_cell(value) for name, value in (_plain(row) | place).items()} for row in rows)
    return text.getvalue()
