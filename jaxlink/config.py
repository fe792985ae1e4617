"""Every setting of a run. The defaults are what `train.py` trains; docs/training.md explains each key."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic import model_validator as validator

from jaxlink.errors import JaxlinkError, blaming

Share = Annotated[float, Field(ge=0, lt=1)]
PAPER_RULES = ("distance", "interference", "standardization")
GRAPHICS_RULES = ("ruling", "cell", "caption")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class GraphConfig(Section):
    pack: Annotated[int, Field(ge=8)] = 256
    characters: Annotated[int, Field(ge=4)] = 24
    neighbours: Annotated[int, Field(gt=0, le=512)] = 24
    candidates: Literal["layout", "columns", "reading", "nearest"] = "layout"
    class_filter: Literal["none", "zero", "remove", "directed"] = "none"
    scored: Literal["all", "directed"] = "all"
    geometry: bool = True
    graphics: bool = False
    surroundings: bool = False
    siblings: bool = True
    node_features: tuple[str, ...] = ("characters", "spaces")
    rules: tuple[str, ...] = PAPER_RULES
    interference_decay: NonNegativeFloat = 0.5
    interference_limit: PositiveInt = 10
    angle_spread: PositiveFloat = 0.15


class ModelConfig(Section):
    kind: Literal["default", "paper"] = "default"
    width: Annotated[int, Field(gt=0, multiple_of=8)] = 96
    edge_width: Annotated[int, Field(gt=0, multiple_of=4)] = 32
    character_width: PositiveInt = 24
    filters: PositiveInt = 64
    sinusoids: Annotated[int, Field(gt=0, multiple_of=8)] = 32
    layers: PositiveInt = 3
    dropout: Share = 0.1
    residual: bool = True
    inherit: bool = False
    roles: bool = False
    attention_sum: Literal["neighbours", "page"] = "neighbours"
    scorer_sees_edges: bool = True
    links: Literal["softmax", "balanced"] = "softmax"
    threshold: Share = 0.5


class TrainingConfig(Section):
    epochs: NonNegativeInt = 150
    learning_rate: PositiveFloat = 4e-3
    optimiser: Literal["adamw", "muon"] = "adamw"
    precision: Literal["float32", "tensorfloat32", "bfloat16"] = "float32"
    warmup: Share = 0.03
    weight_decay: NonNegativeFloat = 0.05
    averaging: Share = 0.995
    augment: bool = True
    distort: bool = True
    recombine: bool = False
    crop: bool = False
    hide_graphics: Annotated[float, Field(ge=0, le=1)] = 0.0
    hide_labels: Annotated[float, Field(ge=0, le=1)] = 0.6
    validate_every: PositiveInt = 10
    checkpoint_every: PositiveInt = 10
    patience: NonNegativeInt = 0
    blend: bool = False


class DataConfig(Section):
    validation: Share = 0.1
    synthetic_pages: PositiveInt = 200
    scans: bool = False
    shares: dict[str, PositiveFloat] = {}
    harmonise: tuple[str, ...] = ()
    classes: dict[str, Literal["header", "question", "answer", "other"]] = {}


class LexiconConfig(Section):
    pieces: NonNegativeInt = 0
    width: Annotated[int, Field(gt=0, le=384)] = 48


class Stage(Section):
    """One network, with the graphs that it reads and the way it is trained."""

    graph: GraphConfig = GraphConfig()
    model: ModelConfig = ModelConfig()
    training: TrainingConfig = TrainingConfig()

    @validator(mode="after")
    def _check(self) -> Self:
        if self.graph.neighbours > self.graph.pack:
            raise ValueError("graph.neighbours cannot exceed graph.pack")
        if self.model.kind == "paper" and self.training.hide_labels:
            raise ValueError("the paper's model is always given labels, so training.hide_labels must be 0")
        return self


class Config(Stage):
    """The linking stage at the top level, and the stage that groups words into entities under `grouping`.

    The defaults of a new run are the values here. A section's own defaults are what a stored model or run means where
    it lacks a key, so they must never change.
    """

    graph: GraphConfig = GraphConfig(characters=16, neighbours=20, rules=(*PAPER_RULES, "classes"))
    model: ModelConfig = ModelConfig(inherit=True)
    training: TrainingConfig = TrainingConfig(
        epochs=100, optimiser="muon", learning_rate=7e-3, weight_decay=0.1, recombine=True, hide_labels=0.5
    )
    data: DataConfig = DataConfig()
    lexicon: LexiconConfig = LexiconConfig()
    grouping: Stage = Stage(
        graph=GraphConfig(characters=12, neighbours=10, candidates="reading"),
        model=ModelConfig(width=64),
        training=TrainingConfig(
            epochs=20, optimiser="muon", learning_rate=6e-3, averaging=0.99, distort=False, hide_labels=1.0
        ),
    )

    _chosen: dict[str, Any] = {}
    """The settings that `updated` was given, also those that it did not change."""

    @validator(mode="after")
    def _check_grouping(self) -> Self:
        if (self.grouping.model.links, self.grouping.training.hide_labels) != ("softmax", 1):
            raise ValueError('grouping needs model.links = "softmax" and training.hide_labels = 1')
        return self

    def stages(self) -> dict[str, Stage]:
        """The stages by name, in the order in which they are trained."""
        linking = Stage(graph=self.graph, model=self.model, training=self.training)
        return {"linking": linking, "grouping": self.grouping}

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Config":
        """With other values for some settings, unless they have been chosen."""
        return self.rebased(Config(), Config()._merged(defaults))

    def with_graphics(self) -> "Config":
        """With both networks seeing graphics, as far as that has not been chosen otherwise."""

        def seeing(rules: tuple[str, ...]) -> dict[str, Any]:
            return {"graph": {"graphics": True, "rules": rules}, "training": {"hide_graphics": 0.2}}

        grouping = seeing((*self.grouping.graph.rules, "ruling"))
        return self.with_defaults(seeing((*self.graph.rules, *GRAPHICS_RULES)) | {"grouping": grouping})

    def for_tuning(self, pages: int) -> "Config":
        """The same networks, with a schedule for fine-tuning on so many pages. Fewer are seen more often."""
        if self.model.kind == "paper":
            return self

        def schedule(stage: Stage, views: int, most: int) -> dict[str, Any]:
            epochs = min(max(views // max(pages, 1), most // 10), most) if stage.training.epochs else 0
            kept = {"optimiser": "adamw", "learning_rate": 1e-3, "warmup": 0.1, "weight_decay": 0.0, "averaging": 0.9}
            every = dict.fromkeys(("validate_every", "checkpoint_every"), max(epochs // 2, 1))
            return {
                "graph": {"pack": max(256, stage.graph.neighbours)},
                "training": kept | every | {"epochs": epochs, "blend": True, "recombine": False},
            }

        tuned = self._merged(schedule(self, 1200, 100) | {"grouping": schedule(self.grouping, 500, 50)})
        return tuned.model_copy(update={"data": DataConfig(validation=0.2, classes=self.data.classes)})

    def updated(self, file: str | Path | None = None, settings: Sequence[str] = ()) -> "Config":
        """This config, changed by a TOML file and then by `section.key=value` settings."""
        config = self
        if file is not None:
            with blaming(file):
                config = config._choose(_parse_toml(Path(file).read_text(encoding="utf-8-sig")))
        with blaming("--set"):
            return config._choose(reduce(_merge, map(_parse_setting, settings), dict[str, Any]()))

    def differences(self, other: "Config") -> list[str]:
        """The dotted names of the settings in which this config and another differ."""
        ours, theirs = self.model_dump(), other.model_dump()
        return list(_names(_merge(_changes(theirs, ours), _changes(ours, theirs))))

    def rebased(self, defaults: "Config", base: "Config") -> "Config":
        """`base`, with the settings that were named for this config, or in which it differs from `defaults`."""
        config = base._merged(_merge(self._chosen, _changes(self.model_dump(), defaults.model_dump())))
        config._chosen = self._chosen
        return config

    def _choose(self, changes: Mapping[str, Any]) -> "Config":
        base, model = self, changes.get("model")
        if isinstance(model, dict) and model.get("kind") == "paper" != self.model.kind:
            # The default model's recipe, with Muon and recombined pages, is not meant for the paper's.
            base = self.rebased(Config(), Config(**dict(Stage())))
        config = base._merged(changes)
        config._chosen = _merge(self._chosen, changes)
        return config

    def _merged(self, changes: Mapping[str, Any]) -> "Config":
        return Config.model_validate(_merge(self.model_dump(), changes))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Config) and dict(self) == dict(other)


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if nested else value
    return merged


def _changes(values: Mapping[str, Any], base: Mapping[str, Any]) -> dict[str, Any]:
    """The least that `_merge` needs to make `values` of `base`."""
    changed = {key: value for key, value in values.items() if value != base.get(key)}
    return {key: _changes(value, base[key]) if isinstance(value, dict) else value for key, value in changed.items()}


def _names(settings: Mapping[str, Any]) -> Iterator[str]:
    for key, value in settings.items():
        yield from (f"{key}.{name}" for name in _names(value)) if isinstance(value, dict) else (key,)


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise JaxlinkError(f"broken TOML: {error}") from error


def _parse_setting(setting: str) -> dict[str, Any]:
    key, equals, value = (part.strip() for part in setting.partition("="))
    if not (key and equals and value):
        raise JaxlinkError(f"expected section.key=value, found {setting!r}")
    # Shells eat quotes, so a plain value is passed on as text and converted by its field.
    return _parse_toml(f"{key} = {value}" if value[0] in "[{\"'" else f"{key} = '{value}'")
