"""Tables from scores that are made up: those of a network that is right, or that errs now and then."""

import numpy as np
import pytest

from jaxlink.inference import tables
from jaxlink.inference.clustering import average_linkage
from jaxlink.inference.decoding import Links, Scores
from jaxlink.inference.reconciling import reconcile


def cells(rows, columns, table=0, top=0, headed=True):
    """For each cell: its table, row, first column, the column after its last, whether it is a header, and its top."""
    return [(table, r, c, c + 1, headed and not r, top + 2 * r) for r in range(rows) for c in range(columns)]


def scored(placed, errors=0.0, seed=0, others=0):
    table, row, first, after, head, top = np.array(placed + [(-1, 0, 0, 1, 0, 99)] * others).T
    boxes = np.column_stack([10 * first, top, 10 * after - 2, top + 1]).astype(float)
    parents = np.tile(np.arange(len(row)), (len(row), 1))
    same = np.stack([row[:, None] == row, (first[:, None] < after) & (first < after[:, None])], axis=-1)
    same &= (table[:, None] == table)[..., None]
    wrong = np.random.default_rng(seed).random(same.shape) < errors
    grid = np.where(wrong, np.where(same, 0.3, 0.7), np.where(same, 0.99, 0.01))
    roles, blank = np.column_stack([table >= 0, head, 0 * head]).astype(float), np.zeros(parents.shape)
    return Scores(parents, blank, blank, np.zeros((len(row), 4)), blank, roles, grid), boxes


def found(*arguments, **more):
    return tables.find(*scored(*arguments, **more))


def places(grid):
    return [(cell.row, cell.column, cell.column + cell.columns) for cell in grid.table(range(1000)).cells]


@pytest.mark.parametrize("seed", range(5))
def test_a_table_with_empty_cells_survives_some_wrong_votes(seed):
    placed = [cell for number, cell in enumerate(cells(7, 5)) if number not in (6, 13, 14, 31)]
    (sure,), (grid,) = found(placed, others=2), found(placed, 0.05, seed, others=2)
    assert (places(grid), grid.header_rows) == ([cell[1:4] for cell in placed], 1)
    assert grid.table(range(99)).score < sure.table(range(99)).score


def test_a_header_spans_the_columns_beneath_it():
    placed = [(0, 0, 1, 3, True, 0), *((0, r + 1, a, b, head, top + 2) for _, r, a, b, head, top in cells(3, 4))]
    (grid,) = found(placed)
    assert (places(grid), grid.header_rows) == ([cell[1:4] for cell in placed], 2)


def test_tables_are_parted_by_their_votes_or_by_a_second_row_of_headers():
    assert [len(grid.nodes) for grid in found(cells(3, 3) + cells(2, 4, 1, 20, headed=False))] == [9, 8]
    stacked = [(0, r, a, b, r in (0, 3), top) for _, r, a, b, _, top in cells(5, 2)]
    assert [(len(grid.nodes), grid.header_rows) for grid in found(stacked)] == [(6, 1), (4, 1)]


def test_headers_that_stand_beside_a_table_do_not_part_it():
    body = [(0, r + (r > 2), a, b, head, top + 2 * (r > 2)) for _, r, a, b, head, top in cells(6, 3)]
    legend = [(0, 3, 3, 4, True, 6), (0, 3, 4, 5, True, 6), (0, 4, 3, 4, False, 8)]
    assert [(len(grid.nodes), grid.header_rows) for grid in found(body + legend)] == [(21, 1)]


def test_a_cell_spans_the_rows_beside_it():
    scores, boxes = scored([cell for cell in cells(5, 3) if cell[1:3] not in ((1, 0), (3, 0))])
    title, beside = 5, [3, 4, 8, 9]
    scores.grid[title, beside, 0] = scores.grid[beside, title, 0] = 0.9
    (grid,) = tables.find(scores, boxes)
    table = grid.table(range(99))
    assert table.height == 5
    assert [(cell.entity, cell.row, cell.rows) for cell in table.cells if cell.rows > 1] == [(title, 1, 3)]


def test_a_header_does_not_join_the_columns_that_it_spans():
    # The header is node 0. The first cell of each column, 1 and 4, is no candidate of the other.
    placed = [(0, 0, 0, 2, True, 0), *((0, r, c, c + 1, False, 2 * r) for c in (0, 1) for r in (1, 2, 3))]
    scores, boxes = scored(placed)
    scores.grid[0, 1:, 1] = scores.grid[1:, 0, 1] = 0.995
    scores.parents[1, 4], scores.parents[4, 1] = 1, 4
    (grid,) = tables.find(scores, boxes)
    assert grid.starts[:, 1].tolist() == [cell[2] for cell in placed]


def test_a_sections_title_does_not_start_a_table():
    placed = [(0, r, a, b, head or r == 2, top) for _, r, a, b, head, top in cells(5, 3) if r != 2 or not a]
    assert [(len(grid.nodes), grid.header_rows) for grid in found(placed)] == [(13, 1)]


@pytest.mark.parametrize("placed", [cells(5, 1), cells(1, 4), []])
def test_a_list_or_headers_alone_are_no_table(placed):
    assert found(placed, others=3) == []


def test_links_and_tables_are_made_to_say_the_same():
    # Nodes 0 and 1 head the columns of 2 to 7, and 8 is a key outside the table.
    parents, children = np.array([(0, 2), (0, 3), (1, 3), (8, 7)]).T
    labels, proposed = np.eye(4)[[1, 1, 2, 2, 2, 2, 2, 2, 1]], Links(parents, children, np.ones(4))
    (grid,), links, _ = reconcile(*scored(cells(4, 2), others=1), proposed, labels, np.zeros(9, bool))
    assert grid.nodes.tolist() == list(range(7))
    assert sorted(zip(links.parents, links.children, strict=True)) == [(0, 2), (0, 4), (0, 6), (1, 3), (1, 5), (8, 7)]


def test_a_first_column_that_names_the_top_rows_names_those_far_down():
    labels, none = np.eye(4)[[0, 1] + [1, 2] * 11 + [2, 2] * 3], np.zeros(0, int)
    _, links, labels = reconcile(*scored(cells(15, 2)), Links(none, none, none), labels, np.zeros(30, bool))
    assert labels[2::2].argmax(axis=1).tolist() == [1] * 14
    assert sorted(links.parents[links.children == 29]) == [1, 28]


def test_one_vote_does_not_join_two_clusters_against_the_others():
    ends, votes = np.array([(0, 1), (2, 3), (1, 2), (0, 2), (0, 3)]), np.array([5.0, 5, 4, -3, -3])
    clusters = average_linkage(5, ends, votes)
    assert clusters[0] == clusters[1] != clusters[2] == clusters[3] and clusters[4] == 4


@pytest.mark.parametrize("seed", range(20))
def test_clusters_are_those_of_joining_the_best_two_again_and_again(seed):
    random = np.random.default_rng(seed)
    ends = np.array([pair for pair in random.integers(25, size=(60, 2)) if pair[0] != pair[1]])
    votes, expected = random.normal(random.uniform(-1, 1), 1, len(ends)), np.arange(25)
    while True:
        pairs = np.sort(expected[ends])
        means = {(a, b): votes[(pairs == (a, b)).all(axis=1)].mean() for a, b in pairs.tolist() if a != b}
        if max(means.values(), default=0) <= 0:
            break
        kept, gone = max(means, key=means.get)
        expected[expected == gone] = kept
    clusters = average_linkage(25, ends, votes)
    assert ((clusters[:, None] == clusters) == (expected[:, None] == expected)).all()
