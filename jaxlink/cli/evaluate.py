"""`eval.py` and `jaxlink eval`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from jaxlink.cli import console, options
from jaxlink.errors import JaxlinkError

if TYPE_CHECKING:
    from jaxlink.evaluation.systems import Evaluation


@console.command
def evaluate(
    datasets: options.Datasets,
    data_dir: options.DataDir = None,
    model: Annotated[str | None, Option(help=f"{options.MODEL_HELP} Default: runs/<dataset>, else default.")] = None,
    predictions: Annotated[
        Path | None, Option(help="Score these files, of any system, in place of a model.", parser=options.path)
    ] = None,
    given: options.Level = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object a data set.")] = False,
    page: Annotated[
        Path | None, Option("--report", help="Also write an HTML page with each page's errors drawn.")
    ] = None,
    config: Annotated[Path | None, Option(help="A TOML file whose [data.classes] maps your class names.")] = None,
    settings: options.Settings = None,
) -> None:
    """Score a model. It takes a named set's test split, or all the pages at a path."""
    from jaxlink.config import Config
    from jaxlink.evaluation import systems

    if model and predictions:
        raise JaxlinkError("give either --model or --predictions")
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise JaxlinkError(f"{page}: --report takes the name of an .html file")
    gold = systems.gold_pages(datasets, data_dir, Config().updated(config, settings or ()))
    score = (
        partial(systems.of_files, predictions) if predictions else partial(systems.of_model, _start(model, datasets))
    )
    evaluations = []
    for name, forms in gold.items():
        evaluations.append(score(name, forms, given))
        _show(evaluations[-1], as_json)
    if page:
        _write_page(page, evaluations)


def _start(model: str | None, datasets: list[str]) -> str:
    """Make the process ready for a model, and say which one it is if the user named none."""
    from jaxlink.evaluation.systems import default_model
    from jaxlink.system.runtime import tune_process

    tune_process()
    if not model:
        model, explanation = default_model(datasets)
        console.note(explanation)
    return model


def _show(evaluation: "Evaluation", as_json: bool) -> None:
    from jaxlink.io.formats.schema import json_line

    name, report = evaluation.dataset, evaluation.report
    if evaluation.trained_on_it:
        console.note(
            f"The model has learned from {name}, so these scores flatter it. Score pages that it has not seen."
        )
    if as_json:
        console.emit(json_line(evaluation.to_json()))
        return
    console.emit(f"{name}: {report.pages} pages, {report.given} given; {evaluation.system}\n")
    console.show_table(("links", "F1", "95% interval", "precision", "recall", "gold"), report.rows())
    console.emit(report.extras() + "\n")


def _write_page(path: Path, evaluations: list["Evaluation"]) -> None:
    from jaxlink.evaluation import report
    from jaxlink.system import storage

    storage.write_whole(path, report.render(evaluations).encode())
    console.note(f"The report is in {path}")
