import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from jaxlink.io.graphics import rules

PLACES = st.integers(0, 30).map(lambda step: 10.0 * step)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(PLACES, PLACES, st.integers(1, 9), st.booleans()), min_size=1, max_size=30))
def test_merging_covers_each_piece_once_in_any_order(strokes):
    pieces = np.array([(x, y, x + 10 * steps * level, y + 10 * steps * (not level)) for x, y, steps, level in strokes])
    lines = rules.merge(pieces, 10)
    holds = (lines[:, None, :2] <= pieces[:, :2] + 1e-6) & (lines[:, None, 2:] >= pieces[:, 2:] - 1e-6)
    assert (holds.all(axis=2).sum(axis=0) == 1).all()
    np.testing.assert_allclose(rules.merge(pieces[::-1], 10), lines)
    np.testing.assert_allclose(rules.merge(lines, 10), lines)


def test_a_page_keeps_its_longest_lines():
    lines = np.array([(0, 5 * n, 100 + n, 5 * n) for n in range(rules.MOST + 50)], float)
    np.testing.assert_array_equal(rules.ruling(lines, 10), lines[50:])
