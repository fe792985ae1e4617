"""The `jaxlink` command."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from jaxlink.cli import console, options, process
from jaxlink.cli.check import check
from jaxlink.cli.evaluate import evaluate
from jaxlink.cli.extract import extract
from jaxlink.cli.predict import convert, predict
from jaxlink.cli.serve import serve
from jaxlink.cli.train import train
from jaxlink.system import live_code


@console.command
def info(
    model: Annotated[str, typer.Argument(help=options.MODEL_HELP)] = "default",
    as_json: Annotated[bool, typer.Option("--json", help="Print all of it, with the config, as JSON.")] = False,
) -> None:
    """Say what a model is, what it was trained on, and on what terms."""
    from jaxlink.io.formats.schema import json_line
    from jaxlink.models import checkpoint

    card, weights = checkpoint.load(model)
    facts = checkpoint.summary(model, card, weights)
    if as_json:
        console.emit(json_line(facts | card.model_dump(mode="json")))
    else:
        console.emit("".join(f"{name}: {value}\n" for name, value in facts.items()))
        console.show_table(
            ("trained on", "pages", "terms"), [(s.name, str(s.pages or ""), s.terms) for s in card.trained_on]
        )


class _Program(typer.Typer):
    def __call__(self, *arguments: Any, **settings: Any) -> Any:
        with process.guarded():
            return super().__call__(*arguments, **settings)


def program(**commands: Callable[..., None]) -> typer.Typer:
    """A program of these commands. A single one takes its options directly, as `train.py` does."""
    made = _Program(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, function in commands.items():
        made.command(name)(function)
    return made


app = program(
    predict=predict, extract=extract, convert=convert, check=check, train=train, eval=evaluate, info=info, serve=serve
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        console.emit(f"jaxlink {version('jaxlink')}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Key-value linking in forms."""


def main() -> None:
    """The installed command."""
    live_code.seal()
    app()
