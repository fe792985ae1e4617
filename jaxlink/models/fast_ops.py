"""Plain operations, written the way that XLA runs fastest on a CPU. Each docstring gives the plain form."""

import jax
import jax.numpy as jnp
import jraph
from jaxtyping import Array, Float, Int


def at_children(nodes: Float[Array, "nodes width"], graph: jraph.GraphsTuple) -> Float[Array, "edges width"]:
    """`nodes[graph.receivers]`. Edges are sorted by child, so this needs no gather."""
    return jnp.repeat(nodes, len(graph.receivers) // len(nodes), axis=0)


def sum_by_child(edges: Float[Array, "edges width"], count: int) -> Float[Array, "nodes width"]:
    """`segment_sum(edges, graph.receivers, count)`. Edges are sorted by child, so this needs no scatter."""
    return edges.reshape(count, -1, edges.shape[1]).sum(axis=1)


def softmax_by_child(scores: Float[Array, "edges heads"], count: int) -> Float[Array, "edges heads"]:
    """`segment_softmax(scores, graph.receivers, count)`, on a table with a long row for each place among the k."""
    table = scores.reshape(count, -1, scores.shape[1]).swapaxes(0, 1)
    weights = jax.nn.softmax(table.reshape(len(table), -1), axis=0)
    return weights.reshape(table.shape).swapaxes(0, 1).reshape(scores.shape)


def dot_by_head(
    values: Float[Array, "nodes heads width"], vectors: Float[Array, "ends heads width"]
) -> list[Float[Array, "nodes heads"]]:
    """`(values * vector).sum(-1)` for each of `vectors`, as one product with a block-diagonal matrix."""
    ends, heads, width = vectors.shape
    blocks = (vectors[..., None] * jnp.eye(heads)[None, :, None]).reshape(ends, heads * width, heads)
    return jnp.split(values.reshape(len(values), -1) @ jnp.hstack(list(blocks)), ends, axis=1)


def weighted_sum_of_parents(
    weights: Float[Array, "edges heads"], values: Float[Array, "nodes heads width"], graph: jraph.GraphsTuple
) -> Float[Array, "nodes width"]:
    """The sum of `weights * values[graph.senders]` over heads and each child's edges, as one dense matrix product."""
    count, heads, width = values.shape
    mixing = jnp.zeros((count, count, heads)).at[graph.receivers, graph.senders].add(weights)
    return mixing.reshape(count, -1) @ values.reshape(-1, width)


def gather_or_zero(values: Float[Array, "edges"], indices: Int[Array, "edges k"]) -> Float[Array, "edges k"]:
    """`append(values, 0)[indices]`. XLA would fuse an append into the gather and compute each value k times."""
    stored = jraph.segment_sum(values, jnp.arange(len(values)), len(values) + 1)
    return stored.at[indices].get(wrap_negative_indices=False)


def windows_of_three(rows: Float[Array, "nodes length width"]) -> Float[Array, "windows 3*width"]:
    """A dense layer on these is a convolution of width 3. XLA's own is far slower on a CPU, above all backwards."""
    return jnp.concatenate([rows[:, :-2], rows[:, 1:-1], rows[:, 2:]], axis=-1).reshape(-1, 3 * rows.shape[2])
