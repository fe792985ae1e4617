"""Which gold links a model could never predict, however well it were trained."""

from collections.abc import Iterator, Sequence
from functools import partial

import jax
import numpy as np
from jaxtyping import Int

from jaxlink.config import Stage
from jaxlink.document.form import Form, Given, Id
from jaxlink.graph import edges
from jaxlink.graph.nodes import encode_entities
from jaxlink.graph.packing import Pack
from jaxlink.graph.rectangles import Rectangles, stands_above
from jaxlink.inference.network import over_packs
from jaxlink.models.architecture import Architecture


def missed_by_candidates(forms: Sequence[Form], stage: Stage, given: Given) -> Iterator[list[tuple[Id, Id]]]:
    """For each page, the links whose parent is neither a candidate nor one to inherit from a sibling."""
    seen = (form.given(given if given == "entities" and form.entities else None) for form in forms)
    encoded = [encode_entities(form, stage.graph.characters) for form in seen]
    select = partial(_select, architecture=Architecture.of(stage))
    sizes = [len(order) for _, order in encoded]
    selected = dict(over_packs(select, sizes, lambda index: encoded[index][0], stage.graph.neighbours))
    for index, (form, (page, order)) in enumerate(zip(forms, encoded, strict=True)):
        ids = [form.entities[place].id for place in order]
        node = {id: place for place, id in enumerate(ids)}
        links = {(node[link.parent], node[link.child]) for link in form.links if link.parent != link.child}
        missed = _missed(links, selected[index][0], Rectangles.of(page.boxes), stage.model.inherit)
        yield [(ids[parent], ids[child]) for parent, child in missed]


@jax.jit(static_argnames="architecture")
def _select(pack: Pack, architecture: Architecture) -> tuple[jax.Array]:
    return (edges.scored_parents(architecture.connect(pack)),)


def _missed(
    links: set[tuple[int, int]], parents: Int[np.ndarray, "nodes k"], boxes: Rectangles, inherit: bool
) -> Iterator[tuple[int, int]]:
    """From the top down, as `decoding.inherited` hands parents on."""
    found, middles = set(), boxes.y

    def inherits(parent: int, child: int) -> bool:
        others = boxes.take(parents[child])
        between = stands_above(boxes.take(parent), others) & stands_above(others, boxes.take(child))
        return any((parent, other) in found for other in parents[child][between].tolist())

    for parent, child in sorted(links, key=lambda link: (middles[link[1]], link)):
        if parent in parents[child] or (inherit and inherits(parent, child)):
            found.add((parent, child))
        else:
            yield parent, child
