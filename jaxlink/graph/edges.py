"""A pack as a `jraph.GraphsTuple` with rule-weighted edges."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import jraph
from jaxtyping import Array, Bool, Float, Int

from jaxlink.config import GraphConfig
from jaxlink.errors import JaxlinkError
from jaxlink.graph import candidates, cells, features, surroundings
from jaxlink.graph.lexicon import SCALE
from jaxlink.graph.packing import Pack
from jaxlink.graph.rectangles import Rectangles
from jaxlink.graph.rules import Context, Rule, chosen, class_filter
from jaxlink.system import live_code

_TABLE = 1024
"""A power of two, so that a mask gives the remainder."""


class Nodes(NamedTuple):
    characters: Int[Array, "nodes characters"]
    meanings: Float[Array, "nodes meanings"]
    """From the lexicon, if there is one."""
    boxes: Float[Array, "nodes 4"]
    """Left, top, right and bottom, in text heights."""
    layout: Float[Array, "nodes 4"]
    """Centre and size as shares of the page's content (Eq. 3)."""
    features: Float[Array, "nodes features"]
    """Logarithms of the width, the height, and each of `graph.node_features`; then surroundings and graphics."""
    labels: Int[Array, "nodes"]


class Edges(NamedTuple):
    rules: Float[Array, "edges rules"]
    """Eq. 9."""
    geometry: Float[Array, "edges geometry"]
    real: Bool[Array, "edges"]
    """The edges that carry messages."""
    scored: Bool[Array, "edges"]
    """The real edges that may be predicted as links."""
    siblings: Int[Array, "edges k"]
    """For each of the child's candidates, its edge to the same parent, or the number of edges if it has none."""


def _siblings(parents: Int[Array, "nodes k"]) -> Int[Array, "edges k"]:
    """A hash table of each node's edges by parent keeps memory linear. Only a page beyond its size has collisions."""
    nodes, k = parents.shape
    size, missing = min(nodes, _TABLE), nodes * k
    slots = parents if size == nodes else parents & (_TABLE - 1)
    rows, numbers = jnp.arange(nodes)[:, None], jnp.arange(missing).reshape(nodes, k)
    table = jnp.full((nodes, size), missing).at[rows, slots].min(numbers).ravel()
    found = table.at[parents[:, None] * size + slots[..., None]].get(wrap_negative_indices=False)
    if size < nodes:
        found = jnp.where(parents.ravel()[found] == parents[..., None], found, missing)
    return found.reshape(missing, k)


def _nodes(pack: Pack, config: GraphConfig) -> Nodes:
    page, boxes = pack.nodes, Rectangles.of(pack.nodes.boxes)
    if unknown := [name for name in config.node_features if name not in page.features]:
        raise JaxlinkError(f"graph.node_features: there is no {unknown[0]!r}; there are {', '.join(page.features)}")
    sizes = [boxes.width, boxes.height]
    numbers = jnp.log1p(jnp.stack([*sizes, *(page.features[name] for name in config.node_features)], axis=-1))
    numbers = jnp.hstack([numbers, surroundings.features(pack)]) if config.surroundings else numbers
    return Nodes(
        characters=page.characters,
        meanings=page.meanings / SCALE,
        boxes=page.boxes,
        layout=jnp.stack([boxes.x, boxes.y, *sizes], axis=-1) / jnp.tile(pack.extent, 2),
        features=jnp.hstack([numbers, 1 + cells.node_features(page)]) if config.graphics else numbers,
        labels=page.labels,
    )


def _masks(context: Context) -> tuple[Bool[Array, "nodes k"], Bool[Array, "nodes k"], Bool[Array, "nodes k"]]:
    """Which edges keep their rule weights, which carry messages, and which are scored."""
    config, weighted = context.config, context.real
    if config.class_filter != "none":
        weighted &= class_filter(context, directed=config.class_filter == "directed")
    real = context.real if config.class_filter == "zero" else weighted
    scored = real & class_filter(context, directed=True) if config.scored == "directed" else real
    return weighted, real, scored


def _edges(context: Context, rules: Sequence[Rule]) -> Edges:
    config, boxes, count = context.config, Rectangles.of(context.pack.nodes.boxes), context.parents.size
    child, parent = boxes.take((..., None)), boxes.take(context.parents)
    weighted, real, scored = _masks(context)
    weights = jnp.stack([jnp.where(weighted, rule(child, parent, context), 0.0) for rule in rules], axis=-1)
    geometry = features.pair_geometry(child, parent, context) if config.geometry else weights[..., :0]
    return Edges(
        rules=weights.reshape(count, len(rules)),
        geometry=geometry.reshape(count, geometry.shape[-1]),
        real=real.ravel(),
        scored=scored.ravel(),
        siblings=_siblings(context.parents) if config.siblings else jnp.zeros((count, 0), jnp.int32),
    )


def assemble(pack: Pack, config: GraphConfig, rules: Mapping[str, Rule]) -> jraph.GraphsTuple:
    """`connect`, for use within a jitted function."""
    parents, real = candidates.select(pack, config)
    nodes, k = parents.shape
    return jraph.GraphsTuple(
        nodes=_nodes(pack, config),
        edges=_edges(Context(pack, parents, real, config), chosen(config, rules)),
        senders=parents.ravel(),
        receivers=jnp.repeat(jnp.arange(nodes), k),
        globals=None,
        n_node=pack.n_node,
        n_edge=pack.n_node * k,
    )


def connect(pack: Pack, config: GraphConfig, rules: Mapping[str, Rule] | None = None) -> jraph.GraphsTuple:
    """Give each node `config.neighbours` edges from its possible parents (the senders), sorted by child.

    Edge `i * k + j` is the j-th candidate of node i, so per-edge arrays reshape to `[nodes, k]`.
    """
    if rules:
        return jax.jit(partial(assemble, config=config, rules=rules))(pack)
    return _compiled(config, live_code.fingerprint())(pack)


@lru_cache
def _compiled(config: GraphConfig, code: int) -> Callable[[Pack], jraph.GraphsTuple]:
    return jax.jit(partial(assemble, config=config, rules={}))


def scored_parents(graph: jraph.GraphsTuple) -> Int[Array, "nodes k"]:
    """The parents that each node may be linked to. Its own index marks a place without one."""
    return jnp.where(graph.edges.scored, graph.senders, graph.receivers).reshape(len(graph.nodes.labels), -1)
