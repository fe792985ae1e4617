"""Clusters of nodes, from votes on some of their pairs. Each node is given the index of one node of its cluster."""

from collections import defaultdict
from heapq import heapify, heappop, heappush

import numpy as np
from jaxtyping import Float, Int

Ends = Int[np.ndarray, "edges 2"]


def components(count: int, ends: Ends) -> Int[np.ndarray, "nodes"]:
    """The nodes that edges connect. Each round hangs every tree under the least one beside it, and flattens it."""
    roots = np.arange(count)
    while len(ends := ends[ends[:, 0] != ends[:, 1]]):
        np.minimum.at(roots, ends.max(axis=1), ends.min(axis=1))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
        ends = roots[ends]
    return roots


def average_linkage(count: int, ends: Ends, votes: Float[np.ndarray, "edges"]) -> Int[np.ndarray, "nodes"]:
    """Join the two clusters whose edges have the best mean vote, for as long as that is positive.

    Only what positive votes connect can be joined, and all of it is if no vote within it disagrees.
    """
    clusters = components(count, ends[votes > 0])
    owners, others = clusters[ends.T]
    disputed = np.bincount(owners[(owners == others) & (votes <= 0)], minlength=count) > 0
    if disputed.any():
        within = (owners == others) & disputed[owners]
        clusters = np.where(disputed[clusters], np.arange(count), clusters)
        for kept, gone in reversed(_joins(ends[within], votes[within])):
            clusters[gone] = clusters[kept]
    return clusters


def _joins(ends: Ends, votes: Float[np.ndarray, "edges"]) -> list[tuple[int, int]]:
    """In their order, each as the node that stands for the new cluster and the one that no longer does."""
    edges: dict[int, dict[int, tuple[float, int]]] = defaultdict(dict)

    def add(a: int, b: int, vote: float, number: int) -> tuple[float, int, int]:
        before = edges[a].get(b, (0.0, 0))
        total, number = edges[a][b] = edges[b][a] = before[0] + vote, before[1] + number
        return -total / number, a, b

    for (a, b), vote in zip(ends.tolist(), votes.tolist(), strict=True):
        add(a, b, vote, 1)
    queue = [(-vote / n, a, b) for a, own in edges.items() for b, (vote, n) in own.items() if a < b and vote > 0]
    heapify(queue)
    joins = []
    while queue:
        loss, a, b = heappop(queue)
        if b in edges[a] and loss == -edges[a][b][0] / edges[a][b][1]:  # Otherwise a join has outdated the entry.
            kept, gone = (a, b) if len(edges[a]) >= len(edges[b]) else (b, a)
            for other, tally in edges[gone].items():
                del edges[other][gone]
                if other != kept and (entry := add(kept, other, *tally))[0] < 0:
                    heappush(queue, entry)
            edges[gone] = {}
            joins.append((kept, gone))
    return joins
