"""Rule-biased attention over a node's edges, Eq. 11-13."""

import flax.linen as nn
import jax.numpy as jnp
import jraph
from jaxtyping import Array, Bool, Float, Int

from jaxlink.config import RULES
from jaxlink.models.dropout import Dropout

EXCLUDED = -1e9
"""The score of an edge that is not there. It is finite because a softmax over nothing but -inf is NaN."""


def attend(
    scores: Float[Array, "edges heads"], real: Bool[Array, "edges"], segments: Int[Array, "edges"], count: int
) -> Float[Array, "edges heads"]:
    """Eq. 12: a softmax over the real edges of each segment. A segment without any gets zeros."""
    masked = jnp.where(real[:, None], scores, EXCLUDED)
    return jraph.segment_softmax(masked, segments, count) * real[:, None]


class Ends(nn.Module):
    """W [parent || child] as W_parent and W_child, so that each is applied once a node and not once an edge."""

    width: int

    @nn.compact
    def __call__(
        self, nodes: Float[Array, "nodes features"]
    ) -> tuple[Float[Array, "nodes width"], Float[Array, "nodes width"]]:
        return nn.Dense(self.width, use_bias=False, name="parent")(nodes), nn.Dense(self.width, name="child")(nodes)


class RuleBias(nn.Module):
    """Eq. 11's second term: head k adds beta_k times rule k. Heads beyond the rules stay free."""

    @nn.compact
    def __call__(
        self, scores: Float[Array, "edges heads"], rules: Float[Array, "edges 3"]
    ) -> Float[Array, "edges heads"]:
        beta = self.param("beta", nn.initializers.ones, (1, len(RULES)))
        return scores + jnp.pad(beta * rules, ((0, 0), (0, scores.shape[1] - len(RULES))))


class GraphAttention(nn.Module):
    """The paper's layer, Eq. 11-13, with one head per rule. Only the last layer is `biased` by the rules."""

    biased: bool
    page_wide: bool = False
    """Read Eq. 12's sum as running over all the edges of a page, not over those of one node."""

    @nn.compact
    def __call__(self, nodes: Float[Array, "nodes width"], graph: jraph.GraphsTuple) -> Float[Array, "nodes width"]:
        (count, width), heads = nodes.shape, len(RULES)
        values = nn.Dense(heads * width, use_bias=False, name="values")(nodes).reshape(count, heads, width)
        # a^T [W h_i || W h_j] is a sum of one number for each end, so nothing wide is gathered.
        a = self.param("a", nn.initializers.normal(width**-0.5), (2, heads, width))
        by_head = (a[..., None] * jnp.eye(heads)[None, :, None]).reshape(2, heads * width, heads)
        own, other = jnp.split(values.reshape(count, -1) @ jnp.hstack(list(by_head)), 2, axis=1)
        scores = nn.leaky_relu(own[graph.receivers] + other[graph.senders], 0.2)
        if self.biased:
            scores = RuleBias(name="rules")(scores, graph.edges.rules)
        segments = graph.receivers
        if self.page_wide:
            segments = jnp.repeat(jnp.arange(len(graph.n_node)), graph.n_node, total_repeat_length=count)[segments]
        gamma = self.param("gamma", nn.initializers.constant(1 / heads), (1, heads))
        weights = gamma * attend(scores, graph.edges.real, segments, count)
        # Eq. 13 as one matrix product, which is several times faster on a CPU than summing wide messages.
        mixing = jnp.zeros((count, count, heads)).at[graph.receivers, graph.senders].add(weights)
        return nn.elu(mixing.reshape(count, -1) @ values.reshape(-1, width))


class EdgeAttention(nn.Module):
    """The default layer: update each edge from its ends, then each node from its parents' and children's edges."""

    dropout: float
    heads: int = 4

    @nn.compact
    def __call__(
        self,
        nodes: Float[Array, "nodes width"],
        edges: Float[Array, "edges edge_width"],
        graph: jraph.GraphsTuple,
        training: bool,
    ) -> tuple[Float[Array, "nodes width"], Float[Array, "edges edge_width"]]:
        (count, width), edge_width = nodes.shape, edges.shape[1]
        normed = nn.LayerNorm(name="norm")(nodes)
        parent, child = Ends(edge_width, name="ends")(normed)
        own = nn.Dense(edge_width, use_bias=False, name="own")(edges)
        hidden = nn.relu(parent[graph.senders] + jnp.repeat(child, len(edges) // count, axis=0) + own)
        edges = edges + nn.Dense(edge_width, name="edge")(hidden)
        scores = nn.Dense(2 * self.heads, name="scores")(edges)
        upward = RuleBias(name="rules")(scores[:, : self.heads], graph.edges.rules)
        upward = attend(upward, graph.edges.real, graph.receivers, count)
        # A gate, not a softmax, so that a parent can tell one child from none or many.
        downward = nn.sigmoid(scores[:, self.heads :] - 2) * graph.edges.real[:, None]
        by_head = edges.reshape(len(edges), self.heads, -1)
        from_parents = (by_head * upward[..., None]).reshape(count, -1, edge_width).sum(axis=1)
        from_children = jraph.segment_sum((by_head * downward[..., None]).reshape(edges.shape), graph.senders, count)
        messages = [normed, from_parents, nn.LayerNorm(name="gathered")(from_children)]
        update = nn.relu(nn.Dense(2 * width, name="mix")(jnp.hstack(messages)))
        update = Dropout(self.dropout)(nn.Dense(width, name="node")(update), training)
        return nodes + update, edges


class SiblingAttention(nn.Module):
    """Tell each edge how far the child's neighbours believe in the same parent, so that a column or a list agrees."""

    heads: int = 2

    @nn.compact
    def __call__(
        self, edges: Float[Array, "edges edge_width"], graph: jraph.GraphsTuple
    ) -> Float[Array, "edges edge_width"]:
        count, k = len(graph.nodes.labels), graph.edges.siblings.shape[1]
        scores = nn.Dense(self.heads + 1, name="scores")(edges)
        weights = attend(scores[:, 1:], graph.edges.real, graph.receivers, count).reshape(count, k, self.heads)
        # A scatter, since XLA would fuse anything simpler into the gather, and compute each sigmoid k times.
        beliefs = jraph.segment_sum(nn.sigmoid(scores[:, 0]) * graph.edges.real, jnp.arange(len(edges)), len(edges) + 1)
        agreement = beliefs.at[graph.edges.siblings].get(mode="promise_in_bounds").reshape(count, k, k) @ weights
        return edges + nn.Dense(edges.shape[1], use_bias=False, name="edge")(3 * agreement.reshape(-1, self.heads))
