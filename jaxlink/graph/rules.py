"""The paper's three edge rules, Eq. 5-8. All can be jitted."""

import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

from jaxlink.graph.rectangles import Lengths, Rectangles, centre_distance

_EPSILON = 1e-5


def distance(a: Rectangles, b: Rectangles, diagonal: Lengths) -> Lengths:
    """Eq. 5: 1 for boxes with the same centre, 0 for opposite corners of the page."""
    return 1 - centre_distance(a, b) / diagonal


def crosses(a: Rectangles, b: Rectangles, obstacle: Rectangles) -> Bool[Array, "*boxes"]:
    """Whether the segment between two centres passes through the inside of a box: no axis separates them."""
    half_x, half_y = (b.x - a.x) / 2, (b.y - a.y) / 2
    x, y = obstacle.x - a.x - half_x, obstacle.y - a.y - half_y
    reach_x, reach_y = obstacle.width / 2, obstacle.height / 2
    return (
        (jnp.abs(x) < reach_x + jnp.abs(half_x))
        & (jnp.abs(y) < reach_y + jnp.abs(half_y))
        & (jnp.abs(x * half_y - y * half_x) < reach_x * jnp.abs(half_y) + reach_y * jnp.abs(half_x))
    )


def interference(crossed: Float[Array, "*edges"], decay: float, limit: int) -> Float[Array, "*edges"]:
    """Eq. 6, from the number of other boxes that a link crosses; `decay` is lambda and `limit` is mu."""
    return jnp.where(crossed >= limit, 0.0, jnp.exp(-decay * crossed))


def standardization(a: Rectangles, b: Rectangles, spread: float) -> Lengths:
    """Eq. 7 and 8: 1 for a level or upright link, least at 45 degrees; `spread` is sigma."""
    angle = jnp.arctan(jnp.abs(b.y - a.y) / (jnp.abs(b.x - a.x) + _EPSILON))
    deviation = jnp.minimum(angle, jnp.pi / 2 - angle) / (jnp.pi / 4)
    return jnp.exp(-(deviation**2) / (2 * spread**2))
