"""The step that gives entities their labels and links, and a page its tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Float

from jaxlink.document.form import LABELS, Entity, Form, Link
from jaxlink.document.ticks import is_tick_box
from jaxlink.graph.nodes import LABEL_INDEX, UNKNOWN, Page, encode_entities
from jaxlink.inference import agreement, decoding
from jaxlink.inference.network import Network
from jaxlink.inference.reconciling import reconcile
from jaxlink.models.checkpoint import Card
from jaxlink.models.logits import ISSUER, LABEL_SMOOTHING

_SUREST_LABEL = 1 - LABEL_SMOOTHING * (1 - 1 / len(LABELS))


def link_entities(pages: Sequence[Form], network: Network, card: Card) -> list[Form]:
    """Each page with uncalibrated links, and with a label for every entity that had none."""
    encoded: dict[int, tuple[Page, list[int]]] = {}

    def encode(index: int) -> Page:
        encoded[index] = encode_entities(pages[index], network.architecture.graph.characters, network.lexicon)
        return encoded[index][0]

    linked = list(pages)
    for index, scores in network.score([len(page.entities) for page in pages], encode):
        linked[index] = _decoded(pages[index], *encoded.pop(index), scores, card)
    return linked


def _decoded(page: Form, arrays: Page, order: list[int], scores: decoding.Scores, card: Card) -> Form:
    nodes = [page.entities[index] for index in order]
    proposed = decoding.inherited(scores, decoding.links(scores, card.threshold), arrays.boxes)
    chances, given = _label_probabilities(nodes, arrays, scores), arrays.labels != UNKNOWN
    grids, proposed, chances = reconcile(scores, arrays.boxes, proposed, chances, given)
    labels, links = agreement.decide(chances, given, proposed)
    issuers = scores.roles[:, ISSUER].astype(float).round(2).tolist()
    grouped = np.array([entity.score for entity in nodes])
    sure = grouped * np.minimum(chances[np.arange(len(nodes)), labels] / _SUREST_LABEL, 1)
    decided = zip(nodes, labels.tolist(), sure.tolist(), issuers, strict=True)
    labelled = {
        e.id: Entity(e.id, e.text, e.box, LABELS[label], e.words, score, issuer)
        for e, label, score, issuer in decided
        if issuer or e.label not in LABELS
    }
    entities = tuple(labelled.get(entity.id, entity) for entity in page.entities)
    found = tuple(grid.table([entity.id for entity in nodes]) for grid in grids) if scores.roles.any() else None
    scored = _links(nodes, sure if card.scores_labels else grouped, links)
    return replace(page, entities=entities, links=scored, tables=found)


def _label_probabilities(nodes: Sequence[Entity], arrays: Page, scores: decoding.Scores) -> agreement.Preferences:
    """A given label is certain. So is a tick box's, which is by definition the value of its option."""
    ticks = np.array([is_tick_box(entity.text) for entity in nodes], bool)
    certain = np.where(ticks & (arrays.labels == UNKNOWN), LABEL_INDEX["answer"], arrays.labels)[:, None]
    return np.where(certain == UNKNOWN, scores.labels, certain == np.arange(len(LABELS))[None])


def _links(nodes: Sequence[Entity], sure: Float[np.ndarray, "nodes"], links: decoding.Links) -> tuple[Link, ...]:
    """A link is right only if both its ends are, so its score includes how `sure` they are."""
    joint = links.probabilities * sure[links.parents] * sure[links.children]
    found = zip(links.parents.tolist(), links.children.tolist(), joint.tolist(), strict=True)
    return tuple(Link(nodes[parent].id, nodes[child].id, score) for parent, child, score in found)
