"""Which links count, and how predictions are scored against them. docs/evaluation.md states the protocols."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from jaxlink.document.form import Form, Id, Link
from jaxlink.document.pairs import pairs
from jaxlink.inference.calibration import Probabilities, Verdicts

SIMILAR = 0.8
_RESAMPLES = 2000

Curve = Float[np.ndarray, "thresholds"]
Ends = tuple[Id, Id]
ScoredEnds = dict[Ends, float]


class Outcome(NamedTuple):
    """One page: each prediction's score and whether it is right, and the gold links that were missed."""

    scores: list[float]
    right: list[bool]
    found: Sequence[Ends]
    """Each prediction's parent and child, as ids of the predicted page."""
    missed: Sequence[Ends]
    """As ids of the gold page."""

    @property
    def gold(self) -> int:
        return sum(self.right) + len(self.missed)

    @property
    def errors(self) -> int:
        """Wrong predictions and missed links."""
        return self.right.count(False) + len(self.missed)


class Score(NamedTuple):
    """Micro-averaged over pages, in percent."""

    f1: float
    precision: float
    recall: float
    interval: tuple[float, float]
    """The middle 95% of F1 when pages are drawn again with replacement."""
    right: int
    predicted: int
    gold: int
    calibration_error: float
    recall_at_98_precision: float


def counted(links: Iterable[Link], gold: Form, link_set: str) -> ScoredEnds:
    """The links of a link set, once each, with their scores. The gold form's labels and texts decide."""
    entities = {entity.id: entity for entity in gold.entities}
    kept: ScoredEnds = {}
    for link in sorted(links, key=lambda link: link.score):
        parent, child = entities[link.parent], entities[link.child]
        labels = {parent.label, child.label}
        if link_set == "qa":
            wanted = labels == {"question", "answer"} and bool(parent.text and child.text)
            parent, child = (child, parent) if parent.label == "answer" else (parent, child)
        else:
            wanted = link_set == "all" or ("other" not in labels and bool(parent.text.strip() and child.text.strip()))
        if wanted and parent is not child:
            kept[parent.id, child.id] = link.score
    return kept


def match_links(gold: Form, predicted: Form, link_set: str) -> Outcome:
    wanted, found = (counted(form.links, gold, link_set) for form in (gold, predicted))
    missed = [ends for ends in wanted if ends not in found]
    return Outcome(list(found.values()), [ends in wanted for ends in found], list(found), missed)


def of_kind(outcome: Outcome, gold: Form, kind: tuple[str, str]) -> Outcome:
    """The part of a page's `match_links` whose parents and children have these gold labels."""
    labels = {entity.id: entity.label for entity in gold.entities}

    def fits(ends: Ends) -> bool:
        return (labels[ends[0]], labels[ends[1]]) == kind

    kept = list(map(fits, outcome.found))
    scores, right, found = (list[Any](compress(part, kept)) for part in outcome[:3])
    return Outcome(scores, right, found, list(filter(fits, outcome.missed)))


def plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def text_pairs(form: Form) -> list[tuple[str, str, float, Ends]]:
    """Normalised key and value, score and ids of each pair that has letters or digits on both sides."""
    filled = ((pair, (pair.key_id, pair.value_id)) for pair in pairs(form) if pair.value_id is not None)
    texts = ((plain(pair.key), plain(pair.value or ""), pair.score, ends) for pair, ends in filled)
    return [pair for pair in texts if pair[0] and pair[1]]


def _similarities(these: list[str], those: list[str]) -> np.ndarray:
    return cdist(these, those, scorer=Levenshtein.normalized_similarity, dtype=np.float64)


def match_pairs(gold: Form, predicted: Form) -> Outcome:
    """Score a page's pairs by their texts, the most alike first, each at most once."""
    wanted, found = text_pairs(gold), text_pairs(predicted)
    keys = _similarities([pair[0] for pair in found], [pair[0] for pair in wanted])
    values = _similarities([pair[1] for pair in found], [pair[1] for pair in wanted])
    rows, columns = np.nonzero(np.minimum(keys, values) >= SIMILAR - 1e-9)
    right, used = [False] * len(found), set()
    for index in np.argsort(-(keys + values)[rows, columns], kind="stable"):
        if not right[rows[index]] and columns[index] not in used:
            right[rows[index]] = True
            used.add(columns[index])
    missed = [pair[3] for index, pair in enumerate(wanted) if index not in used]
    return Outcome([pair[2] for pair in found], right, [pair[3] for pair in found], missed)


def pooled(outcomes: Sequence[Outcome]) -> tuple[Probabilities, Verdicts, int]:
    scores = np.array([score for outcome in outcomes for score in outcome.scores], float)
    right = np.array([verdict for outcome in outcomes for verdict in outcome.right], bool)
    return scores, right, sum(outcome.gold for outcome in outcomes)


def f1(outcomes: Sequence[Outcome]) -> float:
    _, right, gold = pooled(outcomes)
    return 200 * int(right.sum()) / max(len(right) + gold, 1)


def summarise(outcomes: Sequence[Outcome]) -> Score:
    counts = np.array([(sum(page.right), len(page.right), page.gold) for page in outcomes]).reshape(-1, 3)
    random = np.random.default_rng(0)
    drawn = np.array([random.choice(counts, len(counts)).sum(axis=0) for _ in range(_RESAMPLES)])
    low, high = np.percentile(200 * drawn[:, 0] / np.maximum(drawn[:, 1] + drawn[:, 2], 1), [2.5, 97.5]).tolist()
    scores, right, gold = pooled(outcomes)
    _, precisions, recalls = precision_recall(scores, right, gold)
    hits = int(right.sum())
    return Score(
        f1=f1(outcomes),
        precision=100 * hits / max(len(right), 1),
        recall=100 * hits / max(gold, 1),
        interval=(low, high),
        right=hits,
        predicted=len(right),
        gold=gold,
        calibration_error=100 * calibration_error(scores, right),
        recall_at_98_precision=100 * float(recalls[precisions >= 0.98].max(initial=0)),
    )


def calibration_error(scores: Probabilities, right: Verdicts, bins: int = 10) -> float:
    """Expected calibration error: how far the mean score is from the share that is right, over equal-width bins."""
    gaps = np.bincount(np.minimum(scores * bins, bins - 1).astype(int), scores - right)
    return float(np.abs(gaps).sum() / max(len(scores), 1))


def precision_recall(scores: Probabilities, right: Verdicts, gold: int) -> tuple[Curve, Curve, Curve]:
    """Each distinct score from the highest down, with the precision and recall of keeping all that reach it."""
    order = np.argsort(-scores, kind="stable")
    last = np.flatnonzero(np.diff(scores[order], append=-1.0))
    hits = np.cumsum(right[order])[last]
    return scores[order][last], hits / (last + 1), hits / max(gold, 1)
