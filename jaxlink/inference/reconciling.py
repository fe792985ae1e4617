"""Tables and links that say the same."""

import numpy as np
from jaxtyping import Bool, Int

from jaxlink.document.geometry import Boxes
from jaxlink.graph.nodes import LABEL_INDEX
from jaxlink.inference import tables
from jaxlink.inference.agreement import Preferences
from jaxlink.inference.decoding import Links, Scores
from jaxlink.inference.tables import Placement

Values = Bool[np.ndarray, "nodes"]

_ROWS_IN_SIGHT = 10
"""How far down a table the network can still see its corner."""


def reconcile(
    scores: Scores, boxes: Boxes, links: Links, labels: Preferences, given: Bool[np.ndarray, "nodes"]
) -> tuple[list[Placement], Links, Preferences]:
    """A value in a table has keys only in its own row and column, among them the column's header.

    Links are more often right than places, so a value whose keys all lie elsewhere leaves the table.
    """
    grids, values = tables.find(scores, boxes), labels.argmax(axis=1) == LABEL_INDEX["answer"]
    if barred := [node for grid in grids for node in _claimed(grid, links, values).tolist()]:
        grids = tables.find(scores, boxes, barred)
    for grid in grids:
        kept = ~_astray(grid, links, values)
        links = _completed(grid, Links._make(part[kept] for part in links), values)
        links, labels = _with_row_headers(grid, links, labels, given)
    return grids, links, labels


def _ends(grid: Placement, links: Links) -> tuple[Int[np.ndarray, "links"], Int[np.ndarray, "links"]]:
    """Each link's parent and child as indices of the table's cells, or -1."""
    cells = np.full(1 + max(nodes.max(initial=0) for nodes in (grid.nodes, links.parents, links.children)), -1)
    cells[grid.nodes] = np.arange(len(grid.nodes))
    return cells[links.parents], cells[links.children]


def _astray(grid: Placement, links: Links, values: Values) -> Bool[np.ndarray, "links"]:
    """The links to a value in the table from outside its row and its column."""
    parents, children = _ends(grid, links)
    in_line = ((grid.starts[parents] < grid.ends[children]) & (grid.starts[children] < grid.ends[parents])).any(axis=1)
    return values[links.children] & (children >= 0) & ~(in_line & (parents >= 0))


def _claimed(grid: Placement, links: Links, values: Values) -> Int[np.ndarray, "claimed"]:
    astray = _astray(grid, links, values)
    return np.setdiff1d(links.children[astray], links.children[~astray])


def _completed(grid: Placement, links: Links, values: Values) -> Links:
    """With a link from the lowest header of its column to each value that has none from a header."""
    headers = np.full(grid.ends[:, 1].max(), -1)
    for header in sorted(np.flatnonzero(grid.heads), key=lambda header: grid.starts[header, 0]):
        headers[grid.starts[header, 1] : grid.ends[header, 1]] = header
    own, (parents, children) = headers[grid.starts[:, 1]], _ends(grid, links)
    lacking = values[grid.nodes] & ~grid.heads & (own >= 0)
    lacking[children[(children >= 0) & (parents >= 0) & grid.heads[parents]]] = False
    return _extended(links, grid, own, lacking)


def _with_row_headers(
    grid: Placement, links: Links, labels: Preferences, given: Bool[np.ndarray, "nodes"]
) -> tuple[Links, Preferences]:
    """Whether a table's first column names its rows shows at its top. What holds there holds for the rows below."""
    rows, first = grid.starts[:, 0], grid.starts[:, 1] == 0
    stubs = np.flatnonzero(first & ~grid.heads & (np.bincount(rows)[rows] > 1))
    top, far = np.split(stubs[np.argsort(rows[stubs], kind="stable")], [_ROWS_IN_SIGHT])
    if not len(far) or (seen := labels[grid.nodes[top]].mean(axis=0))[LABEL_INDEX["question"]] <= 0.5:
        return links, labels
    labels, own = labels.copy(), np.full(rows.max() + 1, -1)
    labels[grid.nodes[far][~given[grid.nodes[far]]]] = seen
    chosen, (parents, children) = labels[grid.nodes].argmax(axis=1), _ends(grid, links)
    far = far[chosen[far] == LABEL_INDEX["question"]]
    own[rows[far]] = far
    lacking = (chosen == LABEL_INDEX["answer"]) & ~first & (own[rows] >= 0)
    lacking[children[(children >= 0) & (parents == own[rows[children]])]] = False
    return _extended(links, grid, own[rows], lacking), labels


def _extended(
    links: Links, grid: Placement, headers: Int[np.ndarray, "cells"], lacking: Bool[np.ndarray, "cells"]
) -> Links:
    """With a link to each `lacking` cell from its header."""
    added = (grid.nodes[headers[lacking]], grid.nodes[lacking], grid.confidences[lacking])
    return Links._make(np.append(part, more) for part, more in zip(links, added, strict=True))
