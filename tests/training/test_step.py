import re
from collections import Counter

import jax
import numpy as np
import pytest

from jaxlink.config import TrainingConfig
from jaxlink.training import step


def test_muon_orthogonalises_hidden_matrices_and_leaves_the_rest_to_adam():
    random = np.random.default_rng(0)
    uneven = (random.normal(size=(32, 32)) * np.geomspace(1, 0.1, 32)[None]).astype(np.float32)[:, :16]
    gradients = {"mix": {"kernel": uneven}, "scores": {"kernel": uneven[:, :4]}, "characters": {"table": uneven}}
    optimiser = step.optimiser(TrainingConfig(optimiser="muon", weight_decay=0), 1.0)
    updates, _ = jax.jit(optimiser.update)(gradients, optimiser.init(gradients), gradients)
    assert np.linalg.cond(updates["mix"]["kernel"]) < 2 < 6 < np.linalg.cond(uneven)
    for adam in (updates["scores"]["kernel"], updates["characters"]["table"]):
        assert np.ptp(np.abs(adam)) < 1e-2


@pytest.mark.parametrize(("done", "rate"), [(0, 0.02), (0.1, 1 + np.cos(0.1 * np.pi)), (0.5, 1), (1, 0)])
def test_the_rate_rises_and_then_decays(done, rate):
    assert step.learning_rate(TrainingConfig(learning_rate=2, warmup=0.1), done) == pytest.approx(rate, abs=1e-5)


@pytest.mark.parametrize(("precision", "network"), [("float32", "HIGHEST"), ("tensorfloat32", "HIGH")])
def test_no_product_is_left_to_the_gpus_default_precision(monkeypatch, precision, network):
    monkeypatch.setattr(step, "loss", lambda params, graph, *_: (graph @ params["mix"]["kernel"]).sum())
    config, matrix = TrainingConfig(optimiser="muon", precision=precision), np.ones((16, 16), np.float32)
    state = jax.eval_shape(lambda: step.start({"mix": {"kernel": matrix}}, config))
    traced = step.step.trace(state, matrix, None, 0.1, 0, None, config)
    found = Counter(
        re.findall(r"dot_general.*precision = \[(\w+)", traced.lower(lowering_platforms=("cuda",)).as_text())
    )
    found[network] -= 2  # forwards and backwards
    assert list(+found) == ["HIGHEST"] and not -found
