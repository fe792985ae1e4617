"""Labels and links, decided together.

Of all labellings, and all ways to keep some of the proposed links, the decoder looks for the likeliest one in which
each link fits the labels of its ends. Giving a node a less likely label costs the fall in its log probability, and
dropping a link costs the log probability that it is wrong.
"""

import numpy as np
from jaxtyping import Bool, Float, Int

from jaxlink.inference.decoding import Links

_FIT = np.array([[0.7, 1, 0, 0], [0, 0.7, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])
"""The share of its worth that a link keeps, by its parent's and its child's place in `LABELS`.

A header or a key may stand over one of its own kind, but a header over a key and a key over a value are the rule.
"""
_ROUNDS = 4
_SUREST = 1e-4

Preferences = Float[np.ndarray, "nodes 4"]


def decide(
    labels: Preferences, given: Bool[np.ndarray, "nodes"], links: Links
) -> tuple[Int[np.ndarray, "nodes"], Links]:
    """From the labels' probabilities and the proposed links to each node's label and the links that stay.

    A link between two `given` labels stays whatever they are, since the network saw them and neither can change.
    """
    parents, children, probabilities = links
    chosen, fixed = labels.argmax(axis=1), given[parents] & given[children]
    if (fixed | (_FIT[chosen[parents], chosen[children]] == 1)).all():
        return chosen, links
    worth = -np.log(np.maximum(1 - probabilities, _SUREST))
    with np.errstate(divide="ignore"):
        chosen = _max_sum(np.log(labels), parents, children, worth[:, None, None] * _FIT[None]).argmax(axis=1)
    kept = fixed | (_FIT[chosen[parents], chosen[children]] > 0)
    return chosen, Links._make(part[kept] for part in links)


def _max_sum(
    own: Preferences,
    parents: Int[np.ndarray, "links"],
    children: Int[np.ndarray, "links"],
    gains: Float[np.ndarray, "links 4 4"],
) -> Preferences:
    """Max-sum belief propagation. It is exact where the links form shallow trees, as all do but those of a matrix."""
    senders, receivers = np.stack([parents, children]), np.stack([children, parents])
    gains = np.stack([gains, gains.transpose(0, 2, 1)])
    beliefs, messages = own, np.zeros((2, len(parents), 4))
    for _ in range(_ROUNDS):
        messages = ((beliefs[senders] - messages[::-1])[..., None] + gains).max(axis=2)
        messages -= messages.max(axis=2, keepdims=True)
        beliefs = own.astype(float)
        np.add.at(beliefs, receivers, messages)
    return beliefs
