"""From node and edge states to scores for links and labels."""

from collections.abc import Callable

import flax.linen as nn
import jax
import jax.numpy as jnp
import jraph
from jaxtyping import Array, Bool, Float

from jaxlink.models.attention import Ends
from jaxlink.models.logits import Logits

_EDGES_AT_ONCE = 1024
_PRIOR = -3
"""Few candidates are parents or siblings, so their logits start low."""


class LinkHead(nn.Module):
    """Eq. 14, before the sigmoid. With `softmax`, it also lets a child's candidates compete."""

    width: int
    softmax: bool
    sparse: bool = False
    """Skip the edges that are not scored, which pays where the head is wide and a filter has removed most."""
    shared: bool = False
    """Also say which candidates are siblings, for `decoding.inherited`."""
    grid: bool = False
    """Also say which candidates are in the same row or column of a table."""

    @nn.compact
    def __call__(
        self, nodes: Float[Array, "nodes features"], edges: Float[Array, "edges _"] | None, graph: jraph.GraphsTuple
    ) -> Logits:
        parent, child = Ends(self.width, name="ends")(nodes)
        kernel, outputs = nn.initializers.lecun_normal(), 1 + self.softmax + 2 * self.grid + self.shared
        own = None if edges is None else self.param("own", kernel, (edges.shape[1], self.width))
        out, bias = (
            self.param("out", kernel, (self.width, outputs)),
            self.param("bias", nn.initializers.zeros, (1, outputs)),
        )

        def score(chosen: Array | slice) -> Float[Array, "chosen outputs"]:
            hidden = parent[graph.senders[chosen]] + child[graph.receivers[chosen]]
            return nn.relu(hidden if edges is None or own is None else hidden + edges[chosen] @ own) @ out + bias

        scores = _in_chunks(score, graph.edges.scored, outputs) if self.sparse else score(slice(None))
        scores = scores.reshape(len(nodes), -1, outputs)
        shared = scores[..., -1] + _PRIOR if self.shared else None
        grid = scores[..., 1 + self.softmax : 3 + self.softmax] if self.grid else None
        if not self.softmax:
            return Logits(scores[..., 0], shared=shared, grid=grid).masked(graph)
        competing = jnp.hstack([scores[..., 1], nn.Dense(1, name="orphan")(nodes)])
        return Logits(scores[..., 0] + _PRIOR, competing, shared=shared, grid=grid).masked(graph)


def _in_chunks(
    score: Callable[[Array], Array], wanted: Bool[Array, "edges"], outputs: int
) -> Float[Array, "edges outputs"]:
    """`score` for the wanted edges alone, a chunk at a time, so that the wide hidden layer stays in the cache."""
    chunks = -(-len(wanted) // _EDGES_AT_ONCE)
    order = jnp.flatnonzero(wanted, size=chunks * _EDGES_AT_ONCE).reshape(chunks, _EDGES_AT_ONCE)

    @jax.checkpoint
    def run(chunk: tuple[Array, Array]) -> Array:
        return jax.lax.cond(chunk[1], score, lambda _: jnp.zeros((_EDGES_AT_ONCE, outputs)), chunk[0])

    scores = jax.lax.map(run, (order, jnp.arange(chunks) * _EDGES_AT_ONCE < wanted.sum()))
    return scores.reshape(-1, outputs)[jnp.maximum(jnp.cumsum(wanted) - 1, 0)]
