"""Which nodes may be a node's parent."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from jaxlink.config import GraphConfig
from jaxlink.graph.characters import DIGIT, KIND_OF
from jaxlink.graph.nodes import LABEL_INDEX
from jaxlink.graph.packing import Pack
from jaxlink.graph.rectangles import Rectangles, centre_distance, gaps, overlaps

_ROWS_AT_ONCE = 512
"""Nodes compared with all others at once, which keeps memory linear in the size of a page."""

Node = Int[Array, ""]
Cost = Callable[[Node], Float[Array, "nodes"]]
"""From a child to the cost of each node as its parent."""


def _for_each(function: Callable[[Node], Any], pack: Pack) -> Any:
    return jax.lax.map(function, jnp.arange(len(pack.page)), batch_size=min(_ROWS_AT_ONCE, len(pack.page)))


def layout(pack: Pack) -> Cost:
    """For entities: travel along a row or a column is cheap, and parents to the right or below are dear.

    Known headers and keys are cheap. Numbers are dear, and so is the way up to a row that holds one, which lets a cell
    far down a table reach its column's header. The constants maximise recall on training pages.
    """
    boxes, pages, kinds = Rectangles.of(pack.boxes), jnp.asarray(pack.page), jnp.asarray(KIND_OF)[pack.characters]
    digits = (kinds == DIGIT).sum(axis=1) / jnp.maximum((kinds > 0).sum(axis=1) - 2, 1)

    def most_digits_in_row(node: Node) -> Float[Array, ""]:
        return jnp.where((pages == pages[node]) & (overlaps(boxes.take(node), boxes)[1] > 0.3), digits, 0).max()

    header, question = (pack.labels == LABEL_INDEX[label] for label in ("header", "question"))
    reluctance = jnp.where(header, 0.08, jnp.where(question, 0.25, 1 + 1.5 * digits))
    climb = 0.45 + 1.4 * jnp.where(header | question, 0, _for_each(most_digits_in_row, pack))

    def cost(node: Node) -> Float[Array, "nodes"]:
        child = boxes.take(node)
        across, down = gaps(child, boxes)
        travel = 1 + jnp.minimum(0.18 * across + 2.8 * down, 0.55 * across + climb * down)
        backwards = jnp.where(boxes.top >= child.bottom, 6.7, 1.0) * jnp.where(boxes.left >= child.right, 2.3, 1.0)
        return travel * backwards * reluctance

    return cost


def reading(pack: Pack) -> Cost:
    """For words: the neighbours on the line, then those on the lines above and below."""
    boxes = Rectangles.of(pack.boxes)

    def cost(node: Node) -> Float[Array, "nodes"]:
        child = boxes.take(node)
        (across, down), apart = gaps(child, boxes), jnp.abs(child.y - boxes.y)
        return jnp.where(apart < 0.5, 0.3 * across, 0.5 + 0.5 * across + down + 0.3 * apart)

    return cost


def nearest(pack: Pack) -> Cost:
    """Eq. 10: the distance between centres."""
    boxes = Rectangles.of(pack.boxes)
    return lambda node: centre_distance(boxes.take(node), boxes)


def select(pack: Pack, config: GraphConfig) -> tuple[Int[Array, "nodes k"], Bool[Array, "nodes k"]]:
    """Each node's k cheapest parents on its page, and which are real; the rest point at the node itself."""
    cost = {"layout": layout, "reading": reading, "nearest": nearest}[config.candidates](pack)
    pages = jnp.asarray(pack.page)

    def cheapest(node: Node) -> tuple[Int[Array, "k"], Bool[Array, "k"]]:
        allowed = (pages == pages[node]) & (pages >= 0) & (jnp.arange(len(pages)) != node)
        merit, parents = jax.lax.top_k(jnp.where(allowed, -cost(node), -jnp.inf), config.neighbours)
        real = merit > -jnp.inf
        return jnp.where(real, parents, node), real

    return _for_each(cheapest, pack)
