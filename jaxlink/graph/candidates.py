"""Which nodes may be a node's parent."""

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from jaxlink.config import GraphConfig
from jaxlink.graph.characters import DIGIT, KIND_OF
from jaxlink.graph.nodes import LABEL_INDEX
from jaxlink.graph.packing import Pack
from jaxlink.graph.rectangles import Rectangles, centre_distance, gaps

_ROWS_AT_ONCE = 512
"""Children ranked at once, which keeps memory linear in the size of a page."""


def reluctance(pack: Pack) -> Float[Array, "nodes"]:
    """A factor on each node's cost as a parent: headers and keys are cheap, and numbers are dear."""
    kinds = jnp.asarray(KIND_OF)[pack.characters]
    digits = (kinds == DIGIT).sum(axis=1) / jnp.maximum((kinds > 0).sum(axis=1) - 2, 1)
    asks = jnp.where(pack.labels == LABEL_INDEX["question"], 0.3, 1 + 2 * digits)
    return jnp.where(pack.labels == LABEL_INDEX["header"], 0.1, asks)


def layout_cost(child: Rectangles, parent: Rectangles) -> Float[Array, "nodes"]:
    """For entities: travel along a row or a column is cheap, and parents to the right or below are dear."""
    across, down = gaps(child, parent)
    cost = 1 + jnp.minimum(0.15 * across + 1.1 * down, 1.2 * across + 0.25 * down)
    return cost * jnp.where(parent.top >= child.bottom, 8.0, 1.0) * jnp.where(parent.left >= child.right, 1.5, 1.0)


def reading_cost(child: Rectangles, parent: Rectangles) -> Float[Array, "nodes"]:
    """For words: the neighbours on the line, then those on the lines above and below."""
    across, down = gaps(child, parent)
    apart = jnp.abs(child.y - parent.y)
    return jnp.where(apart < 0.5, 0.3 * across, 0.5 + 0.5 * across + down + 0.3 * apart)


def select(pack: Pack, config: GraphConfig) -> tuple[Int[Array, "nodes k"], Bool[Array, "nodes k"]]:
    """Each node's k cheapest parents on its page, and which are real; the rest point at the node itself."""
    boxes, pages = Rectangles.of(pack.boxes), jnp.asarray(pack.page)
    nodes, factors = jnp.arange(len(pages)), reluctance(pack)

    def cheapest(node: Int[Array, ""]) -> tuple[Int[Array, "k"], Bool[Array, "k"]]:
        child = boxes.take(node)
        if config.candidates == "layout":
            cost = layout_cost(child, boxes) * factors
        elif config.candidates == "reading":
            cost = reading_cost(child, boxes)
        else:
            cost = centre_distance(child, boxes)  # Eq. 10's K nearest neighbours
        allowed = (pages == pages[node]) & (pages >= 0) & (nodes != node)
        merit, parents = jax.lax.top_k(jnp.where(allowed, -cost, -jnp.inf), config.neighbours)
        real = merit > -jnp.inf
        return jnp.where(real, parents, node), real

    return jax.lax.map(cheapest, nodes, batch_size=min(_ROWS_AT_ONCE, len(nodes)))
