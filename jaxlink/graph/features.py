"""How two boxes lie to each other and to the boxes around them: what the default model adds to the rules."""

import jax.numpy as jnp
from jaxtyping import Array, Float, Int

from jaxlink.graph import cells
from jaxlink.graph.nodes import UNKNOWN
from jaxlink.graph.rectangles import Lengths, Rectangles, gaps, overlaps
from jaxlink.graph.rules import Context, PerEdge, count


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


def ranks(child: Rectangles, parent: Rectangles, context: Context) -> list[PerEdge]:
    """How many rivals come first, seen from each end: overall, on the same side, and with the same label.

    The rivals are the child's other candidates, which hold the boxes between the two ends.
    """
    others, own = (slice(None), slice(None), None), (slice(None), None, slice(None))
    rival, (child_labels, parent_labels) = context.rivals, context.labels
    like_parent = (parent_labels[others] == parent_labels[own]) & (parent_labels[own] != UNKNOWN)
    like_child = (parent_labels[others] == child_labels[own]) & (child_labels[own] != UNKNOWN)

    gap, side = _bearing(child, parent)
    nearer, same_side = rival & (gap[others] < gap[own]), side[others] == side[own]
    above = parent.y < child.y
    from_child = [nearer, nearer & same_side, nearer & like_parent, nearer & same_side & like_parent]
    between = rival & like_parent & above[others] & (parent.y[others] > parent.y[own])

    _, back_side = _bearing(parent, child)
    rival_gap, rival_side = _bearing(parent.take(own), parent.take(others))
    nearer, same_side = rival & (rival_gap < gap[own]), rival_side == back_side[own]
    from_parent = [nearer, nearer & same_side, nearer & like_child, nearer & same_side & like_parent]
    return [1 / (1 + count(found)) for found in (*from_child, between, *from_parent)]


def pair_geometry(child: Rectangles, parent: Rectangles, context: Context) -> Float[Array, "nodes k features"]:
    columns = offsets(child, parent) + ranks(child, parent, context)
    if context.config.graphics:
        columns += cells.edge_features(child, parent, context.pack.nodes, context.parents)
    return jnp.stack(columns, axis=-1)
