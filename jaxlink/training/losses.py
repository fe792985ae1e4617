"""What training minimises. All can be jitted."""

import jax
import jax.numpy as jnp
import jraph
import optax
from jaxtyping import Array, Bool, Float

from jaxlink.graph.nodes import UNKNOWN
from jaxlink.models.heads import Logits
from jaxlink.training.examples import Targets

Scalar = Float[Array, ""]

LABEL_WEIGHT = 0.5
LABEL_SMOOTHING = 0.05
SHARED_WEIGHT = 0.15


def _mean(values: Float[Array, "*items"], counted: Bool[Array, "*items"]) -> Scalar:
    return jnp.where(counted, values, 0).sum() / jnp.maximum(counted.sum(), 1)


def balanced(logits: Float[Array, "nodes k"], linked: Bool[Array, "nodes k"], real: Bool[Array, "nodes k"]) -> Scalar:
    """Eq. 15, with the links and the other candidates averaged separately."""
    return _mean(jax.nn.softplus(-logits), linked) + _mean(jax.nn.softplus(logits), real & ~linked)


def competing(logits: Float[Array, "nodes k+1"], linked: Bool[Array, "nodes k"]) -> Float[Array, "nodes"]:
    """Cross-entropy over a node's candidates and "none"; several parents share the target evenly."""
    wanted = jnp.hstack([linked, ~linked.any(axis=1, keepdims=True)])
    return -jnp.where(wanted, jax.nn.log_softmax(logits), 0).sum(axis=1) / wanted.sum(axis=1)


def shares_parent(graph: jraph.GraphsTuple, targets: Targets) -> Bool[Array, "nodes k"]:
    """Whether each candidate stands between a node and one of its parents, and has that parent too."""
    parents, middle = jnp.asarray(targets.parents), graph.nodes.layout[:, 1]
    candidates, bottom = graph.senders.reshape(len(parents), -1), middle + graph.nodes.layout[:, 3] / 2
    overhead = jnp.where((parents >= 0) & (bottom[parents] <= middle[:, None]), parents, -2)
    shared = (overhead[candidates][..., None] == parents[:, None, None]).any(axis=(2, 3))
    return shared & (bottom[candidates] <= middle[:, None])


def total(logits: Logits, graph: jraph.GraphsTuple, targets: Targets) -> Scalar:
    real = graph.edges.real.reshape(logits.links.shape)
    linked = real & (graph.senders.reshape(*real.shape, 1) == targets.parents[:, None]).any(axis=-1)
    if logits.parent is None:
        loss = balanced(logits.links, linked, real)
    else:
        each = jnp.where(real, optax.sigmoid_binary_cross_entropy(logits.links, linked), 0).sum(axis=1)
        loss = _mean(each + competing(logits.parent, linked), jraph.get_node_padding_mask(graph))
    if logits.shared is not None:
        each = jnp.where(real, optax.sigmoid_binary_cross_entropy(logits.shared, shares_parent(graph, targets)), 0)
        loss += SHARED_WEIGHT * _mean(each.sum(axis=1), jraph.get_node_padding_mask(graph))
    if logits.labels is not None:
        wanted = optax.smooth_labels(jax.nn.one_hot(targets.labels, UNKNOWN), LABEL_SMOOTHING)
        hidden = (graph.nodes.labels == UNKNOWN) & (targets.labels != UNKNOWN)
        loss += LABEL_WEIGHT * _mean(optax.softmax_cross_entropy(logits.labels, wanted), hidden)
    return loss
