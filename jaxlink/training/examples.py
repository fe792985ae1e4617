"""Forms with gold links, as pages and the targets that travel beside them."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from jaxtyping import Bool

from jaxlink.document import tokens
from jaxlink.document.form import Form
from jaxlink.graph import packing
from jaxlink.graph.lexicon import EMPTY, Lexicon
from jaxlink.graph.nodes import LABEL_INDEX, UNKNOWN, Page, encode_entities, encode_tokens
from jaxlink.training import targets
from jaxlink.training.targets import Targets

_LONGEST_KEY = 30


class Example(NamedTuple):
    page: Page
    targets: Targets

    def take(self, kept: Bool[np.ndarray, "nodes"]) -> "Example":
        """Only these nodes, and the links among them."""
        return Example(self.page.take(kept), self.targets.take(kept))


def linking_example(form: Form, characters: int, lexicon: Lexicon = EMPTY) -> Example:
    page, order = encode_entities(form, characters, lexicon)
    return Example(page, targets.of_entities(form).take(np.array(order, int)))


def _continuations(own: list[tokens.Token]) -> list[tuple[int, int]]:
    """A token continues the one before it. The first of a line continues the nearest of the line above, since that
    line's end can be too far off to be a candidate."""
    lines = tokens.lines(own)
    links = [link for line in lines for link in pairwise(line)]
    for above, (first, *_) in pairwise(lines):
        start = own[first].box[0]
        links.append((min((abs(own[index].box[0] - start), index) for index in above)[1], first))
    return links


def grouping_example(form: Form, characters: int, lexicon: Lexicon = EMPTY) -> Example:
    cut: list[tokens.Token] = []
    links, labels = [], []
    for entity in form.entities:
        own = tokens.cut(entity.runs(), form.angle)
        links += [(len(cut) + parent, len(cut) + child) for parent, child in _continuations(own)]
        labels += [entity.label] * len(own)
        cut += own
    page, order = encode_tokens(cut, form, characters, lexicon)
    return Example(page, Targets.of(links, labels).take(np.array(order, int)))


def harmonised(example: Example) -> Example:
    """With FUNSD's habits in place of XFUND's as the labels to predict; the labels to be given stay.

    XFUND calls a section's header a question, and an unfilled key `other`, like any short text.
    """
    parents, labels, *_ = example.targets
    header, question, other = (LABEL_INDEX[label] for label in ("header", "question", "other"))
    heads = np.setdiff1d(parents[labels == question], parents[labels != question])
    wanted = np.where(np.isin(np.arange(len(labels)), heads) & (labels == question), header, labels)
    wanted = np.where((labels == other) & (example.page.features["characters"] < _LONGEST_KEY), UNKNOWN, wanted)
    return Example(example.page, example.targets._replace(labels=wanted.astype(np.int32)))


def pack(examples: Sequence[Example], smallest: int, most_parents: int) -> tuple[packing.Pack, Targets]:
    """One group of `packing.plan`, with parents counted within the pack."""
    pages = packing.pack([example.page for example in examples], smallest)
    starts = accumulate((len(example.page.labels) for example in examples), initial=0)
    placed = [example.targets.placed(start, most_parents) for example, start in zip(examples, starts, strict=False)]
    return pages, targets.padded(placed, len(pages.page))
