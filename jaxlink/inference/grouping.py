"""The step that turns loose words into entities."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from jaxlink.document import tokens
from jaxlink.document.form import Form, free_ids
from jaxlink.document.ticks import is_tick_box
from jaxlink.graph.nodes import Page, encode_tokens
from jaxlink.inference import decoding
from jaxlink.inference.network import Network


def group_words(pages: Sequence[Form], network: Network) -> list[Form]:
    """Each page with its loose words as entities. The words of its other entities are context, and join nothing."""
    wanting = [index for index, page in enumerate(pages) if page.words]
    loose = [tokens.cut(pages[index].words, pages[index].angle) for index in wanting]
    context = [tokens.cut(pages[index].fixed_words(), pages[index].angle) for index in wanting]
    length, orders = network.architecture.graph.characters, dict[int, list[int]]()

    def encode(n: int) -> Page:
        arrays, orders[n] = encode_tokens(loose[n] + context[n], pages[wanting[n]], length, network.lexicon)
        return arrays

    grouped = list(pages)
    for n, scores in network.score([len(a) + len(b) for a, b in zip(loose, context, strict=True)], encode):
        grouped[wanting[n]] = _with_entities(pages[wanting[n]], loose[n], orders.pop(n), scores)
    return grouped


def _with_entities(page: Form, loose: list[tokens.Token], order: list[int], scores: decoding.Scores) -> Form:
    # A tick box is an entity by definition. Pages without graphics, as FUNSD's and XFUND's, may have one within a text.
    free = [page.graphics is None or not is_tick_box(token.text) for token in loose]
    joins = np.array([index < len(loose) and free[index] for index in order], bool)
    among_loose = scores._replace(best=np.where(joins[:, None] & joins[scores.parents], scores.best, 0))
    members: dict[tuple[int, float], list[tokens.Token]] = defaultdict(list)
    for token, group, confidence in zip(order, *decoding.groups(among_loose), strict=True):
        if token < len(loose):
            members[group, float(confidence)].append(loose[token])
    ids = free_ids(entity.id for entity in page.entities)
    entities = [tokens.entity(next(ids), own, page.angle, score=score) for (_, score), own in members.items()]
    return replace(page, entities=(*page.entities, *entities), words=())
