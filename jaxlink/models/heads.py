"""From node and edge states to scores for links and labels."""

from collections.abc import Callable
from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp
import jraph
from jaxtyping import Array, Bool, Float

from jaxlink.models.attention import EXCLUDED, Ends

_EDGES_AT_ONCE = 1024


class Logits(NamedTuple):
    links: Float[Array, "nodes k"]
    """For a sigmoid: is this candidate a parent?"""
    parent: Float[Array, "nodes k+1"] | None
    """For a softmax: which candidate is the parent? The last column is "none"."""
    labels: Float[Array, "nodes 4"] | None = None
    shared: Float[Array, "nodes k"] | None = None
    """For a sigmoid: does this candidate stand above the node, under one of its parents?"""


class LinkHead(nn.Module):
    """Eq. 14, before the sigmoid. With `softmax`, it also lets a child's candidates compete."""

    width: int
    softmax: bool
    sparse: bool = False
    """Skip the edges that are not real, which pays where the head is wide and a filter has removed most."""
    shared: bool = False
    """Also say which candidates are siblings, for `decoding.inherited`."""

    @nn.compact
    def __call__(
        self, nodes: Float[Array, "nodes features"], edges: Float[Array, "edges _"] | None, graph: jraph.GraphsTuple
    ) -> Logits:
        parent, child = Ends(self.width, name="ends")(nodes)
        kernel, outputs = nn.initializers.lecun_normal(), 1 + self.softmax + self.shared
        own = None if edges is None else self.param("own", kernel, (edges.shape[1], self.width))
        out, bias = (
            self.param("out", kernel, (self.width, outputs)),
            self.param("bias", nn.initializers.zeros, (1, outputs)),
        )

        def score(chosen: Array | slice) -> Float[Array, "chosen outputs"]:
            hidden = parent[graph.senders[chosen]] + child[graph.receivers[chosen]]
            return nn.relu(hidden if edges is None or own is None else hidden + edges[chosen] @ own) @ out + bias

        scores = _over_real(score, graph.edges.real, outputs) if self.sparse else score(slice(None))
        scores = jnp.where(graph.edges.real[:, None], scores, EXCLUDED).reshape(len(nodes), -1, outputs)
        shared = scores[..., -1] - 3 if self.shared else None
        if not self.softmax:
            return Logits(scores[..., 0], None, shared=shared)
        # Few candidates are parents, so the sigmoid starts low.
        competing = jnp.hstack([scores[..., 1], nn.Dense(1, name="orphan")(nodes)])
        return Logits(scores[..., 0] - 3, competing, shared=shared)


def _over_real(
    score: Callable[[Array], Array], real: Bool[Array, "edges"], outputs: int
) -> Float[Array, "edges outputs"]:
    """Score the real edges a chunk at a time, which also keeps the wide hidden layer in the processor's cache."""
    chunks = -(-len(real) // _EDGES_AT_ONCE)
    order = jnp.flatnonzero(real, size=chunks * _EDGES_AT_ONCE).reshape(chunks, _EDGES_AT_ONCE)

    @jax.checkpoint
    def run(chunk: tuple[Array, Array]) -> Array:
        return jax.lax.cond(chunk[1], score, lambda _: jnp.zeros((_EDGES_AT_ONCE, outputs)), chunk[0])

    scores = jax.lax.map(run, (order, jnp.arange(chunks) * _EDGES_AT_ONCE < real.sum()))
    return scores.reshape(-1, outputs)[jnp.maximum(jnp.cumsum(real) - 1, 0)]
