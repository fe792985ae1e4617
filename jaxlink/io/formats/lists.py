"""The lists of lines that EasyOCR and PaddleOCR 2 return: those of one page, or a list of such pages."""

from typing import Any

from pydantic import AliasChoices, Field, model_validator

from jaxlink.document.form import Form, Word
from jaxlink.errors import blaming
from jaxlink.io import confidence
from jaxlink.io.confidence import Share
from jaxlink.io.formats import runs, schema
from jaxlink.io.formats.schema import Record, Shape, Text
from jaxlink.io.source import Pages, Source
from jaxlink.system.storage import parse_json

_SHAPES = ("boxes", "box", "bbox", "text_region")


class _Line(Record):
    text: Text
    shape: Shape = Field(validation_alias=AliasChoices(*_SHAPES))
    score: Share = Field(None, validation_alias=AliasChoices("confident", "confidence", "score"))
    mean: Share = None
    """PaddleOCR's score."""
    paragraph: bool = False

    @model_validator(mode="before")
    @classmethod
    def _named(cls, data: Any) -> Any:
        match parse_json(data) if isinstance(data, str) else data:
            case [shape, [text, mean, *_]]:
                return {"boxes": shape, "text": text, "mean": mean}
            case [shape, text, score, *_]:
                return {"boxes": shape, "text": text, "score": score}
            case [shape, text]:
                return {"boxes": shape, "text": text, "paragraph": True}
            case {"boxes": _} as line:
                return line | {"paragraph": "confident" not in line}
            case line:
                return line

    def words(self) -> list[Word]:
        if self.paragraph:
            return runs.wrapped(self.text, schema.box(self.shape))
        chance = self.score if self.mean is None else confidence.of_line(self.text, self.mean)
        return [Word(self.text, schema.box(self.shape), confidence=chance)] if self.text.strip() else []


class _Page(Record):
    lines: list[_Line]


def _is_line(data: Any) -> bool:
    match data:
        case [[[_, _], *_], str() | int() | float() | [str(), _, *_], *_]:
            return True
        case {"text": _} if "label" not in data:
            return any(
                isinstance(shape := data.get(key), list) and shape and isinstance(shape[0], list) for key in _SHAPES
            )
        case str():  # EasyOCR's `output_format="json"`
            return data.startswith('{"boxes"')
    return False


def recognises(source: Source) -> bool:
    """PaddleOCR gives null for a blank page."""
    first = next((record for record in source.records if record is not None and record != []), None)
    if first is None:
        return bool(source.records)
    return _is_line(first) or (isinstance(first, list) and _is_line(first[0]))


def read(source: Source) -> Pages:
    for number, page in enumerate([source.records] if _is_line(source.records[0]) else source.records, 1):
        with blaming(f"page {number}"):
            lines = _Page.model_validate({"lines": page or []}).lines
        level = [line for line in lines if not line.paragraph]
        angle = schema.angle((line.text for line in level), (line.shape for line in level))
        yield Form(words=tuple(word for line in lines for word in line.words()), page=number, angle=angle)
