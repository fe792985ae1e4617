"""What training minimises. All can be jitted."""

import jax
import jax.numpy as jnp
import jraph
import optax
from jaxtyping import Array, Bool, Float

from jaxlink.graph.nodes import UNKNOWN
from jaxlink.graph.rectangles import Rectangles, stands_above
from jaxlink.models.logits import LABEL_SMOOTHING, Logits
from jaxlink.training.targets import Targets

Scalar = Float[Array, ""]

LABEL_WEIGHT = 0.5
SHARED_WEIGHT = 0.15
ROLE_WEIGHT = 0.5
GRID_WEIGHT = 0.15


def _mean(values: Float[Array, "*items"], counted: Bool[Array, "*items"]) -> Scalar:
    return jnp.where(counted, values, 0).sum() / jnp.maximum(counted.sum(), 1)


def balanced(logits: Float[Array, "nodes k"], linked: Bool[Array, "nodes k"], scored: Bool[Array, "nodes k"]) -> Scalar:
    """Eq. 15, with the links and the other candidates averaged separately."""
    each = optax.sigmoid_binary_cross_entropy(logits, linked)
    return _mean(each, linked) + _mean(each, scored & ~linked)


def competing(logits: Float[Array, "nodes choices"], linked: Bool[Array, "nodes k"]) -> Float[Array, "nodes"]:
    """Cross-entropy over a node's candidates and "none"; several parents share the target evenly."""
    wanted = jnp.hstack([linked, ~linked.any(axis=1, keepdims=True)])
    return optax.softmax_cross_entropy(logits, wanted / wanted.sum(axis=1, keepdims=True))


def shares_parent(graph: jraph.GraphsTuple, targets: Targets) -> Bool[Array, "nodes k"]:
    """Whether each candidate stands between a node and one of its parents, and has that parent too."""
    parents, boxes = jnp.asarray(targets.parents), Rectangles.of(graph.nodes.boxes)
    candidates, nodes = graph.senders.reshape(len(parents), -1), boxes.take((..., None))
    parents_above = jnp.where((parents >= 0) & stands_above(boxes.take(parents), nodes), parents, -2)
    shared = (parents_above[candidates][..., None] == parents[:, None, None]).any(axis=(2, 3))
    return shared & stands_above(boxes.take(candidates), nodes)


def shares_line(graph: jraph.GraphsTuple, targets: Targets) -> tuple[Bool[Array, "nodes k 2"], Bool[Array, "nodes k"]]:
    """Whether each candidate is in the node's row of a table, and in its column; and whether both are cells at all."""
    places = jnp.asarray(targets.places)
    own, other = places[:, None], places[graph.senders.reshape(len(places), -1)]
    overlap = (own[..., 1:3] < other[..., 3:]) & (other[..., 1:3] < own[..., 3:])
    return overlap & (own[..., :1] == other[..., :1]), (own[..., 0] >= 0) & (other[..., 0] >= 0)


def total(logits: Logits, graph: jraph.GraphsTuple, targets: Targets) -> Scalar:
    scored, nodes = graph.edges.scored.reshape(logits.links.shape), jnp.asarray(targets.known) > 0
    linked = scored & (graph.senders.reshape(*scored.shape, 1) == targets.parents[:, None]).any(axis=-1)

    def binary(scores: Float[Array, "nodes k"], wanted: Bool[Array, "nodes k"]) -> Scalar:
        return _mean(optax.sigmoid_binary_cross_entropy(scores, wanted).sum(axis=1, where=scored), nodes)

    if logits.parent is None:
        loss = balanced(logits.links, linked, scored & nodes[:, None])
    else:
        loss = binary(logits.links, linked) + _mean(competing(logits.parent, linked), nodes)
    if logits.shared is not None:
        loss += SHARED_WEIGHT * binary(logits.shared, shares_parent(graph, targets))
    if logits.labels is not None:
        wanted = optax.smooth_labels(jax.nn.one_hot(targets.labels, UNKNOWN), LABEL_SMOOTHING)
        hidden = (graph.nodes.labels == UNKNOWN) & (targets.labels != UNKNOWN)
        loss += LABEL_WEIGHT * _mean(optax.softmax_cross_entropy(logits.labels, wanted), hidden)
    tables_known = jnp.asarray(targets.roles)[:, 0] >= 0
    if logits.roles is not None:
        each = optax.sigmoid_binary_cross_entropy(logits.roles, targets.roles == 1)
        loss += ROLE_WEIGHT * _mean(each.sum(axis=1), tables_known)
    if logits.grid is not None:
        in_line, cells = shares_line(graph, targets)
        each = optax.sigmoid_binary_cross_entropy(logits.grid, in_line).sum(axis=2)
        loss += GRID_WEIGHT * _mean(each.sum(axis=1, where=cells & scored), tables_known)
    return loss
