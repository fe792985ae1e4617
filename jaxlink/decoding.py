"""From a network's probabilities to links and groups."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxlink.geometry import Boxes


class Scores(NamedTuple):
    """What a network says of one page's nodes."""

    parents: Int[np.ndarray, "nodes k"]
    """The candidates; a node's own index marks a place without one."""
    links: Float[np.ndarray, "nodes k"]
    """For each candidate, the probability that it is a parent."""
    best: Float[np.ndarray, "nodes k"]
    """A distribution over the candidates, less the probability of no parent; zero where the model has none."""
    labels: Float[np.ndarray, "nodes 4"]
    shared: Float[np.ndarray, "nodes k"]
    """For each candidate, the probability that it stands above the node under the same parent."""


Links = tuple[Int[np.ndarray, "links"], Int[np.ndarray, "links"], Float[np.ndarray, "links"]]
"""Parents, children and probabilities."""


def links(scores: Scores, threshold: float) -> Links:
    """Each node's likeliest parent unless "none" is likelier, and any other above the threshold, such as a table
    cell's second header."""
    nodes = np.arange(len(scores.parents))
    first = scores.best.argmax(axis=1)
    chosen = scores.links > threshold
    chosen[nodes, first] |= scores.best[nodes, first] > 1 - scores.best.sum(axis=1)
    children, places = np.nonzero(chosen)
    return scores.parents[children, places], children, scores.links[children, places]


def inherited(scores: Scores, found: Links, boxes: Boxes) -> Links:
    """Add the parents that are too far up to be candidates, such as a column's header forty rows above.

    From the top down, the nodes above that share a parent with a node vote for theirs.
    """
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    overhead: dict[int, dict[int, float]] = defaultdict(dict)
    above = boxes[found[0], 3] <= middles[found[1]]
    for parent, child, chance in zip(*(part[above].tolist() for part in found), strict=True):
        overhead[child][parent] = chance
    sure, added = scores.shared > 0.5, []
    heirs = np.flatnonzero(sure.any(axis=1))
    for child in heirs[np.argsort(middles[heirs], kind="stable")].tolist():
        voters, weights = scores.parents[child, sure[child]].tolist(), scores.shared[child, sure[child]].tolist()
        votes: dict[int, float] = defaultdict(float)
        for voter, weight in zip(voters, weights, strict=True):
            for parent, chance in overhead[voter].items():
                votes[parent] += weight * chance / sum(weights)
        for parent in votes.keys() - {child, *scores.parents[child].tolist()}:
            if votes[parent] > 0.5:
                overhead[child][parent] = votes[parent]
                added.append((parent, child, min(votes[parent], max(weights))))
    if not added:
        return found
    parents, children, chances = (np.append(*both) for both in zip(found, zip(*added, strict=True), strict=True))
    return parents, children, chances


def groups(scores: Scores) -> tuple[Int[np.ndarray, "nodes"], Float[np.ndarray, "nodes"]]:
    """Join each piece to the one that it most likely follows. Gives each piece's group and that group's confidence."""
    nodes = np.arange(len(scores.parents))
    follows = scores.best.sum(axis=1)
    joined = follows > 0.5
    group = _components(np.where(joined, scores.parents[nodes, scores.best.argmax(axis=1)], nodes))
    # A group is right if its pieces follow one another, its first follows nothing, and no other piece follows it.
    inside = group[scores.parents] == group[:, None]
    own = np.where(joined, (scores.best * inside).sum(axis=1), 1 - follows)
    confidence = np.ones(len(nodes))
    np.multiply.at(confidence, group, own)
    np.multiply.at(confidence, group[scores.parents], 1 - scores.best * ~inside)
    return group, confidence[group].clip(0, 1)


def _components(previous: Int[np.ndarray, "nodes"]) -> Int[np.ndarray, "nodes"]:
    """Name each node by the least node of the root or ring that its chain ends in, by pointer doubling."""
    least = np.arange(len(previous))
    for _ in range(len(previous).bit_length()):
        least, previous = np.minimum(least, least[previous]), previous[previous]
    return least[previous]
