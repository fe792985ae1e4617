"""A document's record, and its JSON."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple, Self

from jaxlink.document.form import Box
from jaxlink.inference.fields.schema import Column, Schema
from jaxlink.inference.fields.values import Value
from jaxlink.io.formats.schema import numbers


class Found(NamedTuple):
    value: Value | None
    """None where the text cannot be read as the field's type, or can in two ways."""
    text: str
    key: str | None
    """As printed."""
    score: float
    page: int
    box: Box


class Record(NamedTuple):
    source: str
    fields: dict[str, Found | None]
    tables: dict[str, list[dict[str, Value | None]]]
    review: list[str]
    """Why a person should look."""

    def json(self) -> dict[str, Any]:
        """As `--to json` writes it."""
        return {
            "source": self.source,
            "fields": {name: found and _dump(found) for name, found in self.fields.items()},
            "tables": {
                name: [{column: written(value) for column, value in row.items()} for row in rows]
                for name, rows in self.tables.items()
            },
            "review": self.review,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any], schema: Schema) -> Self:
        fields = {name: _parse(data["fields"][name], field) for name, field in schema.fields.items()}
        tables = {
            name: [{own: _typed(row[own], column) for own, column in columns.items()} for row in data["tables"][name]]
            for name, columns in schema.tables.items()
        }
        return cls(data["source"], fields, tables, data["review"])

    @classmethod
    def unread(cls, source: str, schema: Schema, reasons: list[str]) -> Self:
        return cls(source, dict.fromkeys(schema.fields), {name: [] for name in schema.tables}, reasons)


def written(value: Value | None) -> str | bool | None:
    return f"{value:f}" if isinstance(value, Decimal) else value.isoformat() if isinstance(value, date) else value


def _dump(found: Found) -> dict[str, Any]:
    return found._asdict() | {"value": written(found.value), "score": round(found.score, 4), "box": numbers(found.box)}


def _parse(data: dict[str, Any] | None, field: Column) -> Found | None:
    return Found(**data)._replace(value=_typed(data["value"], field), box=tuple(data["box"])) if data else None


def _typed(value: Any, column: Column) -> Value | None:
    if value is not None and column.type in ("amount", "number"):
        return Decimal(value)
    return date.fromisoformat(value) if value is not None and column.type == "date" else value
