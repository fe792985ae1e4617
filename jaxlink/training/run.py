"""A whole run: its folder, its stages one after the other, and the model that it leaves."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import filelock
import jax

from jaxlink import checkpoint, network, runtime
from jaxlink.checkpoint import Card, Weights
from jaxlink.config import Config, Stage
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.form import Form
from jaxlink.linker import Linker
from jaxlink.storage import parse_json, write_whole
from jaxlink.training import data, examples, loop, progress, validation
from jaxlink.training.batches import Batches
from jaxlink.training.progress import Listener, Record

_EXAMPLES = {"linking": examples.linking_example, "grouping": examples.grouping_example}
_RECIPE = "run.json"


def train(
    forms: Sequence[Form] | Mapping[str, Sequence[Form]],
    out: str | os.PathLike[str],
    config: Config | None = None,
    *,
    seed: int = 0,
    init: Linker | None = None,
    resume: bool = False,
    overwrite: bool = False,
    listener: Listener | None = None,
) -> Linker:
    """Train on linked forms, or on several sets of them by name, and leave the run and its model in `out`."""
    runtime.prepare()
    folder, config = Path(out), config or (init.card.config if init else Config())
    pages = data.prepare(forms if isinstance(forms, Mapping) else {"forms": forms}, config.data)
    sources = (*(init.card.trained_on if init else ()), *pages.sources)
    card = Card(config=config, threshold=config.model.threshold, trained_on=sources, seed=seed)
    weights = _starting_weights(config, seed, init)
    recipe = {"config": config.model_dump(mode="json"), "seed": seed, "data": pages.fingerprint()}
    with _claimed(folder, recipe | {"init": init and checkpoint.digest(init.weights)}, resume, overwrite):
        if not (folder / "model").exists():
            weights = _fit_stages(card, weights, pages, folder, listener)
            checkpoint.save(folder / "model", validation.calibrated(card, weights, pages.validation), weights)
    return Linker.load(folder)


def _starting_weights(config: Config, seed: int, init: Linker | None) -> Weights:
    weights = {}
    for name, stage in config.stages().items():
        if init and name in init.weights:
            weights[name] = init.weights[name]
            _check_fit(name, stage, weights[name])
        elif stage.training.epochs:
            weights[name] = network.initial_params(stage, seed)
    if "linking" not in weights:
        raise JaxlinkError("training.epochs is 0, and there is no model to start from")
    return weights


def _check_fit(name: str, stage: Stage, params: network.Params) -> None:
    wanted = jax.eval_shape(partial(network.initial_params, stage, 0))
    if jax.tree.map(lambda array: array.shape, wanted) != jax.tree.map(lambda array: array.shape, params):
        raise JaxlinkError(f"the config describes another {name} network than that of the model to start from")


def _fit_stages(card: Card, weights: Weights, pages: data.Data, folder: Path, listener: Listener | None) -> Weights:
    weights, earlier = dict(weights), list[Record]()

    def report(history: list[Record]) -> None:
        progress.write_log(folder, earlier + history)
        if listener:
            listener(history[-1])

    def validate(name: str, params: network.Params) -> dict[str, float]:
        return validation.scores(card, weights | {name: params}, pages.validation, name)

    for name, stage in card.config.stages().items():
        if stage.training.epochs:
            pool = [_EXAMPLES[name](form, stage.graph.characters) for form in pages.training]
            batches, checkpoints = Batches(pool, pages.shares, stage, card.seed), folder / "checkpoints" / name
            weights[name], history = loop.fit(
                name, weights[name], batches, partial(validate, name), checkpoints, report
            )
            earlier += history
            progress.write_log(folder, earlier)
            progress.write_curve(folder, earlier)
    return weights


@contextmanager
def _claimed(folder: Path, recipe: dict[str, Any], resume: bool, overwrite: bool) -> Iterator[None]:
    """Hold the folder for this run. Nothing in it is lost unasked, and only the same run continues in it."""
    lock = filelock.FileLock(folder / ".lock", timeout=0)
    with blaming(folder):
        if folder.exists() and not (folder / _RECIPE).exists() and any(folder.glob("[!.]*")):
            raise JaxlinkError("holds other files than a run's; choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise JaxlinkError("another process is training in this folder") from error
    try:
        with blaming(folder):
            if overwrite:
                _clear(folder)
            elif (folder / _RECIPE).exists():
                _check_resumable(folder, recipe, resume)
        write_whole(folder / _RECIPE, json.dumps(recipe, indent=2).encode())
        yield
    finally:
        lock.release()


def _clear(folder: Path) -> None:
    for name in ("model", "checkpoints"):
        # Renamed first, so that a kill never leaves half of either under its own name.
        shutil.rmtree(folder / ".discarded", ignore_errors=True)
        if (folder / name).exists():
            shutil.rmtree((folder / name).rename(folder / ".discarded"))


def _check_resumable(folder: Path, recipe: dict[str, Any], resume: bool) -> None:
    finished = (folder / "model").exists()
    if not resume:
        state = "a finished run; choose another --out" if finished else "an unfinished run; continue it with --resume"
        raise JaxlinkError(f"holds {state}, or replace it with --overwrite")
    before = parse_json((folder / _RECIPE).read_bytes())
    changed = [key for key, value in recipe.items() if before.get(key) != value]
    if changed:
        raise JaxlinkError(f"cannot be resumed with another {' and '.join(changed)}; see its {_RECIPE}")
