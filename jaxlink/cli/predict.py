"""`jaxlink predict` and `jaxlink convert`: files in, results out as they come, and one message for each bad file."""

import sys
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jaxlink.cli import console, options

if TYPE_CHECKING:
    from jaxlink.batch.job import Job
    from jaxlink.batch.records import RecordBatch
    from jaxlink.batch.run import Batch


@console.command
def predict(
    inputs: options.Inputs,
    model: Annotated[str, typer.Option(help=options.MODEL_HELP)] = "default",
    given: options.Level = None,
    to: options.To = "json",
    out: options.Out = None,
    draw: options.Draw = False,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Drop the links that score less.")] = 0.0,
    languages: options.Languages = None,
    ray: options.Ray = None,
) -> None:
    """Find key-value pairs and tables in scans, PDFs or OCR output."""
    from jaxlink.batch.job import Job
    from jaxlink.models import checkpoint

    _run(Job(to, draw, checkpoint.load(model), given, min_score, tuple(languages or ())), inputs, out, ray)


@console.command
def convert(
    inputs: options.Inputs,
    to: options.To,
    out: options.Out = None,
    draw: options.Draw = False,
    languages: options.Languages = None,
) -> None:
    """Write pages in another format, as they are. No model runs."""
    from jaxlink.batch.job import Job

    _run(Job(to, draw, languages=tuple(languages or ())), inputs, out)


def _run(job: "Job", inputs: list[Path], out: Path | None, ray: str | None = None) -> None:
    from jaxlink.batch.run import Batch, Terminal

    follow(Batch(job, inputs, out, Terminal(console.emit, console.note)), ray)


def follow(batch: "Batch | RecordBatch", ray: str | None) -> None:
    """Run a batch with a progress bar, and with a line for each fault."""
    failed = False
    # A bar would be torn by results that go to the same terminal.
    shown = len(batch.files) > 1 and not (batch.out is None and sys.stdout.isatty())
    with console.progress_bar(shown) as bar, closing(batch.run(ray)) as outcomes:
        for fault in chain.from_iterable(bar.track(outcomes, len(batch.files), description="files")):
            console.complain(fault)
            failed = True
    if failed:
        raise typer.Exit(1)
