"""`jaxlink extract`: a record of named fields for each file."""

from pathlib import Path
from typing import Annotated

import typer

from jaxlink.cli import console, options
from jaxlink.cli.predict import follow
from jaxlink.io.options import SheetFormat


@console.command
def extract(
    inputs: options.Inputs,
    schema: Annotated[str, typer.Option(help="invoice, delivery-note, or a TOML file of fields and their keys.")],
    model: Annotated[str, typer.Option(help=options.MODEL_HELP)] = "default",
    to: Annotated[SheetFormat | None, typer.Option(help="Default: by the name of --out, else json.")] = None,
    out: Annotated[Path | None, typer.Option(help="A file for all the records. Default: standard output.")] = None,
    locale: Annotated[str | None, typer.Option(help="Such as en_US: it decides what a document leaves open.")] = None,
    languages: options.Languages = None,
    ray: options.Ray = None,
) -> None:
    """Give each file a record of named fields and line items. Each says whether a person should look at it."""
    from jaxlink.batch.records import RecordBatch, RecordJob, format_by_name
    from jaxlink.batch.run import Terminal
    from jaxlink.inference.fields.schema import Schema
    from jaxlink.models import checkpoint

    wanted = Schema.load(schema, locale)
    job = RecordJob("json", model=checkpoint.load(model), languages=tuple(languages or ()), schema=wanted)
    follow(RecordBatch(job, inputs, to or format_by_name(out), out, Terminal(console.emit, console.note)), ray)
