"""The table of formats. A file's format is the first that recognises its content; its name never counts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from PIL.Image import Image

from jaxlink.document.form import Form
from jaxlink.errors import JaxlinkError, gathered
from jaxlink.io import image, ocr
from jaxlink.io.formats import containers, funsd, native, paddle, sibr, tesseract, textract, xlsx
from jaxlink.io.formats.label_studio import export, tasks
from jaxlink.io.formats.schema import json_line
from jaxlink.io.options import OutputFormat
from jaxlink.io.pdf import reader as pdf
from jaxlink.io.source import Pages, Source


class Reader(NamedTuple):
    name: str
    """As the message for an unknown file lists it."""
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Pages]
    render: Callable[[Path | bytes, int], Image] | None = None
    """A page as it looks, for the formats that are pictures."""
    only_ocr: bool = False


class Companion(NamedTuple):
    """A file that users need beside the results, and what to tell them about it."""

    name: str
    content: str
    advice: str


class Writer(NamedTuple):
    suffix: str
    render: Callable[[Form], str]
    opening: str = ""
    between: str = ""
    closing: str = ""
    encoding: str = "utf-8"
    file_per_page: bool = False
    companion: Companion | None = None
    pack: Callable[[Iterable[str]], bytes] | None = None
    """For a binary format, what makes its file of the rendered pages."""

    def file(self, pages: Iterable[str]) -> bytes:
        if self.pack:
            return self.pack(pages)
        return (self.opening + self.between.join(pages) + self.closing).encode(self.encoding, "backslashreplace")


def _results(name: str, recognises: Callable[[Source], bool], read: Callable[[Source], Pages]) -> Reader:
    """A format whose files may list several results. If their pages' numbers repeat, they are counted through."""

    def numbered(source: Source) -> Pages:
        pages = list(read(source))
        forms = [page for page in pages if isinstance(page, Form)]
        if len({(form.source, form.name, form.page) for form in forms}) == len(forms):
            return pages
        return [replace(page, page=number) if isinstance(page, Form) else page for number, page in enumerate(pages, 1)]

    return Reader(name, recognises, numbered)


def _module(name: str, module: str) -> Reader:
    """A module with `recognises` and `read`. It is imported only for a file that no earlier format has recognised."""
    load = partial(import_module, f"{__package__}.{module}")
    return _results(name, lambda source: load().recognises(source), lambda source: load().read(source))


def _page_per_record(name: str, parse: Callable[[Any], Form], *keys: str) -> Reader:
    """A JSON format whose records are pages, known by any of their `keys`."""

    def read(source: Source) -> Pages:
        return gathered(partial(parse, record) for record in source.records)

    return _results(name, lambda source: source.has(*keys), read)


CONTAINER = Reader("", containers.recognises, containers.refuse)
PICTURES = (
    Reader("an image", image.recognises, ocr.read_image, image.load, only_ocr=True),
    Reader("a PDF", pdf.recognises, pdf.read, pdf.render_page),
)
READERS = (
    CONTAINER,
    *PICTURES,
    _module("hOCR", "hocr"),
    _module("ALTO", "alto"),
    Reader("Tesseract TSV", tesseract.recognises, tesseract.read),
    Reader("PaddleOCR labels", paddle.recognises_labels, paddle.read_labels),
    Reader("Label Studio JSON", export.recognises, export.read),
    Reader("RapidOCR JSON", paddle.recognises_rows, paddle.read_rows),
    _module("Textract JSON", "textract.expenses"),
    Reader("Textract JSON", textract.recognises, textract.read),
    _page_per_record("FUNSD", funsd.parse, "form"),
    _module("Azure Document Intelligence JSON", "azure"),
    _module("docling JSON", "docling"),
    _module("Google Vision JSON", "google.vision"),
    _module("Google Document AI JSON", "google.document_ai"),
    _page_per_record("XFUND", funsd.parse_xfund, "document"),
    _results("PaddleOCR JSON", paddle.recognises_results, paddle.read_results),
    _page_per_record("PaddleOCR JSON", paddle.parse_rows, "ocr_info"),
    _page_per_record("SIBR", sibr.parse_revised, "relations", "img"),
    _page_per_record("jaxlink's JSON", native.parse, "entities"),
    _module("EasyOCR JSON", "lists"),
)
WRITERS: dict[OutputFormat, Writer] = {
    "json": Writer(".jsonl", lambda form: json_line(native.dump(form))),
    # Excel needs the byte-order mark to read a CSV as UTF-8.
    "csv": Writer(".csv", native.dump_csv, native.dump_csv(None), encoding="utf-8-sig"),
    "xlsx": Writer(".xlsx", xlsx.render, pack=xlsx.pack),
    "funsd": Writer(".json", lambda form: json_line(funsd.dump(form)), file_per_page=True),
    "label-studio": Writer(
        ".json",
        lambda form: json_line(tasks.dump(form)),
        opening="[",
        between=",",
        closing="]\n",
        companion=Companion("labelling-config.xml", tasks.CONFIG, tasks.ADVICE),
    ),
}


def picture_reader(source: Source) -> Reader | None:
    """This looks only at the start of the file."""
    if CONTAINER.recognises(source):
        return None
    return next((reader for reader in PICTURES if reader.recognises(source)), None)


def reader_for(source: Source) -> Reader:
    if source.options.scan and not (picture_reader(source) or CONTAINER.recognises(source)):
        raise JaxlinkError("is not an image or a PDF, so it cannot be given as a scan")
    for reader in READERS:
        if reader.recognises(source):
            return reader
    kind = f"JSON; the keys found are {', '.join(source.keys[:20]) or 'none'}" if source.is_json else "file"
    *others, last = dict.fromkeys(reader.name for reader in READERS if reader.name)
    raise JaxlinkError(f"unknown kind of {kind}; expected {', '.join(others)} or {last}")
