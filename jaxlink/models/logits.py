"""What every model gives for a graph."""

from typing import NamedTuple

import jax.numpy as jnp
import jraph
from jaxtyping import Array, Float

EXCLUDED = -1e9
"""The score of an edge that is not there. It is finite because a softmax over nothing but -inf is NaN."""
LABEL_SMOOTHING = 0.05
"""The share of each label's target that training spreads over all the labels."""
CELL, COLUMN_HEADER, ISSUER, ROLES = range(4)
"""The columns of `Logits.roles`, and their number."""


class Logits(NamedTuple):
    links: Float[Array, "nodes k"]
    """For a sigmoid: is this candidate a parent?"""
    parent: Float[Array, "nodes k+1"] | None = None
    """For a softmax: which candidate is the parent? The last column is "none"."""
    labels: Float[Array, "nodes 4"] | None = None
    """For a softmax over `LABELS`."""
    shared: Float[Array, "nodes k"] | None = None
    """For a sigmoid: does this candidate stand above the node, under one of its parents?"""
    roles: Float[Array, "nodes 3"] | None = None
    """For sigmoids: is the node in a table, is it a column's header there, and does it name the document's issuer?"""
    grid: Float[Array, "nodes k 2"] | None = None
    """For sigmoids: if both are in tables, is this candidate in the node's row, and is it in its column?"""

    def masked(self, graph: jraph.GraphsTuple) -> "Logits":
        """With the edges that are not scored ruled out."""
        scored = graph.edges.scored.reshape(self.links.shape)
        or_none = jnp.pad(scored, ((0, 0), (0, 1)), constant_values=True)
        return self._replace(
            links=jnp.where(scored, self.links, EXCLUDED),
            parent=None if self.parent is None else jnp.where(or_none, self.parent, EXCLUDED),
            shared=None if self.shared is None else jnp.where(scored, self.shared, EXCLUDED),
            grid=None if self.grid is None else jnp.where(scored[..., None], self.grid, EXCLUDED),
        )
