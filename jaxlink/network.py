"""One network with its weights, run over any number of pages in jitted packs."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import flax.linen as nn
import jax
import jax.numpy as jnp
import jraph
import numpy as np

from jaxlink import models
from jaxlink.config import ModelConfig, Stage
from jaxlink.decoding import Scores
from jaxlink.form import LABELS
from jaxlink.graph import packing
from jaxlink.graph.edges import connect
from jaxlink.graph.nodes import Page, encode

Params = dict[str, Any]


def initial_params(stage: Stage, seed: int) -> Params:
    page, _ = encode([], np.zeros((0, 4)), [], stage.graph.characters)
    graph = connect(packing.pack([page], stage.graph.pack), stage.graph)
    return _initialise(jax.random.key(seed, impl="rbg"), graph, stage.model)


@partial(jax.jit, static_argnames="config")
def _initialise(key: jax.Array, graph: jraph.GraphsTuple, config: ModelConfig) -> Params:
    return dict(models.build(config).init(key, graph)["params"])


@partial(jax.jit, static_argnames="config")
def probabilities(params: Params, graph: jraph.GraphsTuple, config: ModelConfig) -> tuple[jax.Array, ...]:
    """The fields of `Scores` for a whole pack."""
    # GPUs otherwise multiply with 10 bits of mantissa, and a link near the threshold could differ from the CPU's.
    with jax.default_matmul_precision("highest"):
        logits: Any = models.build(config).apply({"params": params}, graph)
    links = nn.sigmoid(logits.links)
    best = jnp.zeros_like(links) if logits.parent is None else nn.softmax(logits.parent)[:, :-1]
    labels = jnp.zeros((len(links), len(LABELS))) if logits.labels is None else nn.softmax(logits.labels)
    return jnp.where(graph.edges.real, graph.senders, graph.receivers).reshape(links.shape), links, best, labels


def score(params: Params, stage: Stage, pages: Sequence[Page]) -> list[Scores]:
    """What the network says of each page, with node indices counted within the page."""
    plan = packing.plan([len(page.labels) for page in pages], stage.graph.pack)
    # All packs are sent off before any result is awaited, so the host packs while the device computes.
    packs = (packing.pack([pages[index] for index in group], stage.graph.pack) for group in plan)
    running = [probabilities(params, connect(pack, stage.graph), stage.model) for pack in packs]
    scores = {}
    for group, result in zip(plan, jax.device_get(running), strict=True):
        start = 0
        for index in group:
            end = start + len(pages[index].labels)
            parents, *rest = (part[start:end] for part in result)
            scores[index], start = Scores(parents - start, *rest), end
    return [scores[index] for index in range(len(pages))]
