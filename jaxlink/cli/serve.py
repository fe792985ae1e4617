"""`jaxlink serve`: `predict` and `extract` over HTTP, and a page for people."""

import platform
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from jaxlink.cli import console, options
from jaxlink.errors import JaxlinkError, installing
from jaxlink.server.limits import Limits

_USUAL = Limits()
_EXTRA = ("fastapi", "fastapi_offline", "python_multipart", "uvicorn")


@console.command
def serve(
    model: Annotated[str, Option(help=options.MODEL_HELP)] = "default",
    host: Annotated[str, Option(help="The address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    token_file: Annotated[Path | None, Option(help="A file with the token. Default: $JAXLINK_TOKEN.")] = None,
    allow_host: Annotated[list[str] | None, Option(help="Another name that clients use. It can be repeated.")] = None,
    workers: Annotated[int, Option(min=1, help="Processes, each with the model and OCR.")] = _USUAL.workers,
    max_megabytes: Annotated[int, Option(min=1, help="The largest upload.")] = _USUAL.megabytes,
    max_pages: Annotated[int, Option(min=1, help="The most pages in a file.")] = _USUAL.pages,
    max_seconds: Annotated[
        int, Option(min=1, max=86_400, help="The time to upload, to wait for a worker, and to work, each.")
    ] = _USUAL.seconds,
    max_queue: Annotated[int, Option(min=0, help="The most requests that wait for a worker.")] = _USUAL.queue,
) -> None:
    """Keep the model warm and answer over HTTP. A page for people is at /, and the API's is at /docs."""
    if platform.system() == "Windows":
        raise JaxlinkError("the service does not run on Windows; use WSL or a container")
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        raise JaxlinkError(f"the service needs {missing[0]}; {installing('serve')}")
    from jaxlink.models import checkpoint
    from jaxlink.server import answers, run
    from jaxlink.server.access import Access

    access = Access.of(host, allow_host or (), token_file)
    limits = Limits(max_megabytes, max_pages, max_seconds, max_queue, workers)
    run.serve(partial(answers.prepare, checkpoint.load(model), limits), host, port, access, limits, console.note)
