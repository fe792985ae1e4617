"""A page from its blocks. Key-value sets become labelled, linked entities; all other words stay loose."""

from collections.abc import Mapping

import numpy as np

from jaxlink.document import geometry
from jaxlink.document.form import Entity, Form, Link, Word
from jaxlink.document.ticks import TICKED, UNTICKED
from jaxlink.io.formats import runs
from jaxlink.io.formats.textract.blocks import Block

HEIGHT = 1000.0
"""Textract gives ratios and no page size. A page is taken to be this high, and as wide as its lettering suggests."""
_EMS_HIGH = 0.95
"""The usual height of a word's box."""
_PRINTED = ("WORD", "SELECTION_ELEMENT")


def parse(blocks: list[Block], page: int) -> Form:
    by_id = {block.Id: block for block in blocks}
    # Lines count where users have removed the words.
    kinds = _PRINTED if any(block.BlockType == "WORD" for block in blocks) else (*_PRINTED, "LINE")
    printed = [block for block in blocks if block.BlockType in kinds]
    size = _size(printed)
    words = {block.Id: word(block, size) for block in printed}
    sets = {block.Id: _printed_in(block, by_id) for block in blocks if block.BlockType == "KEY_VALUE_SET"}
    filled = enumerate(id for id, own in sets.items() if own)
    entities = {id: _entity(number, by_id[id], tuple(words[own] for own in sets[id])) for number, id in filled}
    ends = [(key, value) for key in entities for value in by_id[key].related("VALUE") if value in entities]
    links = tuple(Link(entities[key].id, entities[value].id) for key, value in ends)
    used = {id for own in sets.values() for id in own}
    loose = tuple(word for id, word in words.items() if id not in used)
    baselines = [np.diff(block.corners()[:2], axis=0)[0] * size for block in printed if block.text]
    angle = geometry.text_angle(np.array(baselines).reshape(-1, 2))
    return Form(tuple(entities.values()), links, loose, page=page, size=size, angle=angle)


def _printed_in(block: Block, by_id: Mapping[str, Block]) -> list[str]:
    """The ids of a block's words and ticks, also those within a child such as a LINE. A SIGNATURE has none."""
    children = (by_id[id] for id in block.related("CHILD") if id in by_id)
    ids = (id for child in children for id in (child.Id, *child.related("CHILD")))
    return [id for id in dict.fromkeys(ids) if id in by_id and by_id[id].BlockType in _PRINTED]


def _entity(id: int, block: Block, words: tuple[Word, ...]) -> Entity:
    label = "question" if "KEY" in (block.EntityTypes or ()) else "answer"
    return Entity(id, " ".join(word.text for word in words), geometry.hull(word.box for word in words), label, words)


def _size(words: list[Block]) -> tuple[float, float]:
    aspects = []
    for word in words:
        start, end, _, below = word.corners()
        along, across = np.abs(end - start), np.abs(below - start)
        if len(word.text) > 2 and min(along.max(), across.max(), ems := runs.ems(word.text)) > 1e-6:
            stretch = ems / _EMS_HIGH * across.max() / along.max()
            aspects.append(stretch if along[0] > along[1] else 1 / stretch)
    return round(HEIGHT * float(np.median(aspects or [0.77]))) or 1, HEIGHT


def word(block: Block, size: tuple[float, float]) -> Word:
    tick = TICKED if block.SelectionStatus == "SELECTED" else UNTICKED
    text = tick if block.BlockType == "SELECTION_ELEMENT" else block.text
    box = geometry.polygon_box((block.corners() * size).round(2).tolist())
    return Word(text, box, confidence=None if block.Confidence is None else round(block.Confidence / 100, 4))
