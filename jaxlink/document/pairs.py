"""A linked form as the key-value pairs that users want."""

from collections import defaultdict
from typing import NamedTuple

from jaxlink.document import geometry
from jaxlink.document.form import Box, Entity, Form, Id


class Pair(NamedTuple):
    key: str
    value: str | None
    """None for a field that is not filled in."""
    score: float
    header: str | None
    """The section header above the key."""
    key_id: Id
    value_id: Id | None
    key_box: Box
    value_box: Box | None


def in_reading_order(form: Form) -> list[Entity]:
    boxes = geometry.upright(geometry.as_array(entity.box for entity in form.entities), form.angle)
    return [form.entities[index] for index in geometry.reading_order(boxes)]


def pairs(form: Form) -> list[Pair]:
    """One pair for each question -> answer link and for each question without one, in reading order."""
    return _pairs(form, in_reading_order(form))


def unlinked_values(form: Form) -> list[Entity]:
    """The answers that are in no pair, in reading order."""
    return _unlinked(form, in_reading_order(form))


def listing(form: Form) -> tuple[list[Pair], list[Entity]]:
    """The pairs and the unlinked values, for the cost of putting the page in order once."""
    ordered = in_reading_order(form)
    return _pairs(form, ordered), _unlinked(form, ordered)


def _pairs(form: Form, ordered: list[Entity]) -> list[Pair]:
    entities = {entity.id: entity for entity in ordered}
    place = {id: index for index, id in enumerate(entities)}
    values: dict[Id, dict[Id, float]] = defaultdict(dict)
    headers: dict[Id, str] = {}
    for link in sorted(form.links, key=lambda link: (link.score, -place[link.parent])):
        parent, child = entities[link.parent], entities[link.child]
        if (parent.label, child.label) == ("question", "answer"):
            values[parent.id][child.id] = link.score
        elif parent.label in ("header", "question") and parent is not child:
            headers[child.id] = parent.text
    found = []
    for key in (entity for entity in entities.values() if entity.label == "question"):
        header = headers.get(key.id)
        for id in sorted(values[key.id], key=place.__getitem__):
            value = entities[id]
            found.append(Pair(key.text, value.text, values[key.id][id], header, key.id, id, key.box, value.box))
        if not values[key.id]:
            found.append(Pair(key.text, None, key.score, header, key.id, None, key.box, None))
    return found


def _unlinked(form: Form, ordered: list[Entity]) -> list[Entity]:
    keys = {entity.id for entity in form.entities if entity.label == "question"}
    linked = {link.child for link in form.links if link.parent in keys}
    return [entity for entity in ordered if entity.label == "answer" and entity.id not in linked]
