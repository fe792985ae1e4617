import jax.numpy as jnp
import numpy as np

from jaxlink.graph import rivals


def test_an_edge_is_compared_with_each_other_real_edge_of_its_child():
    random = np.random.default_rng(0)
    lengths, limits, real = random.integers(0, 4, (9, 6)), random.integers(0, 4, (9, 1)), random.random((9, 6)) < 0.7
    facts = lengths, limits
    found = rivals.count(lambda edge, rival: [rival[0] <= edge[0], rival[0] > edge[1]], facts, jnp.asarray(real))
    for node, place in np.ndindex(real.shape):
        others = lengths[node, real[node] & (np.arange(6) != place)]
        expected = [(others <= lengths[node, place]).sum(), (others > limits[node]).sum()]
        assert [counts[node, place] for counts in found] == expected
