"""`train.py` and `jaxlink train`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from rich.progress import Progress, TaskID
from typer import Option

from jaxlink.cli import console, options
from jaxlink.errors import JaxlinkError

_FEW_PAGES = 3


@console.command
def train(
    datasets: options.Datasets,
    data_dir: options.DataDir = None,
    config: options.ConfigFile = None,
    settings: options.Settings = None,
    seed: Annotated[
        int | None, Option(min=0, max=2**31 - 1, help="The same seed gives the same model on one CPU. Default: 0.")
    ] = None,
    out: Annotated[Path | None, Option(help="The run folder. Default: runs/<dataset>.")] = None,
    init: Annotated[str | None, Option(help=f"Fine-tune this model. {options.MODEL_HELP}")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Continue the run in the folder, if there is one, with its own settings.")
    ] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the run in the folder.")] = False,
    device_count: Annotated[
        int | None, Option("--devices", min=1, help="How many of this machine's devices share each step. Default: 1.")
    ] = None,
    coordinator: Annotated[
        str | None, Option(help="To train on several hosts: the first's ADDRESS:PORT, or auto.")
    ] = None,
    hosts: Annotated[int | None, Option(min=1, help="How many processes train together.")] = None,
    host: Annotated[int | None, Option(min=0, help="Which of them this is, from 0.")] = None,
) -> None:
    """Train a model, or fine-tune one."""
    if (hosts is not None or host is not None) and not coordinator:
        raise JaxlinkError("--hosts and --host need --coordinator")
    if device_count and coordinator:
        raise JaxlinkError("--devices cannot go with --coordinator, as several hosts train on all their devices")

    from jaxlink.models.checkpoint import count_parameters
    from jaxlink.system.runtime import tune_process
    from jaxlink.training import devices
    from jaxlink.training.request import Request

    tune_process()
    if coordinator:
        devices.join(coordinator, hosts, host)
    request = Request(datasets, data_dir, config, settings or (), seed, out, init, resume, overwrite)
    with devices.using(device_count):
        if described := devices.described():
            console.note(f"Training on {described}")
        with console.progress_bar() as bar:
            linker = request.train(_listener(bar))
    if devices.leads():
        console.note(f"The model ({count_parameters(linker.weights):,} parameters) is in {request.folder / 'model'}")
        if init:
            _show_comparison(init, request.comparison())


def _listener(bar: Progress) -> Callable[[dict[str, Any]], None]:
    tasks: dict[str, TaskID] = {}

    def show(record: dict[str, Any]) -> None:
        stage, scores = record["stage"], record.get("validation", {})
        if stage not in tasks:
            tasks[stage] = bar.add_task(stage, total=record["epochs"])
        bar.update(tasks[stage], completed=record["epoch"], description=f"{stage}, loss {record['loss']:.3f}")
        if "validation" in record:
            checked = "".join(f", validation F1 {f1:.1f} ({level} given)" for level, f1 in scores.items())
            console.note(f"{stage} epoch {record['epoch']}/{record['epochs']}: loss {record['loss']:.3f}{checked}")

    return show


def _show_comparison(start: str, comparison: dict[str, Any]) -> None:
    pages, levels = comparison["pages"], comparison["levels"]
    if not levels:
        console.emit(
            f"No page was held out, so it is not known whether this model beats {start}. That takes two documents.\n"
        )
        return
    rows = [
        (given, *(f"{result['f1']:.1f} ({result['errors']} errors)" for result in results.values()))
        for given, results in levels.items()
    ]
    console.show_table(("given", "F1 before", "F1 after"), rows)
    # The last level starts from the least, as scans and PDFs do.
    given, results = list(levels.items())[-1]
    verdict = "beats" if results["tuned"]["f1"] > results["start"]["f1"] else "does not beat"
    noun, caveat = "pages" if pages > 1 else "page", " So few are only a rough guide." if pages < _FEW_PAGES else ""
    console.emit(f"The fine-tuned model {verdict} {start} with {given} given, on {pages} held-out {noun}.{caveat}\n")
