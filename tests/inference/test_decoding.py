import numpy as np
import pytest

from jaxlink.inference import decoding


def scores(parents, links, best, shared=()):
    labels, roles, grid = np.zeros((len(parents), 4)), np.zeros((len(parents), 3)), np.zeros((*np.shape(parents), 2))
    return decoding.Scores(np.array(parents), np.array(links), np.array(best), labels, np.array(shared), roles, grid)


def test_decoding_takes_the_likeliest_parent_and_any_sure_second():
    sure = [[0.1, 0.1], [0.4, 0.1], [0.9, 0.8]]
    parents, children, _ = decoding.links(
        scores([[1, 2], [0, 2], [0, 1]], sure, [[0.3, 0.1], [0.6, 0], [0.5, 0.5]]), 0.5
    )
    assert list(zip(parents, children, strict=True)) == [(0, 1), (0, 2), (1, 2)]


def test_grouping_follows_chains_and_survives_a_ring():
    best = [[0.1], [0.9], [1.0], [1.0], [1.0]]
    group, confidence = decoding.groups(scores([[3], [0], [1], [4], [3]], best, best))
    assert list(group) == [0, 0, 0, 3, 3]
    assert list(confidence) == pytest.approx([0.81] * 3 + [0.9] * 2)


def test_a_far_parent_is_handed_down_a_column_but_not_along_a_row():
    # A header and four cells below it, each with only the cell above as a candidate. The second has a key beside it.
    boxes = np.array([(10, 2 * row, 15, 2 * row + 1) for row in range(5)] + [(0, 4, 5, 5)], float)
    parents = [[0, 0], [0, 1], [1, 5], [2, 3], [3, 4], [5, 5]]
    sure = [[0, 0], [0.9, 0], [0, 1], [0, 0], [0, 0], [0, 0]]
    found = scores(parents, sure, sure, [[0, 0], [0, 0], [1, 0], [0.8, 0], [0.3, 0], [0, 0]])
    links = decoding.inherited(found, decoding.links(found, 0.5), boxes)
    assert list(zip(*links, strict=True)) == [(0, 1, 0.9), (5, 2, 1), (0, 2, 0.9), (0, 3, 0.8)]
