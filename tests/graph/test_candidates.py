import jax
import numpy as np
import pytest

from benchmarks import candidates as fitting
from jaxlink.graph import candidates, packing
from jaxlink.graph.nodes import Node, encode


def test_a_large_page_has_the_same_candidates_wherever_it_lies_in_a_pack(tiny):
    corners = np.random.default_rng(0).uniform(0, 200, (1200, 2))
    large, small = (encode([Node("a")] * n, np.hstack([corners, corners + (3, 1)])[:n], 4)[0] for n in (1200, 70))
    first, second = (
        np.asarray(jax.jit(candidates.select, static_argnums=1)(packing.pack(pages, 42), tiny.graph)[0])
        for pages in ([large, small], [small, large])
    )
    assert len(first) == 1344
    np.testing.assert_array_equal(first[:1200], second[70:1270] - 70)


@pytest.mark.slow
def test_the_script_fits_constants_as_good_as_those_in_use():
    recall = fitting.recall_on(["synthetic"], 6)
    ones = candidates.LayoutCosts._make([1.0] * len(candidates.LayoutCosts._fields))
    assert recall(ones) + 5 < recall(candidates.LayoutCosts()) < recall(fitting.fit(recall, ones)) + 1
