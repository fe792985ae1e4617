"""The jitted training step, the same on every device."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import jraph
import optax
from jax.sharding import Mesh

from jaxlink.config import TrainingConfig
from jaxlink.models.architecture import Architecture, Params
from jaxlink.training import devices, losses
from jaxlink.training.targets import Targets

MOMENTS = (0.9, 0.999)
_PRODUCTS = {"float32": "highest", "tensorfloat32": "tensorfloat32", "bfloat16": "BF16_BF16_F32"}
"""Only the inputs of the network's matrix products are rounded. JAX's default on recent GPUs is TensorFloat-32."""


class State(NamedTuple):
    params: Params
    optimiser: Any
    average: Params
    """A moving average of the weights; empty where `training.averaging` is 0."""
    steps: jax.Array

    @property
    def weights(self) -> Params:
        """The weights to predict with."""
        return self.average or self.params


def optimiser(config: TrainingConfig, rate: float | jax.Array) -> optax.GradientTransformation:
    if config.optimiser == "adamw":
        return optax.adamw(rate, *MOMENTS, weight_decay=config.weight_decay)
    return optax.contrib.muon(
        rate,
        weight_decay=config.weight_decay,
        adam_weight_decay=config.weight_decay,
        consistent_rms=0.2,  # so that one rate suits Muon's matrices and Adam's other weights
        muon_weight_dimension_numbers=partial(jax.tree.map_with_path, _orthogonalised),
    )


def is_hidden_matrix(name: str, shape: Sequence[int]) -> bool:
    """Muon is for the matrices between hidden layers, not for embeddings or the narrow ones that give scores."""
    return name in ("kernel", "own") and len(shape) == 2 and min(shape) >= 16


def _orthogonalised(path: tuple[Any, ...], weights: jax.Array) -> optax.contrib.MuonDimensionNumbers | None:
    return optax.contrib.MuonDimensionNumbers() if is_hidden_matrix(path[-1].key, weights.shape) else None


@partial(jax.jit, static_argnames="config")
def learning_rate(config: TrainingConfig, done: float) -> jax.Array:
    """A linear rise times a cosine decay, by the share of training done: epochs differ in their number of packs."""
    rise = optax.linear_schedule(0.0, 1.0, config.warmup + 1e-9)  # type: ignore[arg-type]
    return jnp.asarray(rise(done + 1e-3) * optax.cosine_decay_schedule(config.learning_rate, 1)(done))


@partial(jax.jit, static_argnames="config")
def start(params: Params, config: TrainingConfig) -> State:
    params, average = (jax.tree.map(jnp.copy, params) for _ in range(2))
    return State(params, optimiser(config, 0.0).init(params), average if config.averaging else {}, jnp.int32(0))


def loss(
    params: Params, graph: jraph.GraphsTuple, targets: Targets, architecture: Architecture, key: jax.Array
) -> losses.Scalar:
    return losses.total(architecture.apply(params, graph, key), graph, targets)


@partial(jax.jit, static_argnames=("architecture", "config", "mesh"), donate_argnames="state")
def step(
    state: State,
    graph: jraph.GraphsTuple,
    targets: Targets,
    rate: float,
    seed: int,
    architecture: Architecture,
    config: TrainingConfig,
    mesh: Mesh | None = None,
) -> tuple[State, losses.Scalar]:
    key = jax.random.fold_in(jax.random.key(seed), state.steps)
    with jax.default_matmul_precision(_PRODUCTS[config.precision]):
        value, gradients = jax.value_and_grad(loss)(state.params, graph, targets, architecture, key)
    with jax.default_matmul_precision("highest"):  # Muon multiplies matrices too.
        updates, moments = optimiser(config, rate).update(gradients, state.optimiser, state.params)
    params: Any = optax.apply_updates(state.params, updates)
    average: Any = {}
    if config.averaging:
        # The average starts short, so that a brief run is not held back by its first weights.
        average = optax.incremental_update(
            params, state.average, jnp.maximum(1 - config.averaging, 9 / (state.steps + 9))
        )
    return devices.keep_replicated((State(params, moments, average, state.steps + 1), value), mesh)
