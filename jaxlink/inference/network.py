"""One network with its weights, run over any number of pages in jitted packs."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import jraph
import numpy as np

from jaxlink.document.form import LABELS
from jaxlink.errors import JaxlinkError
from jaxlink.graph import edges, packing
from jaxlink.graph.lexicon import Lexicon
from jaxlink.graph.nodes import Page
from jaxlink.inference import traces
from jaxlink.inference.decoding import Scores
from jaxlink.models.architecture import BUILT_IN, Architecture, Params
from jaxlink.models.logits import ROLES

_TRACING = threading.Lock()
_PACKS_AHEAD = 4
"""Each pack that waits for the device holds scratch memory of its own."""
_SMALL_PACKS = (32, 64, 96, 128)
_CPU_PACK, ACCELERATOR_PACK = 256, 4096
"""A CPU is quickest on a pack that fits its cache, and a GPU on one that keeps it busy."""


class Network(NamedTuple):
    architecture: Architecture
    params: Params
    lexicon: Lexicon

    def score(self, sizes: Sequence[int], encode: Callable[[int], Page]) -> Iterator[tuple[int, Scores]]:
        """Each page's index and what the network says of it, in any order. `encode` gives the page of an index."""
        done = over_packs(self.score_pack, sizes, encode, self.architecture.graph.neighbours)
        return ((index, Scores(*parts)) for index, parts in done)

    def score_pack(self, pack: packing.Pack) -> tuple[jax.Array, ...]:
        """`probabilities` for a pack, whose graph is built in the same compiled program."""
        arrays, structure = jax.tree.flatten((self.params, pack))
        with _TRACING:
            program = _program(self.architecture, structure, tuple((array.shape, array.dtype) for array in arrays))
        return program(*arrays)


def probabilities(params: Params, graph: jraph.GraphsTuple, architecture: Architecture) -> tuple[jax.Array, ...]:
    """The fields of `Scores` for a whole pack. It can be jitted, with a static `architecture`."""
    # GPUs otherwise multiply with 10 bits of mantissa, and a link near the threshold could differ from the CPU's.
    with jax.default_matmul_precision("highest"):
        logits = architecture.apply(params, graph)
    links = jax.nn.sigmoid(logits.links)
    best = jnp.zeros_like(links) if logits.parent is None else jax.nn.softmax(logits.parent)[:, :-1]
    labels = jnp.zeros((len(links), len(LABELS))) if logits.labels is None else jax.nn.softmax(logits.labels)
    shared = jnp.zeros_like(links) if logits.shared is None else jax.nn.sigmoid(logits.shared)
    roles = jnp.zeros((len(links), ROLES)) if logits.roles is None else jax.nn.sigmoid(logits.roles)
    grid = jnp.zeros((*links.shape, 2)) if logits.grid is None else jax.nn.sigmoid(logits.grid)
    return edges.scored_parents(graph), links, best, labels, shared, roles, grid


@lru_cache(256)
def _program(architecture: Architecture, structure: Any, shapes: tuple[Any, ...]) -> Callable[..., Any]:
    def run(*arrays: jax.Array) -> tuple[jax.Array, ...]:
        params, pack = jax.tree.unflatten(structure, arrays)
        if not architecture.fits(params, pack.nodes.meanings.shape[1]):
            raise JaxlinkError(
                "the model's weights do not fit the network that its model.json, or your module, describes"
            )
        return probabilities(params, architecture.connect(pack), architecture)

    if architecture.custom is not BUILT_IN:
        return jax.jit(run)
    settings = repr((architecture.graph, architecture.model, structure))
    return traces.traced_once(run, settings, [jax.ShapeDtypeStruct(*shape) for shape in shapes])


def _smallest_pack(sizes: Sequence[int], neighbours: int) -> int:
    """A small pack if all the pages fit into one, else the usual size."""
    usual = _CPU_PACK if jax.default_backend() == "cpu" else ACCELERATOR_PACK
    needed = max(sum(max(size, packing.NODES_PER_SLOT) for size in sizes), neighbours)
    return next((size for size in (*_SMALL_PACKS, _CPU_PACK) if size > needed), packing.pack_size(neighbours, usual))


def over_packs(
    run: Callable[[packing.Pack], Sequence[jax.Array]],
    sizes: Sequence[int],
    encode: Callable[[int], Page],
    neighbours: int,
) -> Iterator[tuple[int, list[np.ndarray]]]:
    """Each page's index, and its rows of the arrays that `run` gives for a pack. The first of those holds node
    indices, which are counted within the page.

    While the device computes a pack, the host encodes the pages of the next and the caller decodes those of the last.
    """
    smallest = _smallest_pack(sizes, neighbours)
    plan = packing.tight_plan(sizes, smallest)
    started = (run(packing.pack(list(map(encode, group)), smallest)) for group in plan)
    running = deque(islice(started, _PACKS_AHEAD))
    for group in plan:
        running.extend(islice(started, 1))
        result, start = jax.device_get(running.popleft()), 0
        for index in group:
            parents, *rest = (part[start : start + sizes[index]] for part in result)
            yield index, [parents - start, *rest]
            start += sizes[index]
