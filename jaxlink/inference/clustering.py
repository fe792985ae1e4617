"""Clusters of nodes, from votes on some of their pairs."""

from heapq import heapify, heappop, heappush

import numpy as np
from jaxtyping import Float, Int


def average_linkage(
    count: int, ends: Int[np.ndarray, "edges 2"], votes: Float[np.ndarray, "edges"]
) -> Int[np.ndarray, "nodes"]:
    """Join the two clusters whose edges have the best mean vote, for as long as that is positive.

    Each node is given the index of one node of its cluster.
    """
    edges: list[dict[int, tuple[float, int]]] = [{} for _ in range(count)]

    def add(a: int, b: int, vote: float, number: int) -> tuple[float, int, int]:
        before = edges[a].get(b, (0.0, 0))
        total, number = edges[a][b] = edges[b][a] = before[0] + vote, before[1] + number
        return -total / number, a, b

    for (a, b), vote in zip(ends.tolist(), votes.tolist(), strict=True):
        add(a, b, vote, 1)
    queue = [(-vote / n, a, b) for a in range(count) for b, (vote, n) in edges[a].items() if a < b and vote > 0]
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
    clusters = np.arange(count)
    for kept, gone in reversed(joins):
        clusters[gone] = clusters[kept]
    return clusters
