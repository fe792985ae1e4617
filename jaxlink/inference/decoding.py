"""From a network's probabilities to links and groups."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from jaxlink.document.geometry import Boxes
from jaxlink.graph.rectangles import Rectangles, stands_above
from jaxlink.inference.clustering import components

_RULED_OUT = 0.1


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
    roles: Float[np.ndarray, "nodes 3"]
    grid: Float[np.ndarray, "nodes k 2"]
    """These two are the probabilities of `Logits.roles` and `Logits.grid`, or zeros."""


class Links(NamedTuple):
    parents: Int[np.ndarray, "links"]
    children: Int[np.ndarray, "links"]
    probabilities: Float[np.ndarray, "links"]


def links(scores: Scores, threshold: float) -> Links:
    """Each node's likeliest parent unless "none" is likelier, and any other above the threshold, such as a table
    cell's second header."""
    nodes = np.arange(len(scores.parents))
    first = scores.best.argmax(axis=1)
    chosen = scores.links > threshold
    chosen[nodes, first] |= scores.best[nodes, first] > 1 - scores.best.sum(axis=1)
    children, places = np.nonzero(chosen)
    return Links(scores.parents[children, places], children, scores.links[children, places])


def inherited(scores: Scores, found: Links, boxes: Boxes) -> Links:
    """Add the parents that are too far up to be candidates, such as a column's header forty rows above.

    From the top down, the nodes above that share a parent with a node vote for theirs. A candidate is inherited only
    by a node that has no other parent above it, and only if the network has not ruled it out.
    """
    nodes = Rectangles.of(boxes)
    parents_above: dict[int, dict[int, float]] = defaultdict(dict)
    above = stands_above(nodes.take(found.parents), nodes.take(found.children))
    for parent, child, probability in zip(*(part[above].tolist() for part in found), strict=True):
        parents_above[child][parent] = probability
    sure, added = scores.shared > 0.5, []
    linked, inheriting = (
        set(zip(found.parents.tolist(), found.children.tolist(), strict=True)),
        np.flatnonzero(sure.any(axis=1)),
    )
    for child in inheriting[np.argsort(nodes.y[inheriting], kind="stable")].tolist():
        row, shares = scores.parents[child].tolist(), scores.shared[child].tolist()
        voters = [(share, parents_above[voter]) for voter, share in zip(row, shares, strict=True) if share > 0.5]
        for parent, probability in _majority(voters):
            rejected = parent in row and (parents_above[child] or scores.links[child, row.index(parent)] < _RULED_OUT)
            if parent != child and (parent, child) not in linked and not rejected:
                parents_above[child][parent] = probability
                added.append((parent, child, min(probability, max(shares))))
    if not added:
        return found
    return Links._make(np.append(*both) for both in zip(found, zip(*added, strict=True), strict=True))


def _majority(voters: list[tuple[float, dict[int, float]]]) -> Iterator[tuple[int, float]]:
    """The parents that most voters have, by weight, each with its mean probability among those voters."""
    cast = sum(weight for weight, parents in voters if parents)
    for parent in sorted({parent for _, parents in voters for parent in parents}):
        votes = [(weight, parents[parent]) for weight, parents in voters if parent in parents]
        support = sum(weight for weight, _ in votes)
        if support > cast / 2:
            yield parent, sum(weight * probability for weight, probability in votes) / support


def groups(scores: Scores) -> tuple[Int[np.ndarray, "nodes"], Float[np.ndarray, "nodes"]]:
    """Join each token to the one that it most likely follows. Gives each token's group and that group's confidence."""
    nodes = np.arange(len(scores.parents))
    follows = scores.best.sum(axis=1)
    joined = follows > 0.5
    group = components(len(nodes), np.column_stack([nodes, scores.parents[nodes, scores.best.argmax(axis=1)]])[joined])
    # A group is right if its tokens follow one another, its first follows nothing, and no other token follows it.
    inside = group[scores.parents] == group[:, None]
    own = np.where(joined, scores.best.sum(axis=1, where=inside), 1 - follows)
    confidence = np.ones(len(nodes))
    np.multiply.at(confidence, group, own)
    np.multiply.at(confidence, group[scores.parents], np.where(inside, 1, 1 - scores.best))
    return group, confidence[group].clip(0, 1)
