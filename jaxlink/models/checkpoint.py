"""The model folder: `model.json` and `weights.safetensors`. Loading one runs no code."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import safetensors.numpy
from pydantic import Field

from jaxlink.config import Config, Section
from jaxlink.document.form import LABELS, Given
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.system.storage import parse_json, write_whole

FORMAT = 1
BUNDLED = Path(__file__).parent.parent / "bundled"
DEFAULT = "open"
"""The bundled model that the name `default` stands for."""
_CARD, _WEIGHTS = "model.json", "weights.safetensors"

Weights = dict[str, Any]
"""Nested dictionaries of arrays, by stage and then by module."""


class Source(Section):
    """A data set that a model has learned from."""

    name: str
    pages: int
    terms: str


class Card(Section):
    """All of a model but its weights."""

    config: Config
    labels: tuple[Literal["header"], Literal["question"], Literal["answer"], Literal["other"]] = LABELS
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.5
    calibration: dict[Given, tuple[float, float]] = {}
    """For each level, the slope and the intercept of Platt scaling."""
    scores_labels: bool = False
    """Whether the scores that were calibrated include the chances of the labels at a link's ends."""
    trained_on: tuple[Source, ...] = ()
    seed: int = 0
    custom_module: str | None = None
    """The class name of the user's own module. It is only shown in messages: loading never imports what it names."""
    custom_rules: tuple[str, ...] = ()

    @property
    def predicts_labels(self) -> bool:
        if self.custom_module:
            return self.config.training.hide_labels > 0
        return self.config.model.kind != "paper"


def locate(model: str | Path) -> Path:
    """The model folder that a path or a bundled model's name stands for."""
    bundled = sorted(folder.name for folder in BUNDLED.glob("*/"))
    name = DEFAULT if model == "default" else model
    for folder in (Path(model), Path(model) / "model", *([BUNDLED / name] if name in bundled else [])):
        if os.path.isfile(folder / _CARD):  # noqa: PTH113 (pathlib raises for a name that is too long)
            return folder
    if os.path.isfile(Path(model) / "run.json"):  # noqa: PTH113
        raise JaxlinkError(f"{model}: this run has not finished; continue it with --resume")
    raise JaxlinkError(f"{model}: not a run folder, a model folder or a bundled model ({', '.join(bundled)})")


def flatten(weights: Weights, prefix: str = "") -> dict[str, np.ndarray]:
    flat: dict[str, np.ndarray] = {}
    for name, value in weights.items():
        flat |= (
            flatten(value, f"{prefix}{name}/")
            if isinstance(value, dict)
            else {prefix + name: np.asarray(value, order="C")}
        )
    return flat


def nest(flat: dict[str, np.ndarray]) -> Weights:
    weights: Weights = {}
    for path, value in flat.items():
        *modules, name = path.split("/")
        place = weights
        for module in modules:
            place = place.setdefault(module, {})
        place[name] = value
    return weights


def count_parameters(weights: Weights) -> int:
    return sum(array.size for name, array in flatten(weights).items() if name != "lexicon/pieces")


def digest(weights: Weights) -> str:
    """The SHA-256 of the weights' file."""
    return hashlib.sha256(safetensors.numpy.save(flatten(weights))).hexdigest()


def save(folder: Path, card: Card, weights: Weights) -> None:
    """Write a new model folder, whole or not at all."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise JaxlinkError(f"{folder}: already exists; save the model to a new folder")
    description = {"format": FORMAT, "sha256": digest(weights), **card.model_dump(mode="json")}
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    write_whole(partial / _WEIGHTS, safetensors.numpy.save(flatten(weights)))
    write_whole(partial / _CARD, json.dumps(description, indent=2).encode() + b"\n")
    with blaming(folder):
        if folder.exists():
            folder.rmdir()
        partial.rename(folder)


def _read_card(folder: Path) -> tuple[Card, object]:
    """The card, and the digest that it gives for the weights."""
    with blaming(folder / _CARD):
        description = parse_json((folder / _CARD).read_bytes())
        if not isinstance(description, dict) or "format" not in description:
            raise JaxlinkError("is damaged, or does not describe a model")
        if (found := description.pop("format")) != FORMAT:
            raise JaxlinkError(f"has model format {found!r:.20}, and this version of jaxlink reads format {FORMAT}")
        expected = description.pop("sha256", None)
        return Card.model_validate(description), expected


def load_card(model: str | Path) -> Card:
    return _read_card(locate(model))[0]


def load(model: str | Path) -> tuple[Card, Weights]:
    folder = locate(model)
    card, expected = _read_card(folder)
    with blaming(folder / _WEIGHTS):
        content = (folder / _WEIGHTS).read_bytes()
        if hashlib.sha256(content).hexdigest() != expected:
            raise JaxlinkError(f"is damaged, or not the file that {_CARD} describes")
    return card, nest(safetensors.numpy.load(content))


def summary(model: str | Path, card: Card, weights: Weights) -> dict[str, Any]:
    return {
        "folder": str(locate(model)),
        "format": FORMAT,
        "kind": card.custom_module or card.config.model.kind,
        "parameters": count_parameters(weights),
        "given": ", ".join(card.calibration),
    }
