"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jaxlink.document.form import Given
from jaxlink.io.options import STDIN, OutputFormat


def dataset(argument: str) -> str:
    return str(STDIN) if argument == "-" else argument


def path(argument: str) -> Path:
    """`-` is standard input, and `./-` a file. Typer's own type would refuse a batch for one unreadable file."""
    return STDIN if argument == "-" else Path(argument)


Datasets = Annotated[
    list[str],
    Option(
        "--dataset",
        help="funsd, xfund-<language>, sibr, blank-forms, synthetic, or a path. It can be repeated.",
        parser=dataset,
    ),
]
DataDir = Annotated[Path | None, Option(help="Where the named sets are. Default: $JAXLINK_DATA, else the cache.")]
ConfigFile = Annotated[Path | None, Option("--config", help="A TOML file of settings.")]
Settings = Annotated[list[str] | None, Option("--set", help="section.key=value. It can be repeated.")]
Level = Annotated[Given | None, Option(help="What the model may see. Default: all that the input has, but its links.")]
Inputs = Annotated[
    list[Path],
    Argument(help="Files, folders or - for standard input: images, PDFs, OCR output or annotations.", parser=path),
]
To = Annotated[OutputFormat, Option(help="The format to write.")]
Out = Annotated[Path | None, Option(help="A folder for the results. Default: standard output.")]
Languages = Annotated[
    list[str] | None, Option("--language", help="A language of the scans, for Tesseract to read. It can be repeated.")
]
Draw = Annotated[bool, Option("--draw", help="Also write each page as a PNG with boxes, arrows and tables.")]
Ray = Annotated[str | None, Option(help="Run on a Ray cluster: its address, auto, or local.")]

MODEL_HELP = "A run folder, a model folder or the bundled open (which is default) or research."
