"""Rule-biased attention over a node's edges, Eq. 11-13."""

import flax.linen as nn
import jax.numpy as jnp
import jraph
from jaxtyping import Array, Bool, Float, Int

from jaxlink.models import fast_ops
from jaxlink.models.dropout import Dropout
from jaxlink.models.logits import EXCLUDED


def attend(
    scores: Float[Array, "edges heads"],
    real: Bool[Array, "edges"],
    count: int,
    segments: Int[Array, "edges"] | None = None,
) -> Float[Array, "edges heads"]:
    """Eq. 12: a softmax over the real edges of each of `count` children, or segments. One without any gets zeros."""
    masked = jnp.where(real[:, None], scores, EXCLUDED)
    if segments is None:
        return jnp.where(real[:, None], fast_ops.softmax_by_child(masked, count), 0)
    return jnp.where(real[:, None], jraph.segment_softmax(masked, segments, count), 0)


class Ends(nn.Module):
    """W [parent || child] as W_parent and W_child, so that each is applied once a node and not once an edge."""

    width: int

    @nn.compact
    def __call__(
        self, nodes: Float[Array, "nodes features"]
    ) -> tuple[Float[Array, "nodes width"], Float[Array, "nodes width"]]:
        return nn.Dense(self.width, use_bias=False, name="parent")(nodes), nn.Dense(self.width, name="child")(nodes)


class RuleBias(nn.Module):
    """Eq. 11's second term: head k adds beta_k times rule k. Any further heads, or rules, are left alone."""

    @nn.compact
    def __call__(
        self, scores: Float[Array, "edges heads"], rules: Float[Array, "edges rules"]
    ) -> Float[Array, "edges heads"]:
        heads = scores.shape[1]
        biased = min(heads, rules.shape[1])
        beta = self.param("beta", nn.initializers.ones, (1, biased))
        return scores + jnp.pad(beta * rules[:, :biased], ((0, 0), (0, heads - biased)))


class GraphAttention(nn.Module):
    """The paper's layer, Eq. 11-13, with one head per rule. Only the last layer is `biased` by the rules."""

    biased: bool
    page_wide: bool = False
    """Depart from Eq. 12: normalise over all the edges of a page, not over those of one node."""

    @nn.compact
    def __call__(self, nodes: Float[Array, "nodes width"], graph: jraph.GraphsTuple) -> Float[Array, "nodes width"]:
        (count, width), heads = nodes.shape, graph.edges.rules.shape[1]
        values = nn.Dense(heads * width, use_bias=False, name="values")(nodes).reshape(count, heads, width)
        a = self.param("a", nn.initializers.normal(width**-0.5), (2, heads, width))
        own, other = fast_ops.dot_by_head(values, a)  # the two halves of a^T [W h_i || W h_j]
        scores = nn.leaky_relu(own[graph.receivers] + other[graph.senders], 0.2)
        if self.biased:
            scores = RuleBias(name="rules")(scores, graph.edges.rules)
        segments = graph.receivers
        if self.page_wide:
            segments = jnp.repeat(jnp.arange(len(graph.n_node)), graph.n_node, total_repeat_length=count)[segments]
        gamma = self.param("gamma", nn.initializers.constant(1 / heads), (1, heads))
        weights = gamma * attend(scores, graph.edges.real, count, segments)
        return nn.elu(fast_ops.weighted_sum_of_parents(weights, values, graph))  # Eq. 13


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
        hidden = nn.relu(parent[graph.senders] + fast_ops.at_children(child, graph) + own)
        edges = edges + nn.Dense(edge_width, name="edge")(hidden)
        scores = nn.Dense(2 * self.heads, name="scores")(edges)
        upward = RuleBias(name="rules")(scores[:, : self.heads], graph.edges.rules)
        upward = attend(upward, graph.edges.real, count)
        # A gate, not a softmax, so that a parent can tell one child from none or many.
        downward = jnp.where(graph.edges.real[:, None], nn.sigmoid(scores[:, self.heads :] - 2), 0)
        by_head = edges.reshape(len(edges), self.heads, -1)
        from_parents = fast_ops.sum_by_child((by_head * upward[..., None]).reshape(edges.shape), count)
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
        weights = attend(scores[:, 1:], graph.edges.real, count).reshape(count, k, self.heads)
        beliefs = jnp.where(graph.edges.real, nn.sigmoid(scores[:, 0]), 0)
        agreement = fast_ops.gather_or_zero(beliefs, graph.edges.siblings).reshape(count, k, k) @ weights
        return edges + nn.Dense(edges.shape[1], use_bias=False, name="edge")(3 * agreement.reshape(-1, self.heads))
