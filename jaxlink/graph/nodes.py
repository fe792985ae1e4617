"""A page's entities, or the tokens of its words, as arrays in a canonical order."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import jax
import numpy as np
from jaxtyping import Bool, Float, Int, Int8

from jaxlink.document import geometry
from jaxlink.document.form import LABELS, Form, Word
from jaxlink.document.tokens import Token, right_to_left
from jaxlink.graph import borders
from jaxlink.graph.borders import Borders, Style
from jaxlink.graph.characters import character_ids
from jaxlink.graph.lexicon import EMPTY, Lexicon

UNKNOWN = len(LABELS)
"""The label index of a node whose label is not given."""

LABEL_INDEX: dict[str | None, int] = {label: index for index, label in enumerate(LABELS)}
_MIRROR = (-1, 1, -1, 1)


class Node(NamedTuple):
    text: str
    label: str | None = None
    words: Sequence[Word] = ()
    """The words that the text comes from, where they are known."""


FEATURES: dict[str, Callable[[Node], float]] = {
    "characters": lambda node: len(node.text),
    "spaces": lambda node: node.text.count(" "),
}
"""Numbers that describe a node. A model is given the logarithm of 1 plus each one that `graph.node_features` names."""


class Page(NamedTuple):
    """All that a network may know of a page, with a row for each node. Links are not part of it.

    The arrays are NumPy's on the host, and JAX's within a jitted function.
    """

    characters: Int[Any, "nodes characters"]
    meanings: Int8[Any, "nodes meanings"]
    features: dict[str, Float[Any, "nodes"]]
    boxes: Float[Any, "nodes 4"]
    """Upright, as `geometry.normalise` gives them."""
    labels: Int[Any, "nodes"]
    borders: Borders
    style: Style

    def take(self, rows: Bool[np.ndarray, "nodes"] | Int[np.ndarray, "taken"]) -> "Page":
        return jax.tree.map(lambda array: array[rows], self)


def encode(
    nodes: Sequence[Node],
    boxes: geometry.Boxes,
    characters: int,
    lexicon: Lexicon = EMPTY,
    drawn: Sequence[Float[np.ndarray, "_ 4"]] = (),
) -> tuple[Page, list[int]]:
    """The page, and for each of its rows the index of the node that it stands for. `drawn` has its lines and shades.

    Rows are sorted by content, so the order of the input cannot reach the model, not even through a tie.
    A page that is read from the right is mirrored, so that its keys come before its values as on any other.
    """
    if right_to_left("".join([node.text for node in nodes])):
        boxes, drawn = boxes[:, [2, 1, 0, 3]] * _MIRROR, [part * _MIRROR for part in drawn]
    boxes, drawn = geometry.normalise(boxes), [geometry.normalise(part, boxes) for part in drawn]
    labels = [LABEL_INDEX.get(node.label, UNKNOWN) for node in nodes]
    keys = list(zip(boxes[:, [1, 0, 3, 2]].tolist(), [node.text for node in nodes], labels, strict=True))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    nodes, boxes = [nodes[index] for index in order], boxes[order]
    texts, style = [node.text for node in nodes], np.zeros((len(nodes), 5), np.float32)
    style[:, borders.WEIGHT :] = borders.typeface([node.words for node in nodes])
    if drawn:
        style[:, borders.DRAWN], style[:, borders.SHADED] = 1, borders.shaded(boxes, drawn[1])
    page = Page(
        characters=character_ids(texts, characters),
        meanings=lexicon.meanings(texts),
        features={name: np.array(list(map(feature, nodes)), np.float32) for name, feature in FEATURES.items()},
        boxes=boxes,
        labels=np.array(labels, np.int32)[order],
        borders=(borders.find(boxes, drawn[0]) if drawn else np.tile(borders.NO_BORDERS, (len(nodes), 1))).astype("f"),
        style=style,
    )
    return page, order


def _drawn(form: Form) -> Sequence[Float[np.ndarray, "_ 4"]]:
    return () if form.graphics is None else borders.upright(form.graphics, form.angle)


def _normalised(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def encode_entities(form: Form, characters: int, lexicon: Lexicon = EMPTY) -> tuple[Page, list[int]]:
    """`encode` for the entities of a form."""
    boxes = geometry.upright(geometry.as_array(entity.box for entity in form.entities), form.angle)
    nodes = [Node(_normalised(entity.text), entity.label, entity.words) for entity in form.entities]
    return encode(nodes, boxes, characters, lexicon, _drawn(form))


def encode_tokens(
    tokens: Sequence[Token], form: Form, characters: int, lexicon: Lexicon = EMPTY
) -> tuple[Page, list[int]]:
    """`encode` for the tokens of a form's words."""
    nodes = [Node(_normalised(token.text), None, (token.word,)) for token in tokens]
    return encode(nodes, geometry.as_array(token.box for token in tokens), characters, lexicon, _drawn(form))
