"""`jaxlink check`."""

from typing import Annotated

import typer

from jaxlink.cli import console, options


@console.command
def check(
    data: Annotated[
        list[str],
        typer.Argument(help="Paths or named sets. Give a test set too, to compare the two.", parser=options.dataset),
    ],
    data_dir: options.DataDir = None,
    config: options.ConfigFile = None,
    settings: options.Settings = None,
) -> None:
    """List what would spoil training on labelled pages. It also counts what they hold."""
    from jaxlink.evaluation.audit import audit
    from jaxlink.system.runtime import tune_process

    tune_process()
    found = audit(data, data_dir, config, settings or ())
    if found.splits:
        rows = [(what, *(f"{count:,}" for count in counts)) for what, counts in found.counts.items()]
        console.show_table(("", *found.splits), rows)
    for kind, messages in (("warning", found.warnings), ("error", found.errors)):
        console.emit("".join(f"{kind}: {' '.join(message.splitlines())}\n" for message in messages))
    console.emit(f"errors: {len(found.errors)}, warnings: {len(found.warnings)}\n")
    if found.errors:
        raise typer.Exit(1)
