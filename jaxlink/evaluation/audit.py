"""What `jaxlink check` finds in labelled data: its counts, and all that would spoil training on it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jaxlink.config import Config
from jaxlink.datasets import catalogue, checking, preprocessing
from jaxlink.document.form import Form
from jaxlink.errors import JaxlinkError
from jaxlink.evaluation.candidate_recall import missed_by_candidates
from jaxlink.io import reading
from jaxlink.models import checkpoint


class Audit(NamedTuple):
    splits: list[str]
    counts: dict[str, list[int]]
    """For each thing that is counted, its number in each split."""
    errors: list[str]
    warnings: list[str]


def audit(names: Sequence[str], data_dir: Path | None, config_file: Path | None, settings: Sequence[str]) -> Audit:
    """Check paths or named sets as fine-tuning the default model would see them."""
    config = checkpoint.load_card("default").config.for_tuning(0).updated(config_file, settings)
    splits, errors = dict[str, list[Form]](), list[str]()
    for name in names:
        pages, faults = _readable(name, data_dir)
        splits |= {split: own for split, own in _splits(name, pages, data_dir, config) if own}
        errors += faults
    forms = [form for pages in splits.values() for form in pages]
    repeats = list(checking.repeats(splits))
    errors += [fault for form in forms for fault in checking.unknown_classes(form)]
    errors += [message for message, leaks in repeats if leaks]
    warnings = [message for message, leaks in repeats if not leaks]
    warnings += [*(odd for form in forms for odd in checking.oddities(form)), *_far_links(forms, config)]
    counts = [checking.counts(pages) for pages in splits.values()]
    table = {what: [own.get(what, 0) for own in counts] for what in checking.counts(forms)}
    return Audit(list(splits), table, errors, warnings)


def _readable(name: str, data_dir: Path | None) -> tuple[list[Form], list[str]]:
    """The training pages that can be read, and why the others cannot."""
    forms, faults = list[Form](), list[str]()
    if name in catalogue.NAMES or not os.path.lexists(name) or catalogue.blank_files(Path(name)):
        forms = catalogue.load(name, "train", data_dir)
    else:
        for file in catalogue.annotation_files(Path(name)):
            try:
                forms += reading.read_file(file)
            except JaxlinkError as error:
                faults += error.args
    return forms, faults if faults or any(map(checking.has_links, forms)) else [f"{name}: {checking.NO_LINKS}"]


def _splits(name: str, forms: list[Form], data_dir: Path | None, config: Config) -> Iterator[tuple[str, list[Form]]]:
    renamed = [form.renamed(config.data.classes) for form in forms]
    training, validation = preprocessing.split(renamed, config.data.validation)
    yield from ((f"{name} (training)", training), (f"{name} (validation)", validation))
    if name in catalogue.NAMES:
        yield f"{name} (test)", catalogue.load(name, "test", data_dir)


def _far_links(forms: Sequence[Form], config: Config) -> Iterator[str]:
    for form, missed in zip(forms, missed_by_candidates(forms, config, "entities"), strict=True):
        entities = {entity.id: entity for entity in form.entities}
        for parent, child in missed:
            ends = f"{checking.named(entities[parent])} to {checking.named(entities[child])}"
            yield f"{form.title}: the link from {ends} is beyond the candidates; raise graph.neighbours to include it"
