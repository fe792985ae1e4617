"""Rules for the models that have not been taught tick boxes and nearly empty pages, as the bundled ones have not."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from jaxlink.document import geometry
from jaxlink.document.form import LABELS, Box, Form, Id, Link
from jaxlink.document.ticks import is_tick_box

_OPTION_GAP = 2.5
"""The most text heights between a tick box and its option."""
_VALUE_GAP = 3.0
"""The most text heights between a key and a value below it."""
_CONFIDENT = 0.6
_MOST_ON_A_CROP = 3
"""Entities: a key, a value and a title."""
_RULE_PRECISION = 0.87
"""How often the nearest text on a tick box's line is its key, on FUNSD's training pages: 27 times in 31."""


def apply_constraints(pages: Sequence[Form], given: Sequence[Form]) -> list[Form]:
    """What a page was `given` with stays as it is."""
    constrained = []
    for page, before in zip(pages, given, strict=True):
        inferred = {entity.id for entity in page.entities} - {e.id for e in before.entities if e.label in LABELS}
        page = link_lone_field(page, inferred)
        constrained.append(relabel(page, inferred) if before.level == "words" else page)
    return constrained


def relabel(form: Form, inferred: set[Id]) -> Form:
    """Only the labels of the `inferred` entities may change.

    The parent of a known value is a key. A key's child of unsure label is its value, unless it has a surer link to a
    child of its own. A key with no value but keys below it is a header.
    """
    links = _link_ticks(form)
    labels = {entity.id: entity.label for entity in form.entities}
    labels |= {entity.id: "answer" for entity in form.entities if is_tick_box(entity.text) and entity.id in inferred}
    values = {e.id for e in form.entities if labels[e.id] == "answer" and (e.id not in inferred or is_tick_box(e.text))}
    free = inferred - values
    labels |= {link.parent: "question" for link in links if link.child in values and link.parent in free}
    as_parent = {link.parent: link.score for link in sorted(links, key=lambda link: link.score)}
    unsure = {entity.id for entity in form.entities if entity.score < _CONFIDENT} & inferred
    unsure -= {link.parent for link in links if link.child in values}
    followers = (link for link in links if link.child in unsure and link.score > as_parent.get(link.child, 0))
    labels |= {link.child: "answer" for link in followers if labels[link.parent] == "question"}
    filled = {link.parent for link in links if labels[link.child] == "answer"}
    heading = {link.parent for link in links if labels[link.parent] == labels[link.child] == "question"}
    labels |= dict.fromkeys((heading - filled) & inferred, "header")
    fitting = {("question", "answer"), ("header", "question"), ("question", "question"), ("header", "header")}
    return replace(
        form,
        entities=tuple(e if e.label == labels[e.id] else replace(e, label=labels[e.id]) for e in form.entities),
        links=tuple(link for link in links if (labels[link.parent], labels[link.child]) in fitting),
    )


def link_lone_field(form: Form, inferred: set[Id]) -> Form:
    """On a crop with one key and one other text, that text is the value. No training page is so bare.

    The key has a colon or a given label. The other text is in its row or just below, without a colon, label or link.
    """
    if len(form.entities) > _MOST_ON_A_CROP:
        return form
    colon = {e.id for e in form.entities if e.text.rstrip().endswith((":", "："))}
    keys = [e for e in form.entities if (e.id in colon if e.id in inferred else e.label == "question")]
    others = [e for e in form.entities if e not in keys and e.label != "header"]
    if len(keys) != 1 or len(others) != 1 or any(link.child == others[0].id for link in form.links):
        return form
    (key,), (value,) = keys, others
    if not _adjacent(key.box, value.box, form.angle) or (value.id not in inferred and value.label != "answer"):
        return form
    labels = {key.id: "question", value.id: "answer"}
    entities = tuple(replace(e, label=labels.get(e.id, e.label)) for e in form.entities)
    return replace(form, entities=entities, links=(*form.links, Link(key.id, value.id, 0.5)))


def _adjacent(key: Box, value: Box, angle: float) -> bool:
    boxes = geometry.normalise(geometry.upright(geometry.as_array([key, value]), angle))
    across, down = geometry.overlaps(boxes[0], boxes[1:])[0]
    return bool(down > 0 or (min(across, down) > -_VALUE_GAP and boxes[1, 1] > boxes[0, 1]))


def _link_ticks(form: Form) -> list[Link]:
    """A tick box belongs to the text beside it. The network, which has seen few, may prefer the question above."""
    ticks = np.array([is_tick_box(entity.text) for entity in form.entities], bool)
    if not ticks.any():
        return list(form.links)
    boxes = geometry.normalise(geometry.upright(geometry.as_array(e.box for e in form.entities), form.angle))
    links = {(link.parent, link.child): link for link in form.links}
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    level_text, options = ~ticks & (height < np.maximum(width, 3)), {}
    for tick in np.flatnonzero(ticks):
        across, down = geometry.overlaps(boxes[tick], boxes).T
        beside = np.flatnonzero(level_text & (down > 0.3) & (across > -_OPTION_GAP) & (across < 0.5))
        keys, own = [form.entities[index].id for index in beside[np.argsort(-across[beside])]], form.entities[tick].id
        if keys:
            nearest = Link(keys[0], own, _RULE_PRECISION)
            found = [links[key, own] for key in keys if (key, own) in links]
            options[own] = max([*found, nearest], key=lambda link: link.score)
    return [link for link in form.links if link.child not in options] + list(options.values())
