"""New pages made of parts of the training pages. A small data set is otherwise learned by heart."""

from collections.abc import Sequence

import jax
import numpy as np
from jaxtyping import Float

from jaxlink.graph.nodes import UNKNOWN
from jaxlink.training.examples import Example

_SPLICED_PAGES = 0.5
_MOST_SWAPPED_TEXTS = 0.6
_LENGTH_SLACK = 2
"""A text is swapped for one that is at most so many characters longer or shorter, so that it fits its box."""
_LONGEST_TEXT = 1000
_BOX_OVERLAP = 0.3
"""How far, in text heights, a box may reach over a cut."""


def recombine(examples: Sequence[Example], most_nodes: int, random: np.random.Generator) -> list[Example]:
    """Give some pages the lower part of another, and then swap texts among all of them."""
    spliced = []
    for example in examples:
        mixed = example
        if random.random() < _SPLICED_PAGES:
            mixed = splice(example, examples[int(random.integers(len(examples)))], random)
        spliced.append(mixed if len(mixed.page.labels) <= most_nodes else example)
    return swap_texts(spliced, random) if spliced else []


def cuts(example: Example) -> Float[np.ndarray, "cuts"]:
    """The heights at which a page falls into two parts, without parting a link or a box."""
    (_, tops, _, bottoms), parents = example.page.boxes.T, example.targets.parents
    children, places = np.nonzero(parents >= 0)
    ends = np.sort([tops[children], tops[parents[children, places]]], axis=0)
    starts, stops = np.hstack([ends, [tops, np.maximum(tops, bottoms - _BOX_OVERLAP)]])
    heights = np.unique(tops)[1:]
    return heights[np.searchsorted(np.sort(starts), heights) == np.searchsorted(np.sort(stops), heights)]


def _part(example: Example, upper: bool, random: np.random.Generator) -> Example:
    heights = cuts(example)
    return example.take((example.page.boxes[:, 1] < random.choice(heights)) == upper) if len(heights) else example


def splice(first: Example, second: Example, random: np.random.Generator) -> Example:
    """An upper part of one page, above a lower part of another."""
    upper, lower = _part(first, True, random), _part(second, False, random)
    if not (len(upper.page.labels) and len(lower.page.labels)):
        return first
    shift = upper.page.boxes[:, 3].max() - lower.page.boxes[:, 1].min() + random.uniform(0.5, 3)
    moved = lower.page._replace(boxes=lower.page.boxes + (0, shift, 0, shift))
    width = max(part.targets.parents.shape[1] for part in (upper, lower))
    targets = (upper.targets.placed(0, width), lower.targets.placed(len(upper.page.labels), width))
    return Example(*jax.tree.map(lambda *rows: np.concatenate(rows), *zip((upper.page, moved), targets, strict=True)))


def swap_texts(examples: Sequence[Example], random: np.random.Generator) -> list[Example]:
    """Give some entities the text of another that has the same label and about the same length."""
    nodes = jax.tree.map(lambda *rows: np.concatenate(rows), *(example.page for example in examples))
    keys = nodes.labels * 2 * _LONGEST_TEXT + np.minimum(nodes.features["characters"], _LONGEST_TEXT)
    order, sizes = np.argsort(keys, kind="stable"), [len(example.page.labels) for example in examples]
    first, end = np.searchsorted(keys[order], [keys - _LENGTH_SLACK, keys + _LENGTH_SLACK + 1])
    shares = np.repeat(random.uniform(0, _MOST_SWAPPED_TEXTS, len(sizes)), sizes)
    swapped = (random.random(len(keys)) < shares) & (nodes.labels != UNKNOWN)
    donors = np.where(swapped, order[random.integers(first, end)], np.arange(len(keys)))
    return [
        Example(nodes.take(own)._replace(boxes=page.boxes, borders=page.borders, style=page.style), targets)
        for (page, targets), own in zip(examples, np.split(donors, np.cumsum(sizes)[:-1]), strict=True)
    ]
