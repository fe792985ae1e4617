"""How two boxes lie to each other and to the boxes around them: what the default model adds to the rules."""

from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from jaxlink.graph import cells, rivals
from jaxlink.graph.nodes import UNKNOWN
from jaxlink.graph.rectangles import Lengths, Rectangles, gaps, overlaps
from jaxlink.graph.rules import Context, PerEdge


def signed_log(value: Lengths) -> Lengths:
    return jnp.sign(value) * jnp.log(1 + jnp.abs(value))


def offsets(child: Rectangles, parent: Rectangles) -> list[PerEdge]:
    """Offsets between sides and centres, overlaps and size ratios, in text heights."""
    along_x, along_y = overlaps(child, parent)
    aligned = [
        child.left - parent.left, child.right - parent.right, child.x - parent.x,
        child.top - parent.top, child.bottom - parent.bottom, child.y - parent.y,
    ]  # fmt: skip
    apart = [child.left - parent.right, parent.left - child.right, child.top - parent.bottom, parent.top - child.bottom]
    return [
        *(signed_log(2 * length) / 2 for length in aligned + apart),
        *(1 / (1 + 2 * length**2) for length in aligned),
        signed_log(sum(gaps(child, parent), jnp.zeros(()))),
        jnp.clip(along_x / (jnp.minimum(child.width, parent.width) + 0.1), -1, 1),
        jnp.clip(along_y / (jnp.minimum(child.height, parent.height) + 0.1), -1, 1),
        jnp.log((child.width + 0.5) / (parent.width + 0.5)) / 2,
        jnp.log((child.height + 0.5) / (parent.height + 0.5)),
    ]


def _bearing(origin: Rectangles, other: Rectangles) -> tuple[Lengths, Int[Array, "..."]]:
    """How far off a box is, and on which side: in the row (0, 1), in the column (2, 3), or neither (4, 5)."""
    along_x, along_y = overlaps(origin, other)
    in_row = along_y > 0.3 * jnp.minimum(origin.height, other.height)
    side = jnp.where(in_row, other.x > origin.x, jnp.where(along_x > 0, 2, 4) + (other.y > origin.y))
    return jnp.maximum(-along_x, 0) + jnp.maximum(-along_y, 0) + 0.01 * jnp.abs(other.y - origin.y), side


class _Edge(NamedTuple):
    parent: Rectangles
    child_label: Int[Array, "..."]
    parent_label: Int[Array, "..."]
    gap: Lengths
    side: Int[Array, "..."]
    """Where the parent lies, seen from the child."""
    back_side: Int[Array, "..."]
    above: Bool[Array, "..."]


def _comes_first(edge: _Edge, rival: _Edge) -> list[Bool[Array, "..."]]:
    like_parent = (rival.parent_label == edge.parent_label) & (edge.parent_label != UNKNOWN)
    like_child = (rival.parent_label == edge.child_label) & (edge.child_label != UNKNOWN)
    nearer, same_side = rival.gap < edge.gap, rival.side == edge.side
    from_child = [nearer, nearer & same_side, nearer & like_parent, nearer & same_side & like_parent]
    between = like_parent & rival.above & (rival.parent.y > edge.parent.y)

    gap, side = _bearing(edge.parent, rival.parent)
    nearer, same_side = gap < edge.gap, side == edge.back_side
    return [*from_child, between, nearer, nearer & same_side, nearer & like_child, nearer & same_side & like_parent]


def ranks(child: Rectangles, parent: Rectangles, context: Context) -> list[PerEdge]:
    """How many rivals come first, seen from each end: overall, on the same side, and with the same label.

    The rivals are the child's other candidates, which hold the boxes between the two ends.
    """
    edges = _Edge(parent, *context.labels, *_bearing(child, parent), _bearing(parent, child)[1], parent.y < child.y)
    return [1 / (1 + count) for count in rivals.count(_comes_first, edges, context.real)]


def pair_geometry(child: Rectangles, parent: Rectangles, context: Context) -> Float[Array, "nodes k features"]:
    columns = offsets(child, parent) + ranks(child, parent, context)
    if context.config.graphics:
        columns += cells.edge_features(child, parent, context.pack.nodes, context.parents)
    return jnp.moveaxis(jnp.stack(columns), 0, -1)
