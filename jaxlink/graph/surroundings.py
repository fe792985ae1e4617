"""What else stands in a node's line and column, however far away. It can be jitted.

A word's candidates are its close neighbours, and they cannot tell a wrapped cell from a new row, or a wide space from
the gap between two columns.
"""

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from jaxlink.graph.candidates import Children, Others, digit_shares, for_each
from jaxlink.graph.packing import Pack
from jaxlink.graph.rectangles import Rectangles

Found = Bool[Array, "rows window"]

_FAR = 100.0
_SAME_LINE, _ALIGNED = 0.5, 0.2
_LINES_AROUND = 6.0
"""All in text heights."""


def features(pack: Pack) -> Float[Array, "nodes features"]:
    """For each side: the gap to the next node, how far the line goes on, and the numbers on it. For the lines around:
    how many of their nodes are aligned with each side, and how many run across the space beside it."""
    boxes, numeric = Rectangles.of(pack.nodes.boxes), digit_shares(pack) > 0.5

    def describe(children: Children, others: Others, near: Found) -> Float[Array, "rows features"]:
        own, other = boxes.take(children), boxes.take(others)
        apart = jnp.abs(other.y - own.y)
        in_line, off_line = near & (apart < _SAME_LINE), near & (apart >= _SAME_LINE)
        around, in_column = off_line & (apart < _LINES_AROUND), (other.left < own.right) & (own.left < other.right)

        def least(lengths: Array, found: Found) -> Array:
            return jnp.where(found, jnp.maximum(lengths, 0), _FAR).min(axis=1)

        def count(found: Found) -> Array:
            return found.astype(jnp.float32).sum(axis=1)

        columns = [least(apart, off_line & in_column & side) for side in (other.y < own.y, other.y > own.y)]
        for sign, edge, facing, same in (
            (-1, own.left, other.right, other.left),
            (1, own.right, other.left, other.right),
        ):
            beside, gap, reach = in_line & (sign * (other.x - own.x) > 0), sign * (facing - edge), sign * (same - edge)
            columns += [least(gap, beside), jnp.where(beside, reach, 0).max(axis=1), count(beside & numeric[others])]
            columns += [count(around & (jnp.abs(reach) < _ALIGNED)), count(around & (gap < 0.3) & (reach > 0.6))]
        return jnp.log1p(jnp.maximum(jnp.stack(columns, axis=-1), 0))

    return for_each(describe, pack)
