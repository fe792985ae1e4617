"""A baseline without learning, given labels: `python -m benchmarks.rule`.

An answer belongs to the nearest question to its left in the same row, else to the nearest above it in the same
column. A question belongs to a header in the same way. The tolerances are tuned on the training split.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import typer

from benchmarks.runs import markdown, with_interval
from jaxlink.datasets import catalogue
from jaxlink.document import geometry
from jaxlink.document.form import Form, Link
from jaxlink.evaluation import metrics, scoring

_OVERLAPS = (-0.5, 0.0, 0.3)
_REACHES = (0.0, 5.0, 10.0, 20.0, 100.0)
_SLACKS = (0.0, 5.0, 100.0)


def link(form: Form, overlap: float, header_reach: float, header_slack: float) -> Form:
    """In text heights: the least that a row's boxes share, and how far a header goes in all and beside its column."""
    boxes = geometry.normalise(geometry.as_array(entity.box for entity in form.entities))
    labels = np.array([entity.label for entity in form.entities])
    centres, links = (boxes[:, :2] + boxes[:, 2:]) / 2, []
    kinds = (("question", "answer", np.inf, 0.0), ("header", "question", header_reach, header_slack))
    for parent_label, child_label, reach, slack in kinds:
        for child in np.flatnonzero(labels == child_label):
            across, down = geometry.shared_lengths(boxes[child], boxes).T
            gap = np.hypot(across.clip(max=0), down.clip(max=0))
            left, above = (centres < centres[child]).T
            for place in (left & (down > overlap), above & (across > -slack), gap < 3):
                fitting = place & (labels == parent_label) & (gap < reach)
                if fitting.any():
                    links.append(
                        Link(form.entities[np.where(fitting, gap, np.inf).argmin()].id, form.entities[child].id)
                    )
                    break
    return replace(form, links=tuple(links))


def main(dataset: str = "funsd") -> None:
    training, test = (catalogue.load(dataset, split) for split in ("train", "test"))

    def merit(setting: tuple[float, ...]) -> float:
        return metrics.f1([metrics.match_links(form, link(form, *setting), "all") for form in training])

    best = max(product(_OVERLAPS, _REACHES, _SLACKS), key=merit)
    report = scoring.score(test, [link(form, *best) for form in test], "labels")
    print(f"{dataset}, labels given; overlap, header reach and slack {best}, tuned on the training split")
    print(markdown(list(report.scores), [[with_interval(score) for score in report.scores.values()]]))


if __name__ == "__main__":
    typer.run(main)
