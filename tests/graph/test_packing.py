import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jaxlink.graph import packing
from jaxlink.graph.nodes import Node, encode


@pytest.mark.parametrize("planner", [packing.plan, packing.tight_plan])
@given(st.lists(st.one_of(st.integers(0, 5), st.integers(0, 300)), max_size=60), st.sampled_from([8, 30, 64]))
def test_packing_keeps_every_page_whole(planner, sizes, smallest):
    pages = [encode([Node("a")] * n, np.arange(4.0 * n).reshape(n, 4), 4)[0] for n in sizes]
    plan = planner(sizes, smallest)
    assert sorted(index for group in plan for index in group) == list(range(len(sizes)))
    for group in plan:
        pack = packing.pack([pages[index] for index in group], smallest)
        assert [(pack.page == place).sum() for place in range(len(group))] == [sizes[index] for index in group]
        assert pack.n_node.sum() == len(pack.page) <= packing.pack_size(max(sizes[i] for i in group), smallest)
        assert pack.page[-1] == -1


def test_a_tight_plan_fills_the_gaps_beside_large_pages():
    assert packing.tight_plan([200, 300, 100, 900], 256) == [[3, 2], [1, 0]]


def test_pack_sizes_are_few_and_waste_little():
    sizes = {nodes: packing.pack_size(nodes, 256) for nodes in range(40_001)}
    assert len(set(sizes.values())) < 30
    assert all(nodes < size <= max(2048, 1.25 * nodes) for nodes, size in sizes.items())
