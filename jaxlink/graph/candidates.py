"""Which nodes may be a node's parent."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from jaxlink.config import GraphConfig
from jaxlink.graph.characters import DIGIT, KIND_OF
from jaxlink.graph.nodes import LABEL_INDEX
from jaxlink.graph.packing import Pack
from jaxlink.graph.rectangles import Rectangles, centre_distance, gaps, overlaps, stands_above

BEFORE, AFTER = 512, 256
"""Nodes are sorted from the top, and each is compared with only so many around it, which keeps time linear."""
_ROWS_AT_ONCE = 128
_ASIDE = 3.0
"""How many text heights a box may stand beside a column and still belong to it."""

Children = Int[Array, "rows 1"]
Others = Int[Array, "1 window"]
Cost = Callable[[Children, Others], Float[Array, "rows window"]]
"""From some children and the nodes around them to the cost of each as a parent."""


def for_each(function: Callable[[Children, Others, Bool[Array, "rows window"]], Any], pack: Pack) -> Any:
    """Call a function with blocks of nodes, the nodes around them, and which of those are on their page and near."""
    size, pages = len(pack.page), pack.page
    rows, window = min(_ROWS_AT_ONCE, size), min(BEFORE + _ROWS_AT_ONCE + AFTER, size)

    def block(start: Any) -> Any:
        children = jnp.minimum(start + jnp.arange(rows), size - 1)[:, None]
        others = (jnp.clip(start - BEFORE, 0, size - window) + jnp.arange(window))[None]
        near = (others >= children - BEFORE) & (others <= children + AFTER)
        return function(children, others, near & (pages[children] == pages[others]))

    if rows == size:
        return block(0)
    blocks = jax.lax.map(block, jnp.arange(0, size, rows))
    return jax.tree.map(lambda part: part.reshape(-1, *part.shape[2:])[:size], blocks)


def digit_shares(pack: Pack) -> Float[Array, "nodes"]:
    kinds = jnp.asarray(KIND_OF)[pack.nodes.characters]
    return (kinds == DIGIT).sum(axis=1) / jnp.maximum((kinds > 0).sum(axis=1) - 2, 1)


class LayoutCosts(NamedTuple):
    """The constants of `layout`, with lengths in text heights. `python -m benchmarks.candidates` fits them.

    Stored models were trained with these values, so other values need a `graph.candidates` of their own.
    """

    header: float = 0.08
    """The factor for a parent that is known to be a header."""
    question: float = 0.25
    digits: float = 1.5
    """How much more any other parent costs if it is all digits."""
    row_across: float = 0.18
    row_down: float = 2.8
    column_across: float = 0.55
    column_down: float = 0.45
    column_digits: float = 1.4
    """What is added to `column_down` for a parent whose row holds a number."""
    below: float = 6.7
    """The factor for a parent below its child."""
    right: float = 2.3


_FITTED = LayoutCosts()


def layout(pack: Pack, costs: LayoutCosts = _FITTED) -> Cost:
    """For entities: a parent costs little if it is to the left in the child's row, or above in its column.

    Known headers and keys cost less, and numbers more. So does a parent whose row holds a number, which lets a cell
    far down a table reach its column's header.
    """
    boxes, digits = Rectangles.of(pack.nodes.boxes), digit_shares(pack)

    def most_digits_in_row(nodes: Children, others: Others, near: Bool[Array, "rows window"]) -> Float[Array, "rows"]:
        in_row = near & (overlaps(boxes.take(nodes), boxes.take(others))[1] > 0.3)
        return jnp.where(in_row, digits[others], 0).max(axis=1)

    header, question = (pack.nodes.labels == LABEL_INDEX[label] for label in ("header", "question"))
    as_parent = jnp.where(header, costs.header, jnp.where(question, costs.question, 1 + costs.digits * digits))
    row_digits = jnp.where(header | question, 0, for_each(most_digits_in_row, pack))
    column_down = costs.column_down + costs.column_digits * row_digits

    def cost(children: Children, others: Others) -> Float[Array, "rows window"]:
        child, parent = boxes.take(children), boxes.take(others)
        across, down = gaps(child, parent)
        along_row = costs.row_across * across + costs.row_down * down
        along_column = costs.column_across * across + column_down[others] * down
        below = jnp.where(parent.top >= child.bottom, costs.below, 1.0)
        right = jnp.where(parent.left >= child.right, costs.right, 1.0)
        return (1 + jnp.minimum(along_row, along_column)) * (below * right) * as_parent[others]

    return cost


def columns(pack: Pack) -> Cost:
    """As `layout`, but the next box up a node's column and the next known key up it are always candidates.

    Otherwise the row headers of a long table crowd out both the column's header and the cells to inherit it from.
    """
    boxes, pages, plain = Rectangles.of(pack.nodes.boxes), pack.page, layout(pack)
    question = pack.nodes.labels == LABEL_INDEX["question"]

    def cost(children: Children, others: Others) -> Float[Array, "rows window"]:
        child, parent = boxes.take(children), boxes.take(others)
        above = (pages[children] == pages[others]) & (others >= children - BEFORE) & stands_above(parent, child)
        off_column, up = gaps(child, parent)
        away = jnp.where(
            above & (off_column < _ASIDE), up + 3 * off_column + 0.01 * jnp.abs(child.x - parent.x), jnp.inf
        )
        keys = jnp.where(question[others], away, jnp.inf)
        first = [(part == part.min(axis=1, keepdims=True)) & (part < jnp.inf) for part in (away, keys)]
        return jnp.where(first[0] | first[1], 1e-3, 1.0) * plain(children, others)

    return cost


def reading(pack: Pack) -> Cost:
    """For words: the neighbours on the line, then those on the lines above and below."""
    boxes = Rectangles.of(pack.nodes.boxes)

    def cost(children: Children, others: Others) -> Float[Array, "rows window"]:
        child, parent = boxes.take(children), boxes.take(others)
        (across, down), apart = gaps(child, parent), jnp.abs(child.y - parent.y)
        return jnp.where(apart < 0.5, 0.3 * across, 0.5 + 0.5 * across + down + 0.3 * apart)

    return cost


def nearest(pack: Pack) -> Cost:
    """Eq. 10: the distance between centres."""
    boxes = Rectangles.of(pack.nodes.boxes)
    return lambda children, others: centre_distance(boxes.take(children), boxes.take(others))


def cheapest(pack: Pack, cost: Cost, k: int) -> tuple[Int[Array, "nodes k"], Bool[Array, "nodes k"]]:
    """Each node's k cheapest parents on its page, and which are real; the rest point at the node itself."""

    def top_k(children: Children, others: Others, near: Bool[Array, "rows window"]) -> tuple[Array, Array]:
        allowed = near & (pack.page[children] >= 0) & (others != children)
        negated, places = jax.lax.top_k(jnp.where(allowed, -cost(children, others), -jnp.inf), k)
        real = negated > -jnp.inf
        return jnp.where(real, others[0, 0] + places, children), real

    return for_each(top_k, pack)


def select(pack: Pack, config: GraphConfig) -> tuple[Int[Array, "nodes k"], Bool[Array, "nodes k"]]:
    """`cheapest` with the cost and the k of a config. It must be jitted."""
    costs = {"layout": layout, "columns": columns, "reading": reading, "nearest": nearest}
    return cheapest(pack, costs[config.candidates](pack), config.neighbours)
