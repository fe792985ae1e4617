"""All that decides what a network computes, but its weights: its settings, and any code that the user brings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import jax
import jraph
import numpy as np

from jaxlink import models
from jaxlink.config import GraphConfig, ModelConfig, Stage
from jaxlink.errors import JaxlinkError
from jaxlink.graph import edges, packing
from jaxlink.graph.lexicon import EMPTY, Lexicon
from jaxlink.graph.nodes import UNKNOWN, encode
from jaxlink.graph.rules import Rule
from jaxlink.models.logits import ROLES, Logits
from jaxlink.system import live_code

if TYPE_CHECKING:
    import flax.linen as nn

Params = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Custom:
    """A user's own Flax module and edge rules.

    It is compared by identity, so each call that passes the code traces it anew, with the values it then refers to.
    """

    module: "nn.Module | None" = None
    rules: Mapping[str, Rule] = field(default_factory=dict)

    @classmethod
    def of(cls, module: "nn.Module | None", rules: Mapping[str, Rule] | None) -> "Custom":
        return cls(module, dict(rules or {})) if module is not None or rules else BUILT_IN

    @property
    def module_name(self) -> str | None:
        return None if self.module is None else type(self.module).__name__


BUILT_IN = Custom()


@dataclass(frozen=True)
class Architecture:
    """It can be hashed, and is the static argument of every jitted function that runs a network."""

    graph: GraphConfig
    model: ModelConfig
    custom: Custom
    code: int
    """The package's `live_code.fingerprint`."""

    @classmethod
    def of(cls, stage: Stage, custom: Custom = BUILT_IN) -> "Architecture":
        return cls(stage.graph, stage.model, custom, live_code.fingerprint())

    @cached_property
    def module(self) -> "nn.Module":
        return models.build(self.model) if self.custom.module is None else self.custom.module

    def connect(self, pack: packing.Pack) -> jraph.GraphsTuple:
        return edges.assemble(pack, self.graph, self.custom.rules)

    def apply(self, params: Params, graph: jraph.GraphsTuple, dropout: jax.Array | None = None) -> Logits:
        """The model's output. With a key for `dropout`, it is in training mode."""
        rngs = {} if dropout is None else {"dropout": dropout}
        logits: Any = self.module.apply({"params": params}, graph, training=dropout is not None, rngs=rngs)
        return logits if self.custom.module is None else logits.masked(graph)

    def _start(self, key: jax.Array, pack: packing.Pack) -> tuple[Any, Params]:
        logits, variables = self.module.init_with_output(key, self.connect(pack), training=False)
        if list(variables) != ["params"]:
            raise JaxlinkError(f"the module must keep its state in 'params' alone, and has {list(variables)}")
        _check_output(logits, len(pack.page), self.graph.neighbours)
        return logits, dict(variables["params"])

    def _blank_pack(self, meanings: int) -> packing.Pack:
        page, _ = encode([], np.zeros((0, 4)), self.graph.characters)
        return packing.pack([page._replace(meanings=np.zeros((0, meanings), np.int8))], self.graph.pack)

    def initial_params(self, seed: int, lexicon: Lexicon = EMPTY) -> Params:
        return _initial_params(jax.random.key(seed, impl="rbg"), self._blank_pack(lexicon.width), self)

    def shapes(self, meanings: int) -> tuple[Logits, Params]:
        """The shapes of the output and of the weights, for a lexicon of this width. Nothing is computed."""
        return _shapes(self, meanings)

    def fits(self, params: Params, meanings: int) -> bool:
        return jax.tree.map(np.shape, self.shapes(meanings)[1]) == jax.tree.map(np.shape, params)


@jax.jit(static_argnames="architecture")
def _initial_params(key: jax.Array, pack: packing.Pack, architecture: Architecture) -> Params:
    return architecture._start(key, pack)[1]


@lru_cache
def _shapes(architecture: Architecture, meanings: int) -> tuple[Logits, Params]:
    return jax.eval_shape(architecture._start, jax.random.key(0), architecture._blank_pack(meanings))


def _check_output(logits: Any, nodes: int, k: int) -> None:
    if not isinstance(logits, Logits):
        raise JaxlinkError(f"the module must return jaxlink.models.logits.Logits, not {type(logits).__name__}")
    wanted = {"links": [k], "parent": [k + 1], "labels": [UNKNOWN], "shared": [k], "roles": [ROLES], "grid": [k, 2]}
    for name, found in logits._asdict().items():
        if found is not None and found.shape != (nodes, *wanted[name]):
            raise JaxlinkError(f"the module's Logits.{name} has the shape {found.shape}, not {(nodes, *wanted[name])}")
