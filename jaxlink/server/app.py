"""The routes. Each turns a request into a task for a worker."""

import re
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import unquote

import jinja2
from fastapi import Depends, FastAPI, File, Form, HTTPException, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.routing import Route

from jaxlink.document.form import Given
from jaxlink.inference.fields.schema import built_in
from jaxlink.io.colours import COLOURS
from jaxlink.io.options import SheetFormat
from jaxlink.server import example
from jaxlink.server.access import Access
from jaxlink.server.guard import Guard, response
from jaxlink.server.limits import Limits
from jaxlink.server.messages import Task, refusal
from jaxlink.server.pool import Pool

_PAGE = Path(__file__).parent / "page"
_ESCAPED = re.compile("%(22|0D|0A)")
"""How browsers and curl send a quote or a line break in a file's name."""

# The OpenAPI page fills each field with its example or default, and makes one up where that is None.
Upload = Annotated[UploadFile, File(description="An image, a PDF, OCR output or annotated pages.")]
To = Annotated[SheetFormat, Form(description="The format of the answer.")]
Languages = Annotated[tuple[str, ...], Form(description="The languages of a scan, for Tesseract to read.")]
Locale = Annotated[str, Form(description="Such as en_US: it decides what a file leaves open.")]
SchemaField = Annotated[
    str | UploadFile,
    Form(alias="schema", description=f"{', '.join(built_in())}, or TOML as a file or text.", examples=["invoice"]),
]


class Refusal(BaseModel):
    detail: str
    result: Any = Field(None, description="Where only a part of the file could be read, the JSON answer for that part.")


def application(pool: Pool, access: Access, limits: Limits) -> Guard:
    app = FastAPI(
        title="jaxlink",
        summary="Key-value pairs, tables and named fields from forms.",
        version=version("jaxlink"),
        docs_url=None,
        redoc_url=None,
        exception_handlers={RequestValidationError: _invalid},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    _add_api(app, pool, access, limits)
    _add_pages(app, pool, access, limits)
    return Guard(app, access, limits)


def _add_api(app: FastAPI, pool: Pool, access: Access, limits: Limits) -> None:
    refusals: dict[int | str, dict[str, Any]] = {
        status: {"model": Refusal, "description": cause}
        for status, cause in (
            (413, f"The upload is over {limits.megabytes} MB."),
            (422, f"Bad input, more than {limits.pages} pages, or more than {limits.seconds} seconds of work."),
            (503, "The service is busy."),
        )
    }
    # This only tells the OpenAPI page to ask for the token. The guard has checked it.
    token = [Depends(HTTPBearer(auto_error=False))] if access.token else []

    @app.post("/predict", responses=refusals, dependencies=[*token, _fields("to", "given", "min_score")])
    async def predict(
        request: Request,
        file: Upload,
        to: To = "json",
        given: Annotated[Literal["", Given], Form(description="What the model may see. Default: all.")] = "",
        min_score: Annotated[float, Form(ge=0, le=1, description="Drop the links that score less.")] = 0.0,
        language: Languages = (),
    ) -> Response:
        """A list of the pages that `jaxlink predict` writes, with their pairs and tables."""
        task = Task(to, given=given or None, min_score=min_score, languages=language)
        return await _answer(pool, request, file, task)

    @app.post("/extract", responses=refusals, dependencies=[*token, _fields("schema", "to", "locale")])
    async def extract(
        request: Request,
        file: Upload,
        wanted: SchemaField,
        to: To = "json",
        locale: Locale = "",
        language: Languages = (),
    ) -> Response:
        """The record of named fields that `jaxlink extract` writes."""
        task = Task(to, schema=await _schema(wanted), locale=locale or None, languages=language)
        return await _answer(pool, request, file, task)

    @app.get("/health", responses={503: {"model": Refusal, "description": "All the workers are being replaced."}})
    async def health() -> Any:
        """Whether the model is ready, and in how many workers."""
        return {"status": "ok", "workers": pool.ready} if pool.ready else response(refusal(503, "no worker is ready"))


def _add_pages(app: FastAPI, pool: Pool, access: Access, limits: Limits) -> None:
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_PAGE), autoescape=True)
    facts = {"schemas": built_in(), "limits": limits, "needs_token": bool(access.token), "colours": COLOURS}
    index, docs = (templates.get_template(name).render(facts) for name in ("index.html", "docs.html"))
    for path, constant in (
        ("/", HTMLResponse(index)),
        ("/docs", HTMLResponse(docs)),
        (f"/{example.NAME}", Response(example.pdf(), media_type="application/pdf")),
    ):
        app.routes.append(Route(path, constant, methods=["GET"]))
    app.mount("/static", StaticFiles(directory=_PAGE / "static"))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))

    @app.post("/view", include_in_schema=False, dependencies=[_fields("schema", "locale")])
    async def view(
        request: Request,
        file: Upload,
        wanted: Annotated[UploadFile | str | None, Form(alias="schema")] = None,
        locale: Locale = "",
        language: Languages = (),
    ) -> Response:
        task = Task("view", schema=await _schema(wanted) if wanted else None, locale=locale or None, languages=language)
        return await _answer(pool, request, file, task)


def _fields(*own: str) -> Any:
    """FastAPI would pass over a misspelt field or one in the URL, and would keep only the last of two files."""
    known = ("file", *own, "language")

    async def check(request: Request) -> None:
        form = await request.form()
        if isinstance(form.get("file", ""), str):
            raise HTTPException(422, "file: send it as a multipart file")
        for name in form:
            if name not in known:
                raise HTTPException(422, f"unknown field {name!r:.60}; this route takes {', '.join(known)}")
            if name != "language" and len(form.getlist(name)) > 1:
                raise HTTPException(422, f"{name}: send only one in each request")
        for name in known:
            if name in request.query_params:
                raise HTTPException(422, f"{name}: send it as a field of the form, not in the URL")

    return Depends(check)


async def _schema(sent: UploadFile | str) -> str | bytes:
    """Text is a built-in schema's name, unless it has the equals sign that every TOML schema has."""
    if isinstance(sent, str):
        return sent.encode(errors="replace") if "=" in sent else sent
    return await sent.read()


async def _answer(pool: Pool, request: Request, file: UploadFile, task: Task) -> Response:
    """A large upload waits in a file without a name, so a full queue takes little memory."""
    async with pool.worker() as worker:
        if worker is None or await request.is_disconnected():
            return response(refusal(503, "the service is busy, and no worker came free in time; try again shortly"))
        name = _ESCAPED.sub(lambda escape: unquote(escape[0]), file.filename or task.name)
        return response(await worker.answer(task._replace(name=name, content=await file.read())))


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """One sentence, as for every refusal. FastAPI's own answer would repeat the input."""
    first = error.errors()[0]
    return response(refusal(422, f"{first['loc'][1]}: {first['msg']}"))
