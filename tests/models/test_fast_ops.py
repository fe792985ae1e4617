import jax
import jraph
import numpy as np

from jaxlink.models import fast_ops


def test_the_softmax_by_child_is_a_segment_softmax():
    scores = 5 * jax.random.normal(jax.random.key(0), (7 * 5, 3))
    expected = jraph.segment_softmax(scores, np.repeat(np.arange(7), 5), 7)
    np.testing.assert_allclose(fast_ops.softmax_by_child(scores, 7), expected, atol=1e-6)
