"""jaxlink's graphs as tensors, without the padding that PyTorch does not need."""

from typing import NamedTuple

import jax
import jraph
import numpy as np
import torch
from torch import Tensor

from jaxlink.training.losses import shares_line, shares_parent
from jaxlink.training.targets import Targets


class Graph(NamedTuple):
    """Only real nodes and real edges, in jaxlink's order."""

    characters: Tensor
    meanings: Tensor
    layout: Tensor
    features: Tensor
    labels: Tensor
    page: Tensor
    senders: Tensor
    receivers: Tensor
    slots: Tensor
    """Each edge's place in the `[nodes, k]` table of candidates."""
    rules: Tensor
    geometry: Tensor
    siblings: Tensor
    """`[nodes, k, k]` edge indices, with the number of edges for none."""
    parents: Tensor
    """The `[nodes, k]` table of candidates, with the node itself where there is none."""


class Gold(NamedTuple):
    linked: Tensor
    labels: Tensor
    shared: Tensor
    known: Tensor
    """1 for the nodes whose parents are known."""
    roles: Tensor
    in_line: Tensor
    cells: Tensor
    """1 for the edges between two cells of tables."""


def _tensor(array: np.ndarray) -> Tensor:
    return torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else torch.int64)


def convert(padded: jraph.GraphsTuple) -> Graph:
    count = int(jraph.get_node_padding_mask(padded).sum())
    graph = jax.device_get(padded)
    k, slots = len(graph.senders) // len(graph.nodes.labels), np.flatnonzero(graph.edges.real)
    renumbered = np.full(len(graph.senders) + 1, len(slots))
    renumbered[slots] = np.arange(len(slots))
    arrays = (
        *(part[:count] for name, part in graph.nodes._asdict().items() if name != "boxes"),
        np.repeat(np.arange(len(graph.n_node)), graph.n_node)[:count],
        graph.senders[slots],
        graph.receivers[slots],
        slots,
        graph.edges.rules[slots],
        graph.edges.geometry[slots],
        renumbered[graph.edges.siblings[: count * k]].reshape(count, k, graph.edges.siblings.shape[1]),
        np.where(graph.edges.real, graph.senders, graph.receivers).reshape(-1, k)[:count],
    )
    return Graph(*map(_tensor, arrays))


def gold(padded: jraph.GraphsTuple, graph: Graph, targets: Targets) -> Gold:
    linked = (_tensor(targets.parents)[graph.receivers] == graph.senders[:, None]).any(dim=1)
    shared, in_line, cells = (
        _tensor(np.asarray(part, np.float32)).flatten(0, 1)[graph.slots]
        for part in (shares_parent(padded, targets), *shares_line(padded, targets))
    )
    labels, known, roles = (_tensor(own[: len(graph.labels)]) for own in (targets.labels, targets.known, targets.roles))
    return Gold(linked, labels, shared, known, roles, in_line, cells)


def table(values: Tensor, graph: Graph, fill: float) -> Tensor:
    """Per-edge values as `[nodes, k, ...]`."""
    rest = values.shape[1:]
    flat = values.new_full((graph.parents.numel(), *rest), fill).index_copy(0, graph.slots, values)
    return flat.view(*graph.parents.shape, *rest)
