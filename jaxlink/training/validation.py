"""What held-out pages decide: the scores of a run, the threshold of a balanced loss, and calibration."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jax

from jaxlink.config import Config
from jaxlink.document.form import Entity, Form, Given
from jaxlink.evaluation import metrics, scoring
from jaxlink.inference.calibration import Calibration
from jaxlink.inference.linker import Linker
from jaxlink.models.checkpoint import Weights

_LOWEST_THRESHOLD = 0.2
_BLENDS = (0.3, 0.6, 1.0)
_CLEARLY_FEWER = 0.75
"""A blend must cut the errors to this share, since a page or two cannot tell a smaller gain from chance."""


def with_weights(linker: Linker, changed: Weights) -> Linker:
    return Linker(linker.card, linker.weights | changed, linker.custom)


def _with_card(linker: Linker, **changed: Any) -> Linker:
    return Linker(linker.card.model_copy(update=changed), linker.weights, linker.custom)


def levels(config: Config, stage: str) -> list[Given]:
    """The levels that a stage is trained for."""
    if stage == "grouping":
        return ["words"]
    hidden = config.training.hide_labels
    trained: dict[Given, bool] = {"labels": hidden < 1, "entities": hidden > 0}
    return [level for level, wanted in trained.items() if wanted]


def _all_levels(linker: Linker) -> list[Given]:
    config = linker.card.config
    return [given for stage in config.stages() if stage in linker.weights for given in levels(config, stage)]


def _outcomes(linker: Linker, forms: Sequence[Form], given: Given) -> list[metrics.Outcome]:
    return scoring.outcomes(forms, linker.predict(forms, None if given == "labels" else given), given)


def _errors(linker: Linker, forms: Sequence[Form], given: Given) -> int:
    return sum(page.errors for page in _outcomes(linker, forms, given))


def _surely_read(forms: Sequence[Form]) -> list[Form]:
    """Gold texts are taken as they were read, so a fit must not see OCR's doubt, which is multiplied in later."""

    def sure(entity: Entity) -> Entity:
        return replace(entity, words=tuple(replace(word, confidence=None) for word in entity.words))

    return [replace(form, entities=tuple(map(sure, form.entities))) for form in forms]


def with_threshold(linker: Linker, forms: Sequence[Form]) -> Linker:
    """A balanced loss inflates probabilities, so its threshold is the one with the best validation F1."""
    config = linker.card.config
    if config.model.links != "balanced":
        return linker
    outcomes = _outcomes(
        _with_card(linker, threshold=_LOWEST_THRESHOLD), _surely_read(forms), levels(config, "linking")[0]
    )
    scores, precisions, recalls = metrics.precision_recall(*metrics.pooled(outcomes))
    if not len(scores):
        return linker
    best = int((precisions * recalls / (precisions + recalls + 1e-12)).argmax())
    below = scores[best + 1] if best + 1 < len(scores) else _LOWEST_THRESHOLD
    return _with_card(linker, threshold=float(scores[best] + below) / 2)


def scores(linker: Linker, forms: Sequence[Form], stage: str) -> dict[str, float]:
    """F1 at each level of a stage."""
    if not forms:
        return {}
    linker = with_threshold(linker, forms)
    return {given: metrics.f1(_outcomes(linker, forms, given)) for given in levels(linker.card.config, stage)}


def blended(start: Weights, tuned: Linker, forms: Sequence[Form]) -> Linker:
    """Interpolate between the starting and the tuned weights, and go no further than clearly lowers the errors.

    A few pages of one family are best learned whole, but a few of many kinds make a model forget more than it learns.
    """
    stages = [name for name, stage in tuned.card.config.stages().items() if stage.training.blend and name in start]
    if not (stages and forms):
        return tuned
    ends = [jax.device_get({name: weights[name] for name in stages}) for weights in (start, tuned.weights)]

    def at(share: float) -> Linker:
        return with_weights(tuned, jax.tree.map(lambda a, b: a + share * (b - a), *ends))

    found = {share: sum(_errors(at(share), forms, given) for given in _all_levels(tuned)) for share in _BLENDS}
    return at(next(share for share in _BLENDS if _CLEARLY_FEWER * found[share] <= min(found.values())))


def calibrated(linker: Linker, forms: Sequence[Form]) -> Linker:
    forms = _surely_read(forms)
    linker = with_threshold(_with_card(linker, calibration={}, scores_labels=True), forms)
    lines = {
        given: Calibration.fit(*metrics.pooled(_outcomes(linker, forms, given))[:2]) for given in _all_levels(linker)
    }
    return _with_card(linker, calibration=lines)


def compared(start: Linker, tuned: Linker, forms: Sequence[Form]) -> dict[str, Any]:
    """F1 and errors of both models on the held-out pages, at each level that both serve."""

    def result(linker: Linker, given: Given) -> dict[str, float]:
        outcomes = _outcomes(linker, forms, given)
        return {"f1": metrics.f1(outcomes), "errors": sum(outcome.errors for outcome in outcomes)}

    shared = [level for level in _all_levels(tuned) if level in _all_levels(start)]
    results = {given: {"start": result(start, given), "tuned": result(tuned, given)} for given in shared if forms}
    return {"pages": len(forms), "levels": results}
