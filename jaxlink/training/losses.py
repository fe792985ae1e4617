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


def _mean(values: Float[Array, "*items"], counted: Bool[Array, "*items"]) -> Scalar:
    return jnp.where(counted, values, 0).sum() / jnp.maximum(counted.sum(), 1)


def balanced(logits: Float[Array, "nodes k"], linked: Bool[Array, "nodes k"], real: Bool[Array, "nodes k"]) -> Scalar:
    """Eq. 15, with the links and the other candidates averaged separately."""
    return _mean(jax.nn.softplus(-logits), linked) + _mean(jax.nn.softplus(logits), real & ~linked)


def competing(logits: Float[Array, "nodes k+1"], linked: Bool[Array, "nodes k"]) -> Float[Array, "nodes"]:
    """Cross-entropy over a node's candidates and "none"; several parents share the target evenly."""
    wanted = jnp.hstack([linked, ~linked.any(axis=1, keepdims=True)])
    return -jnp.where(wanted, jax.nn.log_softmax(logits), 0).sum(axis=1) / wanted.sum(axis=1)


def total(logits: Logits, graph: jraph.GraphsTuple, targets: Targets) -> Scalar:
    real = graph.edges.real.reshape(logits.links.shape)
    linked = real & (graph.senders.reshape(*real.shape, 1) == targets.parents[:, None]).any(axis=-1)
    if logits.parent is None:
        loss = balanced(logits.links, linked, real)
    else:
        each = jnp.where(real, optax.sigmoid_binary_cross_entropy(logits.links, linked), 0).sum(axis=1)
        loss = _mean(each + competing(logits.parent, linked), jraph.get_node_padding_mask(graph))
    if logits.labels is not None:
        wanted = optax.smooth_labels(jax.nn.one_hot(targets.labels, UNKNOWN), LABEL_SMOOTHING)
        hidden = (graph.nodes.labels == UNKNOWN) & (targets.labels != UNKNOWN)
        loss += LABEL_WEIGHT * _mean(optax.softmax_cross_entropy(logits.labels, wanted), hidden)
    return loss
