"""A whole run: its stages one after the other, and the model that it leaves."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import flax.linen as nn
import jax

from jaxlink.config import Config
from jaxlink.datasets import catalogue
from jaxlink.document.form import Form
from jaxlink.graph.rules import Rule
from jaxlink.inference.linker import Linker
from jaxlink.models import checkpoint
from jaxlink.models.architecture import BUILT_IN, Custom, Params
from jaxlink.system.logs import root_logger_kept
from jaxlink.system.storage import write_whole
from jaxlink.training import data, devices, examples, loop, progress, validation
from jaxlink.training.batches import Batches
from jaxlink.training.folder import COMPARISON, Recipe, claimed, stored_recipe
from jaxlink.training.initialisation import config_for_outputs, config_for_pages, initial_model
from jaxlink.training.progress import Listener, Record

Datasets = Mapping[str, Sequence[Form]]

_EXAMPLES = {"linking": examples.linking_example, "grouping": examples.grouping_example}


class Run(NamedTuple):
    """Where a run is kept, and what it starts from."""

    folder: Path
    init: Linker | None
    custom: Custom
    resume: bool
    overwrite: bool

    def stored(self) -> Recipe | None:
        """The recipe of the run that is to be resumed, if there is one."""

        def read() -> object:
            recipe = stored_recipe(self.folder) if self.resume and not self.overwrite else None
            return recipe and recipe.model_dump(mode="json")

        shared = devices.by_leader(read)
        return Recipe.model_validate(shared) if shared else None

    def defaults(self, datasets: Datasets) -> Config:
        return self.init.card.config.for_tuning(sum(map(len, datasets.values()))) if self.init else Config()


def train(
    forms: Sequence[Form] | Datasets,
    out: str | os.PathLike[str],
    config: Config | None = None,
    *,
    seed: int | None = None,
    init: Linker | None = None,
    module: nn.Module | None = None,
    rules: Mapping[str, Rule] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    listener: Listener | None = None,
    device_count: int | None = None,
) -> Linker:
    """Train on linked forms, or on several sets of them by name, and leave the run and its model in `out`.

    A resumed run keeps its own seed, and its own value of every setting that `config` does not name.
    """
    earlier = init.custom if init else BUILT_IN
    custom = Custom.of(earlier.module if module is None else module, {**earlier.rules, **(rules or {})})
    run, datasets = (
        Run(Path(out), init, custom, resume, overwrite),
        forms if isinstance(forms, Mapping) else {"forms": forms},
    )
    config = config or run.defaults(datasets)
    if stored := run.stored():
        config = config.rebased(run.defaults(datasets), stored.config)
    with devices.using(device_count):
        return execute(run, datasets, config, seed, listener)


@root_logger_kept()  # Orbax's threads can log after a checkpoint has been written.
def execute(run: Run, datasets: Datasets, config: Config, seed: int | None, listener: Listener | None) -> Linker:
    """`train`, with settings that are already those of any run that is resumed."""
    stored = run.stored()  # Every host must ask, whatever it was given.
    if seed is None:
        seed = stored.seed if stored else 0
    pages, config = data.prepare(datasets, config.data), config_for_outputs(config, run.custom, run.init)
    if not (stored or run.init or run.custom.module):
        config = config_for_pages(config, [form for part in pages.training for form in part.forms])
    linker = initial_model(config, run.custom, seed, pages.sources, run.init)
    recipe = Recipe(
        config=config,
        seed=seed,
        data=pages.fingerprint(),
        generator=catalogue.GENERATOR_EDITION if "synthetic" in datasets else 0,
        init=checkpoint.digest(run.init.weights) if run.init else None,
        module=linker.card.custom_module,
        rules=linker.card.custom_rules,
    )
    devices.check_same(recipe.model_dump_json())
    with ExitStack() as held:
        devices.by_leader(lambda: held.enter_context(claimed(run.folder, recipe, run.resume, run.overwrite)))
        if (run.folder / "model").exists() and jax.process_count() == 1:
            return Linker(*checkpoint.load(run.folder), run.custom)
        return _finish(run, _fit_stages(linker, pages, run.folder, listener), pages.validation)


def _finish(run: Run, linker: Linker, held_out: Sequence[Form]) -> Linker:
    """Blend, calibrate and save. Hosts may round differently, so the first does this and all get its model."""

    def finish() -> object:
        nonlocal linker
        if run.init:
            linker = validation.blended(run.init.weights, linker, held_out)
        linker = validation.calibrated(linker, held_out)
        if not (run.folder / "model").exists():
            _save(run, linker, held_out)
        return linker.card.model_dump(mode="json")

    card = checkpoint.Card.model_validate(devices.by_leader(finish))
    return linker if jax.process_count() == 1 else Linker(card, devices.from_leader(linker.weights), run.custom)


def _save(run: Run, linker: Linker, held_out: Sequence[Form]) -> None:
    if run.init:
        write_whole(run.folder / COMPARISON, json.dumps(validation.compared(run.init, linker, held_out)).encode())
    linker.save(run.folder / "model")


def _batches(name: str, linker: Linker, pages: data.Data) -> Batches:
    config, pool, shares = linker.card.config, list[examples.Example](), list[float]()
    stage = config.stages()[name]
    for part in pages.training:
        own = [_EXAMPLES[name](form, stage.graph.characters, linker.lexicon) for form in part.forms]
        pool += map(examples.harmonised, own) if name == "linking" and part.name in config.data.harmonise else own
        shares += [config.data.shares.get(part.name, 1.0)] * len(own)
    return Batches(pool, shares, stage, linker.card.seed)


def _fit_stages(linker: Linker, pages: data.Data, folder: Path, listener: Listener | None) -> Linker:
    earlier: list[Record] = []

    def report(history: list[Record]) -> None:
        devices.by_leader(lambda: progress.write_log(folder, earlier + history))
        if listener:
            listener(history[-1])

    def validate(name: str, params: Params) -> dict[str, float]:
        return validation.scores(validation.with_weights(linker, {name: params}), pages.validation, name)

    for name in (name for name, stage in linker.card.config.stages().items() if stage.training.epochs):
        (architecture, params, _), batches = linker.network(name), _batches(name, linker, pages)
        checkpoints = folder / "checkpoints" / name
        params, history = loop.fit(name, architecture, params, batches, partial(validate, name), checkpoints, report)
        linker = validation.with_weights(linker, {name: params})
        earlier += history
    if earlier:
        devices.by_leader(lambda: progress.write_log(folder, earlier))
        devices.by_leader(lambda: progress.write_curve(folder, earlier))
    return linker
