"""`train.py` and `jaxlink train`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from jaxlink.cli import console, options


@console.command
def train(
    datasets: options.Datasets,
    data_dir: options.DataDir = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings.")] = None,
    settings: Annotated[list[str] | None, Option("--set", help="section.key=value. It can be repeated.")] = None,
    seed: Annotated[int, Option(min=0, max=2**31 - 1, help="The same seed gives the same model on one CPU.")] = 0,
    out: Annotated[Path | None, Option(help="The run folder. Default: runs/<dataset>.")] = None,
    init: Annotated[str | None, Option(help=f"Start from this model and its config. {options.MODEL_HELP}")] = None,
    resume: Annotated[bool, Option("--resume", help="Continue the run in the folder, if there is one.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the run in the folder.")] = False,
) -> None:
    """Train a model."""
    from jaxlink import checkpoint
    from jaxlink.config import Config
    from jaxlink.datasets import catalogue

    start = checkpoint.load(init) if init else None
    resolved = (start[0].config if start else Config()).updated(config, settings or ())
    forms = {name: catalogue.load(name, "train", data_dir, resolved.data.synthetic_pages) for name in datasets}
    folder = out or options.default_run(datasets)

    from jaxlink.linker import Linker
    from jaxlink.training import run

    with console.progress_bar() as bar:
        tasks: dict[str, Any] = {}

        def show(record: dict[str, Any]) -> None:
            stage, scores = record["stage"], record.get("validation", {})
            if stage not in tasks:
                tasks[stage] = bar.add_task(stage, total=record["epochs"])
            bar.update(tasks[stage], completed=record["epoch"], description=f"{stage}, loss {record['loss']:.3f}")
            if "validation" in record:
                checked = "".join(f", validation F1 {f1:.1f} ({level} given)" for level, f1 in scores.items())
                console.note(f"{stage} epoch {record['epoch']}/{record['epochs']}: loss {record['loss']:.3f}{checked}")

        begin = Linker(*start) if start else None
        linker = run.train(
            forms, folder, resolved, seed=seed, init=begin, resume=resume, overwrite=overwrite, listener=show
        )
    console.note(f"The model ({checkpoint.count_parameters(linker.weights):,} parameters) is in {folder / 'model'}")
