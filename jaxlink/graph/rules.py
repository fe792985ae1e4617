"""Edge rules: one weight for each edge from a parent to a child. The paper's three are Eq. 5-8. All can be jitted."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float, Int

from jaxlink.config import PAPER_RULES, GraphConfig
from jaxlink.errors import JaxlinkError
from jaxlink.graph import rivals
from jaxlink.graph.cells import Cells, nearness, parted, same_line
from jaxlink.graph.nodes import LABEL_INDEX, UNKNOWN
from jaxlink.graph.packing import Pack
from jaxlink.graph.rectangles import Rectangles, centre_distance

PerEdge = Float[Array, "nodes k"]

_EPSILON = 1e-5


class Context(NamedTuple):
    """What a rule may look at besides the boxes of an edge's two ends."""

    pack: Pack
    parents: Int[Array, "nodes k"]
    """Each node's candidate parents, as indices into the pack."""
    real: Bool[Array, "nodes k"]
    """False where a node has fewer than k candidates."""
    config: GraphConfig

    @property
    def labels(self) -> tuple[Int[Array, "nodes 1"], Int[Array, "nodes k"]]:
        """Those of the children, and those of their candidates."""
        return self.pack.nodes.labels[:, None], self.pack.nodes.labels[self.parents]

    @property
    def cells(self) -> tuple[Cells, Cells]:
        """The ruling lines around the children, and those around their candidates."""
        cells = Cells.of(self.pack.nodes)
        return cells.take((..., None)), cells.take(self.parents)


Rule = Callable[[Rectangles, Rectangles, Context], PerEdge]
"""From the children's boxes, `[nodes, 1]`, and their candidates' boxes, `[nodes, k]`, to a weight for each edge."""


def distance(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    """Eq. 5: 1 for boxes with the same centre, 0 for opposite corners of the page."""
    return 1 - centre_distance(child, parent) / jnp.linalg.norm(context.pack.extent, axis=1, keepdims=True)


def crosses(a: Rectangles, b: Rectangles, obstacle: Rectangles) -> Bool[Array, "..."]:
    """Whether the segment between two centres passes through the inside of a box: no axis separates them."""
    half_x, half_y = (b.x - a.x) / 2, (b.y - a.y) / 2
    x, y = obstacle.x - a.x - half_x, obstacle.y - a.y - half_y
    radius_x, radius_y = obstacle.width / 2, obstacle.height / 2
    return (
        (jnp.abs(x) < radius_x + jnp.abs(half_x))
        & (jnp.abs(y) < radius_y + jnp.abs(half_y))
        & (jnp.abs(x * half_y - y * half_x) < radius_x * jnp.abs(half_y) + radius_y * jnp.abs(half_x))
    )


def interference(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    """Eq. 6, which falls with the number of boxes that a link crosses.

    Only the child's other candidates are tried as obstacles, which keeps the rule linear in the page's size.
    """
    (crossed,) = rivals.count(lambda edge, rival: [crosses(*edge, rival[1])], (child, parent), context.real)
    decay, limit = context.config.interference_decay, context.config.interference_limit
    return jnp.where(crossed >= limit, 0.0, jnp.exp(-decay * crossed))


def standardization(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    """Eq. 7 and 8: 1 for a level or upright link, least at 45 degrees."""
    angle = jnp.arctan(jnp.abs(parent.y - child.y) / (jnp.abs(parent.x - child.x) + _EPSILON))
    deviation = jnp.minimum(angle, jnp.pi / 2 - angle) / (jnp.pi / 4)
    return jnp.exp(-(deviation**2) / (2 * context.config.angle_spread**2))


def class_filter(context: Context, directed: bool) -> Bool[Array, "nodes k"]:
    """Eq. 10: the edges between different classes or, if `directed`, only from a header or key to its value."""
    child, parent = context.labels
    header, question, answer = (LABEL_INDEX[label] for label in ("header", "question", "answer"))
    fits = ((parent == header) & (child == question)) | ((parent == question) & (child == answer))
    return (fits if directed else parent != child) | (parent == UNKNOWN) | (child == UNKNOWN)


def classes(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    """A soft Eq. 10: 1 from a header to a key or from a key to a value, else -1, and 0 if a label is unknown."""
    own, others = context.labels
    return jnp.where(
        (own == UNKNOWN) | (others == UNKNOWN), 0.0, jnp.where(class_filter(context, directed=True), 1.0, -1.0)
    )


def ruling(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    """-1 for a link that crosses a ruling line, and -2 if it crosses both an upright and a level one."""
    own, other = context.cells
    across, down = parted(child, parent, own.walls, other.walls)
    return -(across.astype(jnp.float32) + down)


def cell(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    """1 where one cell holds both ends."""
    own, other = context.cells
    return reduce(jnp.minimum, map(same_line, own.walls, other.walls))


def caption(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    """1 for a child that stands on a line with the parent just beneath it."""
    own, other = context.cells
    under = same_line(own.walls.bottom, other.walls.top) * ((own.start < parent.right) & (parent.left < own.end))
    return under * nearness(parent.top - child.bottom)


def built_in() -> dict[str, Rule]:
    """The rules that `graph.rules` can name. They are looked up on each call, so a replaced function takes effect."""
    paper = {"distance": distance, "interference": interference, "standardization": standardization}
    return paper | {"classes": classes, "ruling": ruling, "cell": cell, "caption": caption}


def _switched_off(child: Rectangles, parent: Rectangles, context: Context) -> PerEdge:
    return jnp.zeros(context.real.shape)


def chosen(config: GraphConfig, custom: Mapping[str, Rule]) -> tuple[Rule, ...]:
    """The rule of each column of the edges: the paper's three, the config's others, and then the user's by name.

    A user's rule replaces the built-in one of its name. One of the paper's that the config leaves out gives zeros.
    """
    known, names = built_in() | dict(custom), (*config.rules, *sorted(custom))
    if unknown := [name for name in names if name not in known]:
        raise JaxlinkError(f"graph.rules: there is no rule {unknown[0]!r}; the rules are {', '.join(known)}")
    return tuple(known[name] if name in names else _switched_off for name in dict.fromkeys((*PAPER_RULES, *names)))
