"""Scores for a model, or for another system's output, on pages with gold links."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from jaxlink.document import geometry
from jaxlink.document.form import LEVELS, Entity, Form, Given, Link
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.evaluation import metrics
from jaxlink.io.scans import scan

if TYPE_CHECKING:
    from jaxlink.inference.linker import Linker

_KINDS = (("question", "answer"), ("header", "question"), ("question", "question"))


class PageResult(NamedTuple):
    gold: Form
    predicted: Form
    outcome: metrics.Outcome
    """On the headline measure."""


@dataclass(frozen=True)
class Report:
    """Figures are in percent. `scores` holds the link sets, or `pairs` where entities were not given."""

    given: Given
    pages: int
    scores: dict[str, metrics.Score]
    link_types: dict[str, metrics.Score] = field(default_factory=dict)
    label_accuracy: float | None = None
    candidate_recall: float | None = None
    results: Sequence[PageResult] = field(default=(), repr=False, compare=False)

    @property
    def f1(self) -> float:
        """The headline figure: `all` links, or pairs."""
        return next(iter(self.scores.values())).f1

    def rows(self) -> list[tuple[str, ...]]:
        """For a table: the links, F1, its interval, precision, recall, and the number of gold links."""
        return [
            (
                kind,
                f"{s.f1:.2f}",
                "{:.1f} to {:.1f}".format(*s.interval),
                f"{s.precision:.2f}",
                f"{s.recall:.2f}",
                str(s.gold),
            )
            for kind, s in (self.scores | self.link_types).items()
        ]

    def extras(self) -> str:
        """The figures that the table has no column for."""
        headline = next(iter(self.scores.values()))
        figures = {
            "candidate recall": self.candidate_recall,
            "label accuracy": self.label_accuracy,
            "calibration error": headline.calibration_error,
            "recall at 98% precision": headline.recall_at_98_precision,
        }
        return ", ".join(f"{what} {value:.2f}" for what, value in figures.items() if value is not None)

    def to_json(self) -> dict[str, Any]:
        tables = {name: {k: v._asdict() for k, v in vars(self)[name].items()} for name in ("scores", "link_types")}
        return {name: value for name, value in vars(self).items() if name != "results"} | tables


def richest_level(forms: Sequence[Form]) -> Given:
    """The richest level that all the pages have."""
    if not any(form.links for form in forms):
        raise JaxlinkError(f"{forms[0].source if forms else 'the data'}: there are no links to score against")
    # Words that were left unmarked beside the entities do not make a labelled page one of words.
    return max((replace(form, words=()).level if form.entities else form.level for form in forms), key=LEVELS.index)


def outcomes(gold: Sequence[Form], predicted: Sequence[Form], given: Given) -> list[metrics.Outcome]:
    """Each page's result on the headline measure."""
    return _matched(gold, list(map(_judged, gold, predicted)), given)


def _matched(gold: Sequence[Form], predicted: Sequence[Form], given: Given) -> list[metrics.Outcome]:
    if given in ("words", "scan"):
        return list(map(metrics.match_pairs, gold, predicted))
    return [metrics.match_links(*page, "all") for page in zip(gold, predicted, strict=True)]


def _judged(gold: Form, predicted: Form) -> Form:
    """Without the links of which a partial page cannot tell whether they are right. Print is never a value."""
    undecided = gold.undecided()
    if not undecided:
        return predicted
    boxes, filled = geometry.as_array(e.box for e in undecided), np.array([e.label == "answer" for e in undecided])

    def is_open(entity: Entity) -> bool:
        left, top, right, bottom = entity.box
        covers = geometry.shared_area(np.array(entity.box, float), boxes) >= (right - left) * (bottom - top) / 2
        return bool((covers & (filled | (entity.label != "answer"))).any())

    passed = {entity.id for entity in predicted.entities if is_open(entity)}
    return replace(predicted, links=tuple(link for link in predicted.links if link.child not in passed))


def score(gold: Sequence[Form], predicted: Sequence[Form], given: Given) -> Report:
    """Score predictions that stand in the same order as the gold pages."""
    by_text = given in ("words", "scan")
    pages = predicted if by_text else [_in_gold_ids(*page) for page in zip(gold, predicted, strict=True)]
    pages = list(map(_judged, gold, pages))
    headline = _matched(gold, pages, given)
    results = list(map(PageResult, gold, pages, headline))
    if by_text:
        return Report(given, len(gold), {"pairs": metrics.summarise(headline)}, results=results)
    scores = {"all": metrics.summarise(headline)}
    for name in ("qa", "geolayoutlm") if given == "labels" else ("geolayoutlm",):
        scores[name] = metrics.summarise([metrics.match_links(page.gold, page.predicted, name) for page in results])
    accuracy = _label_accuracy(gold, predicted) if given == "entities" else None
    return Report(given, len(gold), scores, _link_types(results), accuracy, results=results)


def _link_types(results: Sequence[PageResult]) -> dict[str, metrics.Score]:
    parts = {"->".join(kind): [metrics.of_kind(page.outcome, page.gold, kind) for page in results] for kind in _KINDS}
    return {name: metrics.summarise(pages) for name, pages in parts.items() if any(page.gold for page in pages)}


def evaluate(linker: "Linker", forms: Sequence[Form], given: Given | None = None) -> Report:
    """Predict pages from what is `given` (by default the most that they have), and score the result."""
    forms = [form.renamed(linker.card.config.data.classes) for form in forms]
    richest = richest_level(forms)
    given = given or richest
    if given in ("words", "scan"):
        pages = (scan(form, cache=True) if given == "scan" else form for form in forms)
        return score(forms, linker.predict(pages, "words"), given)
    # Links are scored by id, so words outside the entities, as Textract leaves, have no part.
    forms = [replace(form, words=()) if form.entities else form for form in forms]
    report = score(forms, linker.predict(forms, given), given)
    from jaxlink.evaluation.candidate_recall import missed_by_candidates  # It needs JAX, which scoring files does not.

    missed = sum(map(len, missed_by_candidates(forms, linker.card.config, given)))
    return replace(report, candidate_recall=100 - 100 * missed / max(report.scores["all"].gold, 1))


def align(gold: Sequence[Form], predicted: Sequence[Form]) -> list[Form]:
    """For each gold page, the predicted page with the same name (without folder and extension) and page number."""
    by_name = defaultdict(list)
    for form in predicted:
        by_name[_name(form)].append(form)
    for form in gold:
        found = by_name[_name(form)]
        if len(found) != 1:
            raise JaxlinkError(f"there are {len(found)} predictions for {form.title}, and there must be one")
    return [by_name[_name(form)][0] for form in gold]


def _name(form: Form) -> tuple[str, int]:
    return (Path(form.name).stem, 1) if form.name else (Path(form.source).stem, form.page)


def _in_gold_ids(gold: Form, predicted: Form) -> Form:
    """The gold page with the predicted links. An id may be written as a number in one file and as text in the other."""
    ids = {str(entity.id): entity.id for entity in gold.entities}
    links = [
        Link(ids.get(str(link.parent), link.parent), ids.get(str(link.child), link.child), link.score)
        for link in predicted.links
    ]
    with blaming(f"{predicted.title} does not have the entities of {gold.title}"):
        return replace(gold, links=tuple(links))


def _label_accuracy(gold: Sequence[Form], predicted: Sequence[Form]) -> float:
    right = 0
    for truth, guess in zip(gold, predicted, strict=True):
        labels = {str(entity.id): entity.label for entity in guess.entities}
        right += sum(labels.get(str(entity.id)) == entity.label for entity in truth.entities)
    return 100 * right / max(sum(len(form.entities) for form in gold), 1)
