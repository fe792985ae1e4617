"""The training loop of one stage, with validation and early stopping."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import jax
import numpy as np

from jaxlink.errors import JaxlinkError
from jaxlink.models.architecture import Architecture, Params
from jaxlink.training import devices, step
from jaxlink.training.batches import Batches, Packs
from jaxlink.training.checkpoints import Checkpoints
from jaxlink.training.progress import Record

Validator = Callable[[Params], dict[str, float]]


def run_epoch(
    state: step.State, architecture: Architecture, batches: Batches, packs: Packs, epoch: int
) -> tuple[step.State, Record]:
    """Steps are sent off without waiting, so the device is never idle within an epoch."""
    config, mesh, losses = batches.stage.training, devices.mesh(), []
    rates = [float(step.learning_rate(config, (epoch - 1 + n / len(packs)) / config.epochs)) for n in range(len(packs))]
    for rate, batch in zip(rates, packs, strict=True):
        pack, targets = devices.replicate(batch, mesh)
        graph = devices.connect(pack, architecture, mesh)
        state, loss = step.step(state, graph, targets, rate, batches.seed, architecture, config, mesh)
        losses.append(loss)
    return state, {"loss": float(np.mean(jax.device_get(losses) or 0)), "learning_rate": rates[-1] if rates else 0.0}


def checks_since_best(history: list[Record]) -> int:
    scores = [np.mean(list(record["validation"].values())) for record in history if record.get("validation")]
    return len(scores) - 1 - int(np.argmax(scores)) if scores else 0


def fit(
    name: str,
    architecture: Architecture,
    params: Params,
    batches: Batches,
    validate: Validator,
    folder: Path,
    report: Callable[[list[Record]], None],
) -> tuple[Params, list[Record]]:
    """Train from the latest checkpoint in `folder`, if any. Gives the last weights or, with patience, the best."""
    config, checkpoints = batches.stage.training, Checkpoints(folder)
    best: Any = jax.device_get(params) if config.patience else {}
    saved, history = checkpoints.latest({"state": step.start(params, config), "best": best})
    state, best = devices.replicate(saved["state"], devices.mesh()), saved["best"]

    def finished() -> bool:
        return len(history) >= config.epochs or 0 < config.patience <= checks_since_best(history)

    # The next epoch is packed on the host while the device works through this one.
    with ThreadPoolExecutor(1) as packer:
        coming = packer.submit(batches.epoch, len(history) + 1)
        while not finished():
            epoch, started = len(history) + 1, time.perf_counter()
            packs, coming = coming.result(), packer.submit(batches.epoch, epoch + 1)
            state, record = run_epoch(state, architecture, batches, packs, epoch)
            if not np.isfinite(record["loss"]):
                raise JaxlinkError(f"the {name} loss is not finite in epoch {epoch}; lower the learning rate")
            history.append({"stage": name, "epoch": epoch, "epochs": config.epochs} | record)
            if epoch % config.validate_every == 0 or epoch == config.epochs:
                weights = jax.tree.map(np.array, state.weights)
                history[-1]["validation"] = devices.by_leader(partial(validate, weights))
                if config.patience and not checks_since_best(history):
                    best = weights
            history[-1]["seconds"] = round(time.perf_counter() - started, 3)
            if epoch % config.checkpoint_every == 0 or finished():
                checkpoints.save({"state": state, "best": best}, history)
            report(history)
    return jax.device_get(best or state.weights), history
