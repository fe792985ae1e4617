import numpy as np
import pytest

from jaxlink.document.form import LABELS
from jaxlink.inference import agreement
from jaxlink.inference.decoding import Links

KEY, VALUE, PROSE = [0.01, 0.97, 0.01, 0.01], [0.01, 0.01, 0.97, 0.01], [0.001, 0.001, 0.001, 0.997]


def decided(labels, links, given=()):
    proposed = Links._make(map(np.array, zip(*links, strict=True)))
    chosen, kept = agreement.decide(np.array(labels), np.isin(np.arange(len(labels)), given), proposed)
    return [LABELS[label] for label in chosen], list(zip(kept.parents.tolist(), kept.children.tolist(), strict=True))


def test_an_unsure_label_follows_a_sure_link_and_an_unsure_link_yields_to_a_sure_label():
    assert decided([[0.05, 0.4, 0.05, 0.5], VALUE], [(0, 1, 0.9)]) == (["question", "answer"], [(0, 1)])
    assert decided([PROSE, VALUE], [(0, 1, 0.6)]) == (["other", "answer"], [])


@pytest.mark.parametrize(("first", "second", "kept"), [(0.99, 0.6, [(0, 1)]), (0.6, 0.99, [(0, 1), (1, 2)])])
def test_no_node_is_both_a_value_and_a_key(first, second, kept):
    assert (
        decided([KEY, [0, 0.5, 0.5, 1e-9], VALUE], [(0, 1, first), (1, 2, 0.2 if first > second else second)])[1]
        == kept
    )


@pytest.mark.parametrize("seed", range(20))
def test_labels_and_links_always_agree_and_given_labels_stay(seed):
    random = np.random.default_rng(seed)
    labels = random.dirichlet(np.full(4, 0.5), 12)
    labels[0] = np.eye(4)[seed % 4]
    links = [(*random.choice(12, 2, replace=False), random.uniform(0.5, 1)) for _ in range(14)]
    chosen, kept = decided(labels, links, given=[0])
    fitting = {("header", "header"), ("header", "question"), ("question", "question"), ("question", "answer")}
    assert chosen[0] == LABELS[seed % 4]
    assert kept == [(a, b) for a, b, _ in links if (chosen[a], chosen[b]) in fitting]
