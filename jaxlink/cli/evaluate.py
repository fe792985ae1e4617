"""`eval.py` and `jaxlink eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from jaxlink.cli import console, options
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.form import Form, Given

if TYPE_CHECKING:
    from jaxlink.evaluation import Report

Judged = tuple["Report", dict[str, Any]]


@console.command
def evaluate(
    datasets: options.Datasets,
    data_dir: options.DataDir = None,
    model: Annotated[str | None, Option(help=f"{options.MODEL_HELP} Default: runs/<dataset>, else default.")] = None,
    predictions: Annotated[Path | None, Option(help="Score these files, of any system, in place of a model.")] = None,
    given: options.Level = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a data set.")] = False,
) -> None:
    """Score a model on a named set's test split, or on all the pages at a path."""
    from jaxlink.datasets import catalogue
    from jaxlink.writing import json_line

    if model and predictions:
        raise JaxlinkError("give either --model or --predictions")
    gold = {name: catalogue.load(name, "test", data_dir) for name in datasets}
    if not (model or predictions):
        run = options.default_run(datasets)
        model = str(run) if run.exists() else "default"
        console.note(f"Using the model in {run}" if run.exists() else f"There is no {run}; using the bundled model")
    for name, forms in gold.items():
        report, about = (
            _judge_files(predictions, forms, given) if predictions else _judge_model(str(model), forms, given)
        )
        if as_json:
            console.emit(json_line({"dataset": name} | about | report.to_json()))
        else:
            _show(name, report, about)


def _judge_model(model: str, forms: list[Form], given: Given | None) -> Judged:
    from jaxlink import checkpoint, evaluation
    from jaxlink.linker import Linker

    linker = Linker.load(model)
    about = {"model": model, "trained_on": [source.name for source in linker.card.trained_on]}
    return evaluation.evaluate(linker, forms, given), about | {
        "parameters": checkpoint.count_parameters(linker.weights)
    }


def _judge_files(path: Path, forms: list[Form], given: Given | None) -> Judged:
    from jaxlink import evaluation
    from jaxlink.datasets import catalogue

    richest, predicted = evaluation.richest_level(forms), catalogue.annotated(path)
    with blaming(path):
        aligned = evaluation.align(forms, predicted)
    return evaluation.score(forms, aligned, given or richest), {"predictions": str(path)}


def _show(name: str, report: "Report", about: dict[str, Any]) -> None:
    system = about.get("predictions") or f"{about['model']}, trained on {', '.join(about['trained_on'])}"
    console.emit(f"{name}: {report.pages} pages, {report.given} given; {system}\n")
    rows = [
        (
            kind,
            f"{s.f1:.2f}",
            "{:.1f} to {:.1f}".format(*s.interval),
            f"{s.precision:.2f}",
            f"{s.recall:.2f}",
            str(s.gold),
        )
        for kind, s in (report.scores | report.link_types).items()
    ]
    console.show_table(("links", "F1", "95% interval", "precision", "recall", "gold"), rows)
    headline = next(iter(report.scores.values()))
    extras = {
        "candidate recall": report.candidate_recall,
        "label accuracy": report.label_accuracy,
        "calibration error": headline.calibration_error,
        "recall at 98% precision": headline.recall_at_98_precision,
    }
    console.emit(", ".join(f"{what} {value:.2f}" for what, value in extras.items() if value is not None) + "\n")
