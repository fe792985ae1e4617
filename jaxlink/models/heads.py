"""From node and edge states to scores for links and labels."""

from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import jraph
from jaxtyping import Array, Float

from jaxlink.models.attention import EXCLUDED, PairLayer


class Logits(NamedTuple):
    links: Float[Array, "nodes k"]
    """For a sigmoid: is this candidate a parent?"""
    parent: Float[Array, "nodes k+1"] | None
    """For a softmax: which candidate is the parent? The last column is "none"."""
    labels: Float[Array, "nodes 4"] | None = None


class LinkHead(nn.Module):
    """Eq. 14, before the sigmoid. With `softmax`, it also lets a child's candidates compete."""

    width: int
    softmax: bool

    @nn.compact
    def __call__(
        self, nodes: Float[Array, "nodes features"], edges: Float[Array, "edges _"] | None, graph: jraph.GraphsTuple
    ) -> Logits:
        hidden = PairLayer(self.width, name="pair")(nodes, edges, graph)
        scores = nn.Dense(1 + self.softmax, name="scores")(hidden)
        scores = jnp.where(graph.edges.real[:, None], scores, EXCLUDED).reshape(len(nodes), -1, scores.shape[1])
        if not self.softmax:
            return Logits(scores[..., 0], None)
        return Logits(scores[..., 0] - 3, jnp.hstack([scores[..., 1], nn.Dense(1, name="orphan")(nodes)]))
