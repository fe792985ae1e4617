"""The training loop of one stage, with validation, early stopping and Orbax checkpoints."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import numpy as np
import orbax.checkpoint as ocp

from jaxlink.errors import JaxlinkError
from jaxlink.graph.edges import connect
from jaxlink.network import Params
from jaxlink.training import step
from jaxlink.training.batches import Batches
from jaxlink.training.progress import Record

Validator = Callable[[Params], dict[str, float]]

logging.getLogger("absl").setLevel(logging.ERROR)


def run_epoch(state: step.State, batches: Batches, epoch: int) -> tuple[step.State, Record]:
    """Steps are sent off without waiting, so the device is never idle within an epoch."""
    stage, packs, losses, rate = batches.stage, batches.epoch(epoch), [], 0.0
    for index, (pack, targets) in enumerate(packs):
        rate = step.learning_rate(stage.training, (epoch - 1 + index / len(packs)) / stage.training.epochs)
        graph = connect(pack, stage.graph)
        state, loss = step.step(state, graph, targets, rate, batches.seed, stage.model, stage.training)
        losses.append(loss)
    return state, {"loss": float(np.mean(jax.device_get(losses) or 0)), "learning_rate": rate}


def checks_since_best(history: list[Record]) -> int:
    scores = [np.mean(list(record["validation"].values())) for record in history if record.get("validation")]
    return len(scores) - 1 - int(np.argmax(scores)) if scores else 0


def fit(
    name: str,
    params: Params,
    batches: Batches,
    validate: Validator,
    folder: Path,
    report: Callable[[list[Record]], None],
) -> tuple[Params, list[Record]]:
    """Train from the latest checkpoint in `folder`, if any. Gives the last weights or, with patience, the best."""
    config = batches.stage.training
    state = step.start(params, config)
    best: Any = jax.device_get(params) if config.patience else {}
    history: list[Record] = []
    options = ocp.CheckpointManagerOptions(
        max_to_keep=1, enable_async_checkpointing=False, cleanup_tmp_directories=True
    )
    with ocp.CheckpointManager(folder.resolve(), options=options) as manager:
        if manager.latest_step() is not None:
            wanted = ocp.args.StandardRestore({"state": state, "best": best})
            saved = manager.restore(
                manager.latest_step(), args=ocp.args.Composite(arrays=wanted, log=ocp.args.JsonRestore())
            )
            # Through the host, so that the step is compiled for the same argument types as in an unbroken run.
            state, best = jax.device_put(jax.device_get(saved.arrays["state"])), saved.arrays["best"]
            history = saved.log["history"]

        def finished() -> bool:
            return len(history) >= config.epochs or 0 < config.patience <= checks_since_best(history)

        while not finished():
            epoch, started = len(history) + 1, time.perf_counter()
            state, record = run_epoch(state, batches, epoch)
            if not np.isfinite(record["loss"]):
                raise JaxlinkError(f"the {name} loss is not finite in epoch {epoch}; lower the learning rate")
            history.append({"stage": name, "epoch": epoch, "epochs": config.epochs} | record)
            if epoch % config.validate_every == 0 or epoch == config.epochs:
                history[-1]["validation"] = validate(state.weights)
                if config.patience and not checks_since_best(history):
                    best = jax.tree.map(np.array, state.weights)
            history[-1]["seconds"] = round(time.perf_counter() - started, 3)
            if epoch % config.checkpoint_every == 0 or finished():
                arrays = ocp.args.StandardSave({"state": state, "best": best})
                manager.save(epoch, args=ocp.args.Composite(arrays=arrays, log=ocp.args.JsonSave({"history": history})))
            report(history)
    return jax.device_get(best or state.weights), history
