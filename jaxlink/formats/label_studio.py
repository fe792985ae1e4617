"""Label Studio's JSON export, and the tasks that it imports, as forms."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal
from urllib.parse import unquote

import numpy as np
from pydantic import FiniteFloat, PositiveFloat

from jaxlink import geometry, pieces
from jaxlink.errors import JaxlinkError, blaming, gathered
from jaxlink.form import LABELS, Box, Entity, Form, Id, Link, Word
from jaxlink.formats import native, schema
from jaxlink.formats.schema import Record

PAGE = "jaxlink"
"""The key in a task's `data` for the page as it was predicted. It brings back words, ids and units."""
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


def parse(tasks: Sequence[Any]) -> list[Form]:
    """A page for each task with a submitted annotation or, in a file that is yet to be imported, a prediction."""
    pages = gathered(partial(_page, number, task) for number, task in enumerate(tasks, 1))
    if not any(pages):
        raise JaxlinkError("no task has a submitted annotation; press Submit on each page in Label Studio, then export")
    return [page for page in pages if page]


def _page(number: int, data: Any) -> Form | None:
    with blaming(f"task {data.get('id', number) if isinstance(data, dict) else number}"):
        task = _Task.model_validate(data)
        annotation = task.chosen()
        if annotation is None:
            return None
        before = native.parse(task.data[PAGE]) if PAGE in task.data else Form(name=_name(task, number))
        frame = _Frame.model_validate(task.data.get(PAGE, {})).frame
        form = _annotated(before, frame, annotation.result)
        # A page without a picture was shown as its text set in type, which does not start at the page's corner.
        return form if frame and any(frame[:2]) else replace(form, image=_embedded(_shown(task)))


def _shown(task: _Task) -> str:
    """The address of the task's image, under whatever key the project's config has for it."""
    return next((task.data[key] for key in ("image", "ocr", *task.data) if isinstance(task.data.get(key), str)), "")


def _name(task: _Task, number: int) -> str:
    address = "" if _shown(task).startswith("data:") else _shown(task)
    return unquote(address.split("?d=")[-1].split("?")[0]) or f"task-{task.id or number}"


def _embedded(address: str) -> bytes | None:
    try:
        return base64.b64decode(address.partition(",")[2]) if address.startswith("data:image") else None
    except ValueError as error:
        raise JaxlinkError("its image is damaged") from error


def _annotated(before: Form, frame: Box | None, results: list[_Result]) -> Form:
    regions = defaultdict(list)
    for result in results:
        regions[result.id].append(result)
    shapes = {id: shaped for id, parts in regions.items() if (shaped := next(filter(_has_shape, parts), None))}
    size = before.size if frame else next(map(_image_size, shapes.values()), None)
    origin, extent = (frame[:2], np.subtract(frame[2:], frame[:2])) if frame else (0, size or 1)
    corners = {id: _corners(result) * extent + origin for id, result in shapes.items()}
    known = {region_id(entity.id): entity for entity in before.entities}
    drawn = {
        id: _entity(known[id].id if id in known else id, regions[id], geometry.polygon_box(corners[id].tolist()))
        for id in dict.fromkeys((*known, *corners))
        if id in corners
    }
    angle = before.angle if before.boxes() else schema.angle(points.tolist() for points in corners.values())
    entities, loose = _with_words(list(drawn.values()), before, angle)
    ends = {(p, c): r.score for r in results if r.type == "relation" for p, c in [_ends(r, drawn)]}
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


def _with_words(drawn: list[Entity], before: Form, angle: float) -> tuple[list[Entity], list[Word]]:
    """A region that was not moved keeps its words. The others share out the rest, and what is left is loose."""
    old, near = (
        {entity.id: entity for entity in before.entities},
        1e-3 * geometry.unit(geometry.as_array(before.boxes())),
    )
    same = {e.id for e in drawn if e.id in old and np.abs(np.subtract(e.box, old[e.id].box)).max() <= near}
    moved = [entity for entity in drawn if entity.id not in same]
    free = [*(word for entity in before.entities if entity.id not in same for word in entity.runs()), *before.words]
    shared = pieces.share_out(pieces.cut(free, angle), [[entity.box] for entity in moved], angle, least=0.5)
    covered = {moved[place].id: own for place, own in shared.items() if place is not None}
    entities = [
        replace(entity, box=old[entity.id].box, words=old[entity.id].words)
        if entity.id in same
        else _redrawn(entity, covered.get(entity.id, []), old.get(entity.id), angle)
        for entity in drawn
    ]
    return entities, pieces.rejoined(shared.get(None, []), angle)


def _redrawn(entity: Entity, covered: list[pieces.Piece], old: Entity | None, angle: float) -> Entity:
    """Typed text stands. Text left empty, or left as predicted while the box gained or lost words, follows the box."""
    if not covered:
        return replace(entity, words=tuple(_typed_lines(entity)))
    read = pieces.entity(entity.id, covered, angle)
    shorter, longer = sorted((read.text, entity.text), key=len)
    stale = old is not None and old.text == entity.text and shorter in longer
    return replace(entity, text=read.text if stale or not entity.text.strip() else entity.text, words=read.words)


def _typed_lines(entity: Entity) -> Iterator[Word]:
    (left, top, right, bottom), lines = entity.box, entity.text.split("\n")
    edges = np.linspace(top, bottom, len(lines) + 1).tolist()
    for line, start, end in zip(lines, edges, edges[1:], strict=False) if len(lines) > 1 else ():
        yield Word(line, (left, start, right, end))
