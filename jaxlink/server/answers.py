"""What a worker does with a task: the steps of `predict` and `extract`, on a file's content."""

import io
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from jaxlink.batch.records import RecordJob
from jaxlink.document.form import Entity, Form
from jaxlink.errors import IncompleteError, JaxlinkError, blaming
from jaxlink.inference.fields import writing
from jaxlink.inference.fields.record import Record
from jaxlink.inference.fields.schema import Schema, built_in
from jaxlink.io import image, ocr, reading
from jaxlink.io.formats import table
from jaxlink.io.formats.schema import json_line
from jaxlink.io.options import ReadOptions, SheetFormat
from jaxlink.io.pdf.library import opened
from jaxlink.io.source import Source
from jaxlink.models import checkpoint
from jaxlink.server import example, view
from jaxlink.server.limits import Limits
from jaxlink.server.messages import Answer, Task, refusal
from jaxlink.system.cores import cores

_MEDIA_TYPES: dict[SheetFormat, str] = {
    "json": "application/json",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def prepare(model: tuple[checkpoint.Card, checkpoint.Weights], limits: Limits) -> Callable[[Task], Answer]:
    """Load the model and OCR, and answer the example once, so that no request waits for imports."""
    from jaxlink.inference.linker import Linker
    from jaxlink.system import runtime

    runtime.tune_process()
    ocr.use_threads(max(1, cores() // limits.workers))
    linker = Linker(*model)
    warm = partial(answer, linker.predict, limits.pages)
    with suppress(JaxlinkError):  # The ocr extra is optional.
        ocr.rapid.engine()
    if linker.card.predicts_labels and "grouping" in linker.weights:
        warm(Task("json", example.NAME, example.pdf(), "invoice"))
    else:  # This model takes no PDF.
        linker.predict(Form((Entity(0, "Total", (0, 0, 30, 10), "question"),)))
    return warm


def answer(predict: Callable[..., list[Form]], most_pages: int, task: Task) -> Answer:
    job = None if task.schema is None else _job(task.schema, task.locale)
    pages, missing = _read(task, most_pages)
    forms = [form.above(task.min_score) for form in predict(pages, task.given)]
    writers = {"pages": partial(_pages_file, forms)}
    record = None
    if job:
        _, (page,), missing = job.result(Path(task.name), forms, missing)
        record = job.record(page.text)._replace(source=task.name)
        writers["fields"] = partial(_record_file, record, job.schema)
    if task.to == "view":
        files = {name: {to: write(to) for to in _MEDIA_TYPES} for name, write in writers.items()}
        return Answer(json_line(view.of(forms, record, missing, files)).encode())
    write = writers["fields" if job else "pages"]
    if missing:
        return refusal(422, str(missing), result=json.loads(write("json")))
    return Answer(write(task.to), _MEDIA_TYPES[task.to])


def _job(schema: str | bytes, locale: str | None) -> RecordJob:
    """`Schema.load` would take any other name for a path, so it gets only those that are built in."""
    if isinstance(schema, bytes):
        return RecordJob("json", schema=Schema.parse(schema, locale))
    if schema not in built_in():
        raise JaxlinkError(f"schema: must be {', '.join(built_in())} or an uploaded TOML file, found {schema!r:.60}")
    return _built_in_job(schema, locale)


@lru_cache(16)
def _built_in_job(name: str, locale: str | None) -> RecordJob:
    return RecordJob("json", schema=Schema.load(name, locale))


def _read(task: Task, most_pages: int) -> tuple[list[Form], JaxlinkError | None]:
    """The pages, and what is missing from them. Pictures are counted first, since they are slow to read."""
    options, missing = ReadOptions(task.given == "scan", task.languages), None
    with blaming(task.name):
        _check_pages(_count_pictures(Source(task.content, io.BytesIO(task.content), options)), most_pages)
    try:
        pages = reading.read_content(task.content, task.name, options)
    except IncompleteError as error:
        if not error.pages:
            raise
        pages, missing = error.pages, error
    with blaming(task.name):
        _check_pages(len(pages), most_pages)
    return pages, missing


def _count_pictures(source: Source) -> int:
    if table.picture_reader(source) is None:
        return 0
    if image.recognises(source):
        return image.count_pages(source.content)
    with opened(source.content) as document:
        return len(document)


def _check_pages(count: int, most: int) -> None:
    if count > most:
        raise JaxlinkError(f"has {count:,} pages; the limit is {most:,}")


def _pages_file(forms: Sequence[Form], to: SheetFormat) -> bytes:
    writer = table.WRITERS[to]
    if to == "json":
        writer = writer._replace(opening="[", between=",", closing="]\n")
    return writer.file(map(writer.render, forms))


def _record_file(record: Record, schema: Schema, to: SheetFormat) -> bytes:
    return writing.file([record], schema, to)
