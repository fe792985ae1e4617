"""Several pages in one set of arrays of a fixed size, so that one compiled program serves them all."""

from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np
from jaxtyping import Float, Int, Shaped

from jaxlink.graph.nodes import UNKNOWN, Page

NODES_PER_SLOT = 4
"""A pack of n nodes has n / 4 slots for pages, the last of them for padding."""
_OPEN_PACKS, _MOST_OPEN_PACKS = 8, 64
_FINE_FROM = 4096


class Pack(NamedTuple):
    """The nodes of some pages, then at least one node of padding, as jraph's masks need."""

    nodes: Page
    extent: Float[np.ndarray, "nodes 2"]
    """Width and height of the content of the node's page."""
    page: Int[np.ndarray, "nodes"]
    """The node's page within the pack, or -1 for padding."""
    n_node: Int[np.ndarray, "slots"]


def pack_size(nodes: int, smallest: int) -> int:
    """The first of `smallest`, twice that, four times that, ... with room for the nodes and padding.

    Each size is a program to compile. Only between large ones, where padding costs most, are there three more.
    """
    size = smallest << (nodes // smallest).bit_length()
    step = size // 8 if size >= max(_FINE_FROM, 8 * smallest) else size
    return (nodes // step + 1) * step


def plan(sizes: Sequence[int], smallest: int, open_packs: int = _OPEN_PACKS) -> list[list[int]]:
    """Put each page, by index, into the first recent pack with room. A large page opens a larger pack."""
    groups: list[list[int]] = []
    free: list[int] = []
    for index, nodes in enumerate(sizes):
        # Counting a tiny page as a few nodes keeps a pack within its slots.
        needed = max(nodes, NODES_PER_SLOT)
        recent = range(max(0, len(groups) - open_packs), len(groups))
        chosen = next((group for group in recent if free[group] >= needed), len(groups))
        if chosen == len(groups):
            groups.append([])
            free.append(pack_size(nodes, smallest) - 1)
        groups[chosen].append(index)
        free[chosen] -= needed
    return groups


def tight_plan(sizes: Sequence[int], smallest: int) -> list[list[int]]:
    """A `plan` for pages whose order does not matter: the largest go first, and smaller ones fill the gaps."""
    order = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True)
    groups = plan([sizes[index] for index in order], smallest, _MOST_OPEN_PACKS)
    return [[order[place] for place in group] for group in groups]


def padded(parts: Sequence[Shaped[np.ndarray, "_ *rest"]], size: int, fill: int) -> Shaped[np.ndarray, "size *rest"]:
    """The parts one after another in 32 bits, filled up to `size` rows."""
    joined = np.concatenate(parts)
    result = np.full((size, *joined.shape[1:]), fill, np.float32 if joined.dtype.kind == "f" else np.int32)
    result[: len(joined)] = joined
    return result


def pack(pages: Sequence[Page], smallest: int) -> Pack:
    """One group of `plan` as a pack."""
    sizes = np.array([len(page.labels) for page in pages])
    size = pack_size(int(sizes.sum()), smallest)
    extents = np.array([page.boxes[:, 2:].max(axis=0, initial=1.0) for page in pages])
    nodes = jax.tree.map(lambda *parts: padded(parts, size, 0), *pages)
    nodes.labels[sizes.sum() :] = UNKNOWN
    return Pack(
        nodes=nodes,
        extent=padded([np.repeat(extents, sizes, axis=0)], size, 1),
        page=padded([np.repeat(np.arange(len(pages)), sizes)], size, -1),
        n_node=padded([sizes, size - sizes.sum(keepdims=True)], size // NODES_PER_SLOT + 1, 0),
    )
