"""PaddleOCR's label files, and the JSON of PaddleOCR 3, PP-StructureV3 and RapidOCR."""

import re
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Any, Literal

import numpy as np
from pydantic import AliasChoices, Field

from jaxlink.document import geometry
from jaxlink.document.form import Entity, Form, Id, Word
from jaxlink.errors import JaxlinkError, blaming, gathered
from jaxlink.io import confidence
from jaxlink.io.confidence import Share
from jaxlink.io.formats import schema, services
from jaxlink.io.formats.schema import Count, Number, Record, Shape, Text
from jaxlink.io.source import Pages, Source
from jaxlink.system.storage import parse_json

_LABEL_LINE = re.compile(r'\s*[^\t\n{"]+\t\s*[\[{]')
_WRAPPERS = ("res", "result", "ocr_results", "layout_parsing_results", "pruned_result")
"""That of a saved result, and those of PaddleX's service."""


class _Row(Record):
    text: Text = Field(validation_alias=AliasChoices("transcription", "txt"))
    shape: Shape = Field(validation_alias=AliasChoices("points", "box", "bbox"))
    label: str | None = Field(None, validation_alias=AliasChoices("label", "key_cls", "pred"))
    id: Id | None = None
    linking: list[tuple[Id, Id]] | None = None
    score: Share = None


class _Rows(Record):
    ocr_info: list[_Row]


class _Preprocessing(Record):
    angle: Literal[-1, 0, 90, 180, 270] | None = None
    """How far clockwise the page lay before PaddleOCR turned it upright, or -1 where it did not look."""


class _Recognised(Record):
    rec_texts: list[Text]
    rec_polys: list[Shape] = Field(validation_alias=AliasChoices("rec_polys", "rec_boxes"))
    rec_scores: list[Share] | None = None
    page_index: Count | None = None
    width: Number | None = None
    height: Number | None = None
    """Of the page once it is upright. Only PP-StructureV3 gives them."""
    doc_preprocessor_res: _Preprocessing | None = None
    textline_orientation_angles: list[int] | None = None
    """1 for each line that PaddleOCR read upside down."""

    def turned(self) -> int | None:
        angle = self.doc_preprocessor_res.angle if self.doc_preprocessor_res else None
        return None if angle == -1 else angle

    def is_flipped(self) -> bool:
        lines = self.textline_orientation_angles or []
        return lines.count(1) > len(lines) / 2


def recognises_labels(source: Source) -> bool:
    return bool(_LABEL_LINE.match(source.text))


def read_labels(source: Source) -> Pages:
    """One `path<TAB>json` line an image."""
    return gathered(partial(_parse_line, *line) for line in enumerate(source.text.split("\n"), 1) if line[1].strip())


def _parse_line(number: int, line: str) -> Form:
    name, _, content = line.partition("\t")
    with blaming(f"line {number}"):
        return replace(parse_rows(parse_json(content)), name=name.strip().replace("\\", "/"))


def recognises_rows(source: Source) -> bool:
    """RapidOCR writes `null` for a blank page."""
    return source.has("transcription", "txt") or (source.is_json and not source.records)


def read_rows(source: Source) -> Pages:
    return [parse_rows(source.records)]


def parse_rows(data: Any) -> Form:
    """A list of text boxes. One with neither a class nor an id is a line of OCR, not an entity."""
    rows = _Rows.model_validate(data if isinstance(data, dict) else {"ocr_info": data or []}).ocr_info
    entities, words = [], []
    for id, row in zip(schema.fill_ids([row.id for row in rows]), rows, strict=True):
        entity = Entity(id, row.text, schema.box(row.shape), row.label)
        if entity.label is None and row.id is None:
            words.append(_word(row.text, row.shape, row.score))
        else:
            entities.append(entity)
    links = schema.links((link for row in rows for link in row.linking or ()), entities)
    angle = schema.angle((row.text for row in rows), (row.shape for row in rows))
    return Form(tuple(entities), links, tuple(words), angle=angle)


def recognises_results(source: Source) -> bool:
    return source.has("res") or services.has(services.first(source.records, *_WRAPPERS), "rec_texts", "overall_ocr_res")


def read_results(source: Source) -> Pages:
    return gathered(partial(_parse_result, data) for data in services.unwrapped(source.records, *_WRAPPERS))


def _parse_result(data: Any) -> Form:
    """PaddleOCR 3's result. Its texts go with `rec_polys`; `dt_polys` also holds the boxes that were not read."""
    if isinstance(inner := services.member(data, "overall_ocr_res"), dict):  # PP-StructureV3 turns the page itself.
        data = inner | data
    page = _Recognised.model_validate(data)
    if len(page.rec_texts) != len(page.rec_polys):
        raise JaxlinkError(f"has {len(page.rec_texts)} rec_texts but {len(page.rec_polys)} rec_polys")
    scores = page.rec_scores if page.rec_scores and len(page.rec_scores) == len(page.rec_texts) else repeat(None)
    words = [word for word in map(_word, page.rec_texts, page.rec_polys, scores) if word.text.strip()]
    size = schema.size(page.width, page.height)
    angle, turned = schema.angle(page.rec_texts, page.rec_polys), page.turned()
    if turned is None:
        angle = angle + 180 * page.is_flipped()
    else:
        words, angle = _turn_back(words, turned, size), turned + round((angle + 45) % 90 - 45, 2)
        size = size[::-1] if size and turned % 180 else size
    return Form(words=tuple(words), size=size, angle=angle, page=(page.page_index or 0) + 1)


def _word(text: str, shape: schema.Polygon, score: float | None) -> Word:
    return Word(text, schema.box(shape), confidence=None if score is None else confidence.of_line(text, score))


def _turn_back(words: list[Word], angle: int, size: tuple[float, float] | None) -> list[Word]:
    """The words on the page as it was scanned. Without its size, opposite margins are taken to be equal."""
    if not words or not angle:
        return words
    boxes = geometry.as_array(word.box for word in words)
    width, height = size or boxes[:, :2].min(axis=0) + boxes[:, 2:].max(axis=0)
    corner = geometry.turned(np.array([[0, 0, width, height]]), angle)[0, :2]
    moved = geometry.turned(boxes, angle) - np.tile(corner, 2)
    return [replace(word, box=tuple(box)) for word, box in zip(words, moved.tolist(), strict=True)]
