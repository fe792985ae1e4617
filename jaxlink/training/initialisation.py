"""The model that a run starts from."""

from collections.abc import Sequence

from jaxlink.config import Config
from jaxlink.document.form import Form
from jaxlink.errors import JaxlinkError
from jaxlink.graph.lexicon import EMPTY, Lexicon
from jaxlink.inference.linker import Linker, architecture_of
from jaxlink.models.architecture import Custom
from jaxlink.models.checkpoint import Card, Source, Weights
from jaxlink.training import distillation


def config_for_outputs(config: Config, custom: Custom, init: Linker | None = None) -> Config:
    """The outputs that a user's module or a trained network has decide how it is trained, whatever the config says."""
    if custom.module is None:
        return _with_parts_of(init.card.config, config) if init else config
    meanings = config.lexicon.width if config.lexicon.pieces else 0
    logits, _ = architecture_of("linking", config, custom).shapes(meanings)
    links = "balanced" if logits.parent is None else "softmax"
    settings = [f"model.links={links}", f"model.inherit={logits.shared is not None}"]
    settings += [f"model.roles={logits.roles is not None}"]
    if logits.labels is None:
        settings += ["training.hide_labels=0", "grouping.training.epochs=0"]
    return config.updated(None, settings)


def _with_parts_of(trained: Config, config: Config) -> Config:
    """A trained network has weights for its own inputs, rules and heads, which need not be today's defaults."""
    parts = {"graph": {"graphics", "surroundings", "rules"}, "model": {"inherit", "roles"}}
    return config.with_defaults(
        trained.model_dump(include=parts) | {"grouping": trained.grouping.model_dump(include=parts)}
    )


def config_for_pages(config: Config, forms: Sequence[Form]) -> Config:
    """A new default model sees graphics and finds tables if its pages have them."""
    if config.model.kind == "paper":
        return config
    if any(form.graphics for form in forms) and config.with_graphics().graph.graphics:
        config = config.with_graphics()
    return config.with_defaults({"model": {"roles": any(form.tables for form in forms)}})


def initial_model(
    config: Config, custom: Custom, seed: int, sources: tuple[Source, ...], init: Linker | None
) -> Linker:
    """`init`'s weights, and random ones for any stage that it lacks."""
    earlier = init.card.trained_on if init else (distillation.SOURCE,) if config.lexicon.pieces else ()
    card = Card(
        config=config,
        threshold=config.model.threshold,
        trained_on=(*earlier, *sources),
        seed=seed,
        custom_module=custom.module_name,
        custom_rules=tuple(sorted(custom.rules)),
    )
    return Linker(card, _weights(config, custom, seed, init), custom)


def _lexicon(config: Config, init: Linker | None) -> Lexicon:
    if init is None:
        return distillation.distil(config.lexicon) if config.lexicon.pieces else EMPTY
    if init.card.config.lexicon != config.lexicon:
        raise JaxlinkError("the config describes another lexicon than that of the model to start from")
    return init.lexicon


def _weights(config: Config, custom: Custom, seed: int, init: Linker | None) -> Weights:
    lexicon = _lexicon(config, init)
    weights: Weights = {"lexicon": lexicon.stored()} if lexicon.width else {}
    for name, stage in config.stages().items():
        architecture = architecture_of(name, config, custom)
        if init and name in init.weights:
            weights[name] = init.weights[name]
            if not architecture.fits(weights[name], lexicon.width):
                raise JaxlinkError(_misfit(name, config, init))
        elif stage.training.epochs:
            weights[name] = architecture.initial_params(seed, lexicon)
    if "linking" not in weights:
        raise JaxlinkError("training.epochs is 0, and there is no model to start from")
    return weights


def _misfit(stage: str, config: Config, init: Linker) -> str:
    sections = ("model.", "graph.") if stage == "linking" else ("grouping.model.", "grouping.graph.")
    settings = [name for name in config.differences(init.card.config) if name.startswith(sections)]
    cause = ", ".join(settings) or "their module or rules"
    return f"this is another {stage} network than that of the model to start from; they differ in {cause}"
