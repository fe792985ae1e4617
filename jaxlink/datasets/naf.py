"""The National Archives Forms of Davis et al. (2019), as far as their labels are keys and values.

Its boxes are lines, and its links have no direction. Blanks within prose are linked to the text on both sides, and the
cells of tables are not marked, so neither gives a pair.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import BaseModel, TypeAdapter
from scipy.cluster.hierarchy import DisjointSet

from jaxlink.document import geometry
from jaxlink.document.form import Entity, Form, Link, Word
from jaxlink.errors import JaxlinkError, blaming

_SPLITS = "train_valid_test_split.json"
_KEYS = ("text", "textMinor")
_LABELS = {"field": "answer", "fieldP": "answer", "textInst": "other"}
_EDITORS_SIGNS = re.compile("[«»¿§]")


class _Line(BaseModel):
    id: str
    type: str
    poly_points: tuple[tuple[float, float], tuple[float, float], tuple[float, float], tuple[float, float]]


class _Page(BaseModel):
    width: float
    height: float
    textBBs: list[_Line]
    fieldBBs: list[_Line]
    pairs: list[tuple[str, str]] = []
    samePairs: list[tuple[str, str]] = []
    transcriptions: dict[str, str | None] = {}


def load(home: Path, test: bool) -> list[Form]:
    """The pages that have a pair. Those of one kind of form are one document, so that they are held out together."""
    if not (home / _SPLITS).is_file():
        raise JaxlinkError(f"{home}: NAF is not there. It needs {_SPLITS} and groups/, from herobd/NAF_dataset")
    with blaming(home / _SPLITS):
        splits = TypeAdapter(dict[str, dict[str, list[str]]]).validate_json((home / _SPLITS).read_bytes())
    groups = {
        name: images for split, own in splits.items() if (split == "test") == test for name, images in own.items()
    }
    return [form for name, images in groups.items() for form in _group(home / "groups" / name, images) if form.links]


def _group(folder: Path, images: list[str]) -> Iterator[Form]:
    """Most of the images that are listed have no labels."""
    files = (folder / f"{Path(image).stem}.json" for image in images)
    for number, file in enumerate(filter(Path.is_file, files), 1):
        with blaming(file):
            yield replace(_form(_Page.model_validate_json(file.read_bytes())), source=str(folder), page=number)


def _form(page: _Page) -> Form:
    texts = {id: " ".join(_EDITORS_SIGNS.sub("", text or "").split()) for id, text in page.transcriptions.items()}
    lines = {line.id: line for line in (*page.textBBs, *page.fieldBBs) if texts.get(line.id)}
    angle = geometry.text_angle(
        np.array([np.subtract(*line.poly_points[1::-1]) for line in page.textBBs]).reshape(-1, 2)
    )
    words = {id: Word(texts[id], geometry.polygon_box(line.poly_points)) for id, line in lines.items()}
    level = dict(
        zip(words, geometry.upright(geometry.as_array(word.box for word in words.values()), angle), strict=True)
    )
    blocks = DisjointSet(lines)
    for a, b in page.samePairs:
        if a in lines and b in lines and lines[a].type == lines[b].type:
            across, down = geometry.overlaps(level[a], level[b][None])[0]
            if across > 0 and -down < 0.5 * (level[a][3] - level[a][1]):
                blocks.merge(a, b)
    keys = defaultdict(set)
    for pair in page.pairs:
        for key, value in (pair, pair[::-1]):
            if key in lines and value in lines and lines[key].type in _KEYS and lines[value].type == "field":
                keys[blocks[value]].add(blocks[key])
    # A value that is linked to several texts has its key among them, beside a unit or a remark.
    links = [Link(min(own), value) for value, own in keys.items() if len(own) == 1]
    questions, entities = {link.parent for link in links}, []
    for id in dict.fromkeys(blocks[id] for id in lines):
        members = sorted(blocks.subset(id))
        own = tuple(words[members[index]] for index in geometry.reading_order(np.array([level[m] for m in members])))
        label = "question" if id in questions else _LABELS.get(lines[id].type)
        entities.append(Entity(id, " ".join(w.text for w in own), geometry.hull(w.box for w in own), label, own))
    return Form(tuple(entities), tuple(links), size=(page.width, page.height), angle=angle, partial=True)
