"""The PyTorch twin computes what jaxlink does."""

import jax
import numpy as np
import optax
import pytest

from jaxlink import Config, models
from jaxlink.config import GRAPHICS_RULES, PAPER_RULES
from jaxlink.inference import network
from jaxlink.models import checkpoint
from jaxlink.models.architecture import Architecture
from jaxlink.training import step
from tests.making import PAPER, SMALL, SMALL_PAPER, TINY, graph_and_targets

torch = pytest.importorskip("torch")

from benchmarks.twin import graphs, training  # noqa: E402
from benchmarks.twin import models as twins  # noqa: E402
from benchmarks.twin.muon import Muon  # noqa: E402

pytestmark = pytest.mark.slow

CONFIGS = {
    "default": (TINY, ["model.layers=2"]),
    "default, with all that the bundled models have": (
        TINY,
        [
            *(f"{name}=true" for name in ("model.inherit", "model.roles", "graph.graphics", "graph.surroundings")),
            f"graph.rules={[*PAPER_RULES, *GRAPHICS_RULES]}",
        ],
    ),
    "paper": (PAPER, SMALL_PAPER),
    "paper, other readings": (
        PAPER,
        [
            *SMALL_PAPER,
            "model.attention_sum=page",
            "model.residual=true",
            "model.scorer_sees_edges=false",
            "graph.class_filter=zero",
        ],
    ),
}


@pytest.fixture(scope="module", params=CONFIGS)
def case(request, forms):
    file, settings = CONFIGS[request.param]
    config = Config().updated(file, [*settings, "model.dropout=0"])
    page = next(form for form in forms if 40 < len(form.entities) < 100 and form.tables and form.graphics)
    graph, targets = graph_and_targets([page, SMALL], config)
    # Hide the second page's labels, so that the label head has a loss.
    graph = graph._replace(nodes=graph.nodes._replace(labels=graph.nodes.labels.at[len(page.entities) :].set(4)))
    converted = graphs.convert(graph)
    return (
        config,
        Architecture.of(config).initial_params(0),
        graph,
        targets,
        converted,
        graphs.gold(graph, converted, targets),
    )


def assert_close(ours, theirs, tolerance=1e-4):
    assert np.linalg.norm(np.asarray(ours) - np.asarray(theirs)) <= tolerance * np.linalg.norm(ours)


def vector(weights):
    return np.concatenate([value.ravel() for _, value in sorted(checkpoint.flatten(weights).items())])


def test_weights_convert_both_ways(case):
    config, params, *_ = case
    assert checkpoint.digest(twins.to_jax(twins.from_jax(params, config).state_dict())) == checkpoint.digest(params)


@pytest.mark.parametrize("tuned", [False, True])
def test_logits_loss_and_gradients_agree(case, tuned):
    config, params, graph, targets, converted, gold = case
    twin = twins.from_jax(params, config, tuned)
    ours, theirs = jax.jit(models.build(config.model).apply)({"params": params}, graph), twin(converted)
    assert_close(ours.links.ravel()[graph.edges.real], theirs.links.detach())
    for mine, other in zip(
        jax.jit(network.probabilities, static_argnums=2)(params, graph, Architecture.of(config)),
        training.probabilities(theirs, converted),
        strict=True,
    ):
        assert_close(mine[: len(other)], other.detach())

    loss, gradients = jax.jit(jax.value_and_grad(step.loss), static_argnums=3)(
        params, graph, targets, Architecture.of(config), jax.random.key(0)
    )
    twin_loss = training.loss(theirs, converted, gold)
    twin_loss.backward()
    assert_close(loss, twin_loss.detach())
    twin_gradients = checkpoint.flatten(twins.to_jax({name: param.grad for name, param in twin.named_parameters()}))
    # A bias that a softmax cancels has a gradient of rounding noise alone.
    noise = 1e-7 * np.linalg.norm(vector(gradients))
    for name, gradient in checkpoint.flatten(gradients).items():
        assert np.linalg.norm(gradient - twin_gradients[name]) <= 1e-4 * np.linalg.norm(gradient) + noise, name


def test_twenty_steps_stay_together(case):
    config, params, graph, targets, converted, gold = case
    state, trainer = (
        step.start(params, config.training),
        training.Trainer(twins.from_jax(params, config), config.training),
    )
    for _ in range(20):
        state, loss = step.step(state, graph, targets, 1e-3, 0, Architecture.of(config), config.training)
        assert_close(loss, trainer.step(converted, gold, 1e-3), 1e-3)
    start = vector(params)
    assert_close(vector(state.weights) - start, vector(twins.to_jax(trainer.weights())) - start, 0.05)


def test_the_twins_muon_moves_matrices_as_optax_does():
    config, random = Config().training, np.random.default_rng(0)
    shapes = {"wide": (16, 40), "tall": (40, 16), "square": (24, 24)}
    start = {name: {"kernel": random.normal(size=shape).astype("f")} for name, shape in shapes.items()}
    tensors = {name: torch.tensor(own["kernel"]) for name, own in start.items()}
    params, ours, theirs = start, step.optimiser(config, 0.01), Muon(tensors.values(), config.weight_decay)
    state = ours.init(params)
    for _ in range(4):
        gradients = jax.tree.map(lambda own: random.normal(size=own.shape).astype("f"), start)
        updates, state = ours.update(gradients, state, params)
        params = optax.apply_updates(params, updates)
        for name, tensor in tensors.items():
            tensor.grad = torch.tensor(gradients[name]["kernel"])
        theirs.step(0.01)
    for name, own in start.items():
        assert_close(params[name]["kernel"] - own["kernel"], tensors[name].numpy() - own["kernel"], 1e-3)
