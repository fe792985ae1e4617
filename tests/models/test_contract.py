"""One contract for every model, a user's own included."""

from dataclasses import replace

import jax
import numpy as np
import pytest

from jaxlink import Config, Form, Linker
from jaxlink.graph import packing
from jaxlink.inference import network
from jaxlink.models import checkpoint
from jaxlink.models.architecture import BUILT_IN, Architecture, Custom
from jaxlink.training import step
from jaxlink.training.initialisation import config_for_outputs
from tests.making import PAPER, SMALL, SMALL_PAPER, TINY, OwnModule, ends, graph_and_targets

MODELS = {
    "default": (TINY, ["model.layers=2"], BUILT_IN),
    "graphics": (TINY, ["graph.graphics=true", "model.roles=true", "graph.rules=['ruling', 'cell']"], BUILT_IN),
    "paper": (PAPER, SMALL_PAPER, BUILT_IN),
    "own": (TINY, [], Custom(OwnModule())),
}


@pytest.fixture(
    scope="module",
    params=[pytest.param("default", marks=pytest.mark.slow), "paper", pytest.param("own", marks=pytest.mark.slow)],
)
def linker(request):
    """Fitted to SMALL."""
    file, settings, custom = MODELS[request.param]
    config = config_for_outputs(Config().updated(file, settings), custom)
    architecture, (graph, targets) = Architecture.of(config, custom), graph_and_targets([SMALL], config)
    state = step.start(architecture.initial_params(0), config.training)
    for _ in range(300):
        state, _ = step.step(state, graph, targets, 5e-3, 0, architecture, config.training)
    return Linker(checkpoint.Card(config=config, custom_module=custom.module_name), {"linking": state.params}, custom)


def test_it_overfits_a_small_form(linker):
    assert ends(linker.predict(SMALL)) == ends(SMALL)


@pytest.mark.slow
def test_jit_equals_eager(linker):
    (architecture, params, _), (graph, _) = linker.network("linking"), graph_and_targets([SMALL], linker.card.config)
    with jax.numpy_rank_promotion("raise"):
        eager = network.probabilities(params, graph, architecture)
    jitted = jax.jit(network.probabilities, static_argnums=2)(params, graph, architecture)
    for ours, theirs in zip(jitted, eager, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


def test_batch_mates_and_padding_change_nothing(linker, forms, monkeypatch):
    pages, packs, pack = [SMALL, *(replace(f, entities=f.entities[:30], links=()) for f in forms[:3])], [], packing.pack
    alone = [linker.predict(page) for page in pages]
    monkeypatch.setattr(network, "_SMALL_PACKS", ())
    monkeypatch.setattr(packing, "pack", lambda *arguments: packs.append(pack(*arguments)) or packs[-1])
    together = linker.predict(pages)
    assert (len(packs[0].page), packs[0].page.max()) == (256, 3)
    for one, other in zip(alone, together, strict=True):
        assert ends(one) == ends(other)
        assert [k.score for k in one.links] == pytest.approx([k.score for k in other.links], abs=1e-4)


@pytest.mark.slow
def test_gradients_are_finite_with_empty_and_lonely_pages(linker):
    (architecture, params, _), gradient = linker.network("linking"), jax.jit(jax.grad(step.loss), static_argnums=3)
    for pages in ([Form()], [Form(SMALL.entities[:1]), Form(), SMALL]):
        gradients = gradient(params, *graph_and_targets(pages, linker.card.config), architecture, jax.random.key(0))
        assert all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(gradients))


def test_pages_with_no_or_one_entity(linker):
    pages = [Form(), Form(SMALL.entities[:1])]
    assert linker.predict(pages) == pages


def test_shuffling_changes_no_link(linker):
    assert linker.predict(replace(SMALL, entities=SMALL.entities[::-1])).links == linker.predict(SMALL).links


def test_saving_and_loading_change_nothing(linker, tmp_path):
    linker.save(tmp_path / "model")
    assert Linker.load(tmp_path / "model", linker.custom.module).predict(SMALL) == linker.predict(SMALL)
