"""Comparing each edge with its rivals, which are the child's other candidates. It can be jitted."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
from jaxtyping import Array, Bool, Float

Facts = TypeVar("Facts")
"""A tree of arrays that broadcast to `[nodes, k]`."""


def count(
    conditions: Callable[[Facts, Facts], Sequence[Bool[Array, "..."]]], facts: Facts, real: Bool[Array, "nodes k"]
) -> list[Float[Array, "nodes k"]]:
    """For each of some conditions on an edge's facts and a rival's, how many of the edge's real rivals meet it.

    It takes one rival at a time, with the nodes along the last axis. Given all pairs at once, XLA would compute the
    facts again for each pair, and would not vectorise that.
    """
    edges, places = jax.tree.map(lambda fact: jnp.broadcast_to(fact, real.shape).T, facts), jnp.arange(real.shape[1])

    def add(counts: list[Array], step: tuple[Any, Array, Array]) -> tuple[list[Array], None]:
        rival, is_real, place = step
        counted = is_real[None] & (places != place)[:, None]
        met = conditions(edges, jax.tree.map(lambda fact: fact[None], rival))
        return [so_far + (counted & now) for so_far, now in zip(counts, met, strict=True)], None

    zeros = [jnp.zeros(real.T.shape) for _ in jax.eval_shape(conditions, edges, edges)]
    return [counts.T for counts in jax.lax.scan(add, zeros, (edges, real.T, places))[0]]
