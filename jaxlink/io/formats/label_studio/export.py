"""Label Studio's JSON export, and the tasks that it imports, as forms."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal
from urllib.parse import unquote

import numpy as np
from pydantic import FiniteFloat, PositiveFloat

from jaxlink.document import geometry
from jaxlink.document.form import LABELS, Box, Entity, Form, Id, Link
from jaxlink.errors import JaxlinkError, blaming, gathered
from jaxlink.io.formats import native, schema
from jaxlink.io.formats.label_studio import regions
from jaxlink.io.formats.schema import Record, embedded
from jaxlink.io.source import Pages, Source

PAGE = "jaxlink"
"""The key in a task's `data` for the page as it was predicted. It brings back words, ids and units."""
_JSON_MIN_KEYS = ("annotation_id", "annotator")
_LABEL_KEYS = ("labels", "rectanglelabels", "polygonlabels")


class _Value(Record):
    x: FiniteFloat | None = None
    y: FiniteFloat = 0.0
    width: FiniteFloat = 0.0
    height: FiniteFloat = 0.0
    rotation: FiniteFloat = 0.0
    points: schema.Polygon = []
    text: list[str] | str = []
    labels: list[str] = []
    rectanglelabels: list[str] = []
    polygonlabels: list[str] = []


class _Result(Record):
    type: str = ""
    id: str = ""
    value: _Value = _Value()
    original_width: PositiveFloat | None = None
    original_height: PositiveFloat | None = None
    from_id: str = ""
    to_id: str = ""
    direction: Literal["right", "left", "bi"] = "right"
    score: FiniteFloat | None = None
    item_index: int | None = None
    """The page, from 0, where a task shows several images."""


class _Annotation(Record):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class _Frame(Record):
    frame: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None
    """The part of the page's coordinates that the task's image shows."""


class _Task(Record):
    id: str | None = None
    data: dict[str, Any] = {}
    annotations: list[_Annotation] | None = None
    predictions: list[_Annotation | int] = []

    def chosen(self) -> _Annotation | None:
        """The one marked as ground truth, else the latest. In an export, predictions never count."""
        offered = self.predictions if self.annotations is None else self.annotations
        usable = [one for one in offered if isinstance(one, _Annotation) and not one.was_cancelled]
        return max(reversed(usable), key=lambda one: (one.ground_truth, one.updated_at or ""), default=None)


def region_id(entity: Id) -> str:
    """An entity's id in the letters that Label Studio's own ids have."""
    return f"n{entity}" if isinstance(entity, int) else "s" + entity.encode("utf-8", "surrogatepass").hex()


def recognises(source: Source) -> bool:
    is_task = source.has("data", "annotations", "predictions") and not source.has("form", "entities", "images")
    return is_task or source.has(*_JSON_MIN_KEYS)


def read(source: Source) -> Pages:
    if source.has(*_JSON_MIN_KEYS):
        raise JaxlinkError("is Label Studio's JSON-MIN export, which leaves out the relations; export as JSON")
    return parse(source.records)


def parse(tasks: Sequence[Any]) -> list[Form]:
    """A page for each task with a submitted annotation or, in a file that is yet to be imported, a prediction."""
    pages = gathered(partial(_pages, number, task) for number, task in enumerate(tasks, 1))
    if not any(pages):
        raise JaxlinkError("no task has a submitted annotation; press Submit on each page in Label Studio, then export")
    return [page for own in pages for page in own]


def _pages(number: int, data: Any) -> list[Form]:
    with blaming(f"task {data.get('id', number) if isinstance(data, dict) else number}"):
        task = _Task.model_validate(data)
        annotation = task.chosen()
        if annotation is None:
            return []
        before = native.parse(task.data[PAGE]) if PAGE in task.data else Form(name=_name(task, number))
        frame = _Frame.model_validate(task.data.get(PAGE, {})).frame
        # A page without a picture was shown as its text set in type, which does not start at the page's corner.
        before = before if frame and any(frame[:2]) else replace(before, image=embedded(_shown(task)))
        items = {result.id: result.item_index or 0 for result in annotation.result if _has_shape(result)}
        results, first = defaultdict(list), min(items.values(), default=0)
        for result in annotation.result:
            results[items.get(result.from_id or result.id, first)].append(result)
        pages = sorted(results) or [0]
        return [_annotated(replace(before, page=before.page + item), frame, results[item]) for item in pages]


def _shown(task: _Task) -> str:
    """The address of the task's image, under whatever key the project's config has for it."""
    return next((task.data[key] for key in ("image", "ocr", *task.data) if isinstance(task.data.get(key), str)), "")


def _name(task: _Task, number: int) -> str:
    address = "" if _shown(task).startswith("data:") else _shown(task)
    return unquote(address.split("?d=")[-1].split("?")[0]) or f"task-{task.id or number}"


def _annotated(before: Form, frame: Box | None, results: list[_Result]) -> Form:
    parts_of = defaultdict(list)
    for result in results:
        parts_of[result.id].append(result)
    shapes = {id: shaped for id, parts in parts_of.items() if (shaped := next(filter(_has_shape, parts), None))}
    size = before.size if frame else next(map(_image_size, shapes.values()), None)
    origin, extent = (frame[:2], np.subtract(frame[2:], frame[:2])) if frame else (0, size or 1)
    corners = {id: _corners(result) * extent + origin for id, result in shapes.items()}
    known = {region_id(entity.id): entity for entity in before.entities}
    drawn = {
        id: _entity(known[id].id if id in known else id, parts_of[id], geometry.polygon_box(corners[id].tolist()))
        for id in dict.fromkeys((*known, *corners))
        if id in corners
    }
    texts, polygons = (drawn[id].text for id in corners), (points.tolist() for points in corners.values())
    angle = before.angle if before.boxes() else schema.angle(texts, polygons)
    turned = {drawn[id].id for id, result in shapes.items() if result.value.rotation}
    entities, loose = regions.with_words(list(drawn.values()), turned, before, angle)
    ends = {_ends(result, drawn): result.score for result in results if result.type == "relation"}
    links = tuple(Link(*pair, 1.0 if score is None else score) for pair, score in ends.items())
    return replace(before, entities=tuple(entities), links=links, words=tuple(loose), size=size, angle=angle)


def _has_shape(result: _Result) -> bool:
    return result.value.x is not None or bool(result.value.points)


def _image_size(result: _Result) -> tuple[float, float]:
    if not (result.original_width and result.original_height):
        raise JaxlinkError(f"region {result.id!r} has no original_width and original_height")
    return result.original_width, result.original_height


def _corners(result: _Result) -> np.ndarray:
    """As shares of the image. A rectangle turns about its first corner, in pixels and not in percent."""
    value = result.value
    if value.x is None:
        return np.array(value.points) / 100
    sides = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (value.width, value.height)
    if value.rotation:
        sides = geometry.turn(sides * _image_size(result), value.rotation) / _image_size(result)
    return (sides + (value.x, value.y)) / 100


def _entity(id: Id, parts: list[_Result], box: Box) -> Entity:
    labels = [label for part in parts for key in _LABEL_KEYS for label in getattr(part.value, key)]
    typed = next((part.value.text for part in parts if part.type == "textarea"), [])
    return Entity(id, "\n".join([typed] if isinstance(typed, str) else typed), box, labels[0] if labels else None)


def _ends(relation: _Result, drawn: dict[str, Entity]) -> tuple[Id, Id]:
    """Turning an arrow changes its `direction` and not its ids. One with two heads runs from the key."""
    ids = (relation.to_id, relation.from_id) if relation.direction == "left" else (relation.from_id, relation.to_id)
    parent, child = (drawn.get(id) or Entity(id, "", (0, 0, 0, 0)) for id in ids)
    if relation.direction == "bi" and parent.label in LABELS and child.label in LABELS:
        parent, child = sorted((parent, child), key=lambda entity: LABELS.index(entity.label))
    return parent.id, child.id
