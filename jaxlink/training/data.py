"""The pages of a run: checked, and split into those that it learns from and those that it is validated on."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jaxlink.checkpoint import Source
from jaxlink.config import DataConfig
from jaxlink.datasets import catalogue, scans
from jaxlink.errors import JaxlinkError
from jaxlink.form import LABELS, Form

_MOST_GENERATED = 20
"""Generated pages are easy, so few are held out beside real ones: they would swamp validation and calibration."""


class Data(NamedTuple):
    training: list[Form]
    shares: list[float]
    """How often each training page is seen in an epoch."""
    validation: list[Form]
    sources: tuple[Source, ...]

    def fingerprint(self) -> str:
        content = [(form.entities, form.links) for form in (*self.training, *self.validation)]
        return hashlib.sha256(ascii(content).encode()).hexdigest()


def split(forms: Sequence[Form], share: float) -> tuple[list[Form], list[Form]]:
    """Training and validation pages, by whole documents. Only names decide, so every seed holds out the same."""

    def rank(document: tuple[str, str]) -> bytes:
        return hashlib.sha256(ascii((Path(document[0]).name, document[1])).encode()).digest()

    documents = sorted(dict.fromkeys((form.source, form.name) for form in forms), key=rank)
    held = set(documents[: min(max(round(share * len(documents)), share > 0), len(documents) - 1)])
    training = [form for form in forms if (form.source, form.name) not in held]
    return training, [form for form in forms if (form.source, form.name) in held]


def check(name: str, forms: Sequence[Form]) -> None:
    if not any(link.parent != link.child for form in forms for link in form.links):
        place = name if name not in catalogue.NAMES or not forms else Path(forms[0].source).parent
        raise JaxlinkError(
            f"{place}: the training data has no links. Copies of FUNSD on model hubs often lack them; "
            f"the original is at {catalogue.FUNSD_URL}"
        )
    for form in forms:
        for entity in form.entities:
            if entity.label not in (*LABELS, None):
                raise JaxlinkError(
                    f"{form.title}: entity {entity.id!r} has the label {entity.label!r}, not one of {', '.join(LABELS)}"
                )


def prepare(datasets: Mapping[str, Sequence[Form]], config: DataConfig) -> Data:
    names = [catalogue.short_name(name) for name in datasets]
    for name in config.shares.keys() - {*names, *catalogue.NAMES}:
        raise JaxlinkError(f"data.shares names {name!r}, but the data sets are {', '.join(names)}")
    training, shares, validation, sources = [], [], [], []
    for name, (given, forms) in zip(names, datasets.items(), strict=True):
        check(given, forms)
        learned, held = split(forms, config.validation)
        if given == "synthetic" and len(datasets) > 1:
            learned, held = learned + held[_MOST_GENERATED:], held[:_MOST_GENERATED]
        check(given, learned)
        sources.append(Source(name=name, pages=len(learned), terms=catalogue.terms(given)))
        if config.scans:
            learned += [scans.as_scanned(form) for form in learned if form.image]
        training += learned
        shares += [config.shares.get(name, 1.0)] * len(learned)
        validation += [form for form in held if form.entities]
    return Data(training, shares, validation, tuple(sources))
