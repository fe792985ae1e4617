"""What the ruling lines say of a node, and of the two ends of an edge. All can be jitted."""

from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from jaxlink.graph.borders import SIDES, SIZE, WEIGHT
from jaxlink.graph.nodes import Page
from jaxlink.graph.rectangles import Lengths, Rectangles

_FAR = 1e5
"""Stands for a line that is not there, since the difference of two infinities is NaN."""
_TOLERANCE = 0.3
"""In text heights. On a scan, one line passes two boxes at slightly different heights."""


class Cells(NamedTuple):
    """The lines around some nodes."""

    walls: Rectangles
    start: Lengths
    """Where the line beneath a node begins."""
    end: Lengths

    @classmethod
    def of(cls, page: Page) -> "Cells":
        places = jnp.clip(page.boxes[:, SIDES] + page.borders, -_FAR, _FAR)
        return cls(Rectangles.of(places[:, :4]), places[:, 6], places[:, 7])

    def take(self, index: object) -> "Cells":
        return Cells(self.walls.take(index), self.start[index], self.end[index])


def same_line(a: Lengths, b: Lengths) -> Lengths:
    """1 where two lines are one, and soon 0 where they lie apart or are not there."""
    return jnp.where(jnp.abs(a) < _FAR, 1 / (1 + ((a - b) / _TOLERANCE) ** 2), 0)


def parted(a: Rectangles, b: Rectangles, a_walls: Rectangles, b_walls: Rectangles) -> list[Bool[Array, "..."]]:
    """Whether an upright line lies between two boxes, and whether a level one does."""
    return [
        (a_walls.left > b.x) | (a_walls.right < b.x) | (b_walls.left > a.x) | (b_walls.right < a.x),
        (a_walls.top > b.y) | (a_walls.bottom < b.y) | (b_walls.top > a.y) | (b_walls.bottom < a.y),
    ]


def nearness(length: Lengths) -> Lengths:
    return 1 / (1 + jnp.abs(length) / 2)


def node_features(page: Page) -> Float[Array, "nodes features"]:
    """How near each line is, where the node stands between its cell's sides, and how it is printed."""
    borders = jnp.clip(page.borders, -_FAR, _FAR)
    before, after = jnp.abs(borders[:, :2]), jnp.abs(borders[:, 2:4])
    place = jnp.where(before + after < _FAR, (before - after) / (before + after + 0.5), 0)
    return 2 * jnp.hstack([nearness(borders), jnp.abs(borders[:, :4]) < _FAR, place, page.style])


def edge_features(child: Rectangles, parent: Rectangles, page: Page, parents: Array) -> list[Float[Array, "nodes k"]]:
    """Which lines part the two ends or are shared by them, where the parent is on the child's line, and their type."""
    cells = Cells.of(page)
    own, other = cells.take((..., None)), cells.take(parents)
    opposite = (*other.walls[2:], *other.walls[:2])
    style = page.style[:, None] - page.style[parents]
    return [
        *(between.astype(jnp.float32) for between in parted(child, parent, own.walls, other.walls)),
        *map(same_line, own.walls, other.walls),
        *map(same_line, own.walls, opposite),
        same_line(own.start, other.start) * same_line(own.end, other.end),
        nearness(own.start - parent.right),
        nearness(own.start - parent.left),
        jnp.abs(style[..., WEIGHT]) / 2,
        jnp.minimum(4 * jnp.abs(style[..., SIZE]), 1),
    ]
