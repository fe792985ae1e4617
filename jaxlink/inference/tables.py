"""A page's tables, from what the network says of each node's role and of its neighbours' rows and columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int, Shaped

from jaxlink.document.form import Cell, Id, Table
from jaxlink.document.geometry import Boxes
from jaxlink.inference.clustering import average_linkage, components
from jaxlink.inference.decoding import Scores
from jaxlink.models.logits import CELL, COLUMN_HEADER

_SUREST = 1e-3
_FEWEST_CELLS = 3
_LEAST_HEADED = 1 / 3
"""The least share of a table's cells that are in its headers' columns. The first column often has no header."""


class Placement(NamedTuple):
    """One table, as the places of some of the page's nodes."""

    nodes: Int[np.ndarray, "cells"]
    starts: Int[np.ndarray, "cells 2"]
    """Each cell's first row and column."""
    ends: Int[np.ndarray, "cells 2"]
    """The row and the column after its last."""
    header_rows: int
    confidences: Float[np.ndarray, "cells"]

    @property
    def heads(self) -> Bool[np.ndarray, "cells"]:
        return self.starts[:, 0] < self.header_rows

    def table(self, ids: Sequence[Id]) -> Table:
        places = np.column_stack([self.nodes, self.starts, self.ends - self.starts]).tolist()
        cells = tuple(Cell(ids[node], *place) for node, *place in places)
        return Table(cells, self.header_rows, float(self.confidences.mean()))


class _Votes(NamedTuple):
    """Edges between cells, with the log odds that their ends share a row, and that they share a column."""

    ends: Int[np.ndarray, "edges 2"]
    odds: Float[np.ndarray, "edges 2"]

    def among(self, nodes: Int[np.ndarray, "cells"]) -> "_Votes":
        """With the ends counted within `nodes`, which are sorted."""
        inside = np.isin(self.ends, nodes).all(axis=1)
        return _Votes(np.searchsorted(nodes, self.ends[inside]), self.odds[inside])


def find(scores: Scores, boxes: Boxes, barred: Sequence[int] = ()) -> list[Placement]:
    """Cells are clustered into rows and into columns, and the rows that have columns in common make a table."""
    is_cell = scores.roles[:, CELL] > 0.5
    is_cell[list(barred)] = False
    if is_cell.sum() < _FEWEST_CELLS:
        return []
    votes, centres = _votes(scores, is_cell), (boxes[:, [1, 0]] + boxes[:, [3, 2]]) / 2
    lines = np.column_stack([average_linkage(len(boxes), votes.ends, odds) for odds in _weighed(votes, boxes).T])
    tables = _tables(np.flatnonzero(is_cell), lines, centres, scores.roles[:, COLUMN_HEADER])
    grids = (_grid(own, lines[own], centres[own], scores.roles[own], votes.among(own)) for own in tables)
    found = [grid for grid in grids if grid.starts[:, 1].any() and grid.starts[:, 0].max() >= grid.header_rows]
    return sorted(found, key=lambda grid: grid.nodes[0])


def _votes(scores: Scores, is_cell: Bool[np.ndarray, "nodes"]) -> _Votes:
    real = scores.parents != np.arange(len(is_cell))[:, None]
    nodes, places = np.nonzero(is_cell[:, None] & is_cell[scores.parents] & real)
    chances = scores.grid[nodes, places].astype(float).clip(_SUREST, 1 - _SUREST)
    return _Votes(np.column_stack([nodes, scores.parents[nodes, places]]), np.log(chances / (1 - chances)))


def _weighed(votes: _Votes, boxes: Boxes) -> Float[np.ndarray, "edges 2"]:
    """A vote to join two cells counts in full where their extents coincide, and half where they have none in common.

    A cell that spans gets as sure a vote from each of its columns. If it were joined first, it would join them too.
    """
    a, b = boxes[:, [1, 0, 3, 2]][votes.ends.T]
    inner, outer = np.minimum(a, b), np.maximum(a, b)
    shared = (inner[:, 2:] - outer[:, :2]).clip(min=0) / (outer[:, 2:] - inner[:, :2]).clip(min=1e-9)
    return votes.odds * np.where(votes.odds > 0, (1 + shared) / 2, 1)


def _means(groups: Int[np.ndarray, "items"], values: Shaped[np.ndarray, "items"]) -> Float[np.ndarray, "groups"]:
    return np.bincount(groups, values) / np.maximum(np.bincount(groups), 1)


def _numbered(lines: Int[np.ndarray, "cells"], centres: Float[np.ndarray, "cells"]) -> Int[np.ndarray, "cells"]:
    """Rows or columns, numbered from 0 by where their cells lie."""
    lines = np.unique(lines, return_inverse=True)[1]
    return np.argsort(np.argsort(_means(lines, centres), kind="stable"))[lines]


def _tables(
    cells: Int[np.ndarray, "cells"],
    lines: Int[np.ndarray, "nodes 2"],
    centres: Float[np.ndarray, "nodes 2"],
    heads: Float[np.ndarray, "nodes"],
) -> Iterator[Int[np.ndarray, "_"]]:
    """The nodes of each table."""
    count = len(lines)
    connected = components(2 * count, lines[cells] + (0, count))[lines[cells, 0]]
    for own in (cells[connected == name] for name in np.unique(connected)):
        rows = _numbered(lines[own, 0], centres[own, 0])
        parts = _parts(rows, lines[own, 1], _means(rows, heads[own]) > 0.5)
        yield from (own[parts == part] for part in np.flatnonzero(np.bincount(parts) >= _FEWEST_CELLS))


def _parts(
    rows: Int[np.ndarray, "cells"], columns: Int[np.ndarray, "cells"], is_head: Bool[np.ndarray, "rows"]
) -> Int[np.ndarray, "cells"]:
    """Several headers beneath other rows start a new table, if they stand over the cells that follow them."""
    several = (np.bincount(rows) > 1) | np.append(is_head[1:], False)
    parts = np.cumsum(is_head & ~np.append(True, is_head[:-1]) & several)[rows]
    places = parts * (columns.max() + 1) + columns
    return np.cumsum(_means(parts, np.isin(places, places[is_head[rows]])) > _LEAST_HEADED)[parts]


def _grid(
    nodes: Int[np.ndarray, "cells"],
    lines: Int[np.ndarray, "cells 2"],
    centres: Float[np.ndarray, "cells 2"],
    roles: Float[np.ndarray, "cells roles"],
    votes: _Votes,
) -> Placement:
    places = np.column_stack([_numbered(lines[:, axis], centres[:, axis]) for axis in range(2)])
    header_rows = int(_means(places[:, 0], roles[:, COLUMN_HEADER]).round().cumprod().sum())
    starts, ends = np.stack([_span(places[:, axis], votes.ends, votes.odds[:, axis]) for axis in range(2)], axis=-1)
    heads = places[:, 0] < header_rows
    ends[heads, 0], starts[~heads, 0] = ends[heads, 0].clip(max=header_rows), starts[~heads, 0].clip(min=header_rows)
    a, b = votes.ends.T
    shared = (starts[a] < ends[b]) & (starts[b] < ends[a])
    agreement = np.ones(len(nodes))
    np.minimum.at(agreement, a, (1 / (1 + np.exp(np.where(shared, -votes.odds, votes.odds)))).prod(axis=1))
    return Placement(nodes, starts, ends, header_rows, roles[:, CELL] * np.sqrt(agreement))


def _span(
    lines: Int[np.ndarray, "cells"], ends: Int[np.ndarray, "edges 2"], odds: Float[np.ndarray, "edges"]
) -> tuple[Int[np.ndarray, "cells"], Int[np.ndarray, "cells"]]:
    """Each cell's first row or column and the one after its last: it reaches into each next one that votes for it."""
    tally, cells = np.zeros((len(lines), lines.max() + 2)), np.arange(len(lines))
    np.add.at(tally, (ends, lines[ends[:, ::-1]]), odds[:, None])
    first, after = lines.copy(), lines + 1
    while (grows := tally[cells, first - 1] > 0).any():
        first -= grows
    while (grows := tally[cells, after] > 0).any():
        after += grows
    return first, after
