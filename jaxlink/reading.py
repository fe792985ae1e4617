"""From a path to forms. A file's kind is recognised by its content, never by its name."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from jaxlink import geometry, ocr
from jaxlink.errors import JaxlinkError, blaming, gathered
from jaxlink.form import Form, Word
from jaxlink.formats import funsd, image, label_studio, native, paddle, pdf, sibr, tesseract, textract
from jaxlink.storage import parse_json

MAX_TEXT_BYTES = 512 * 2**20
CONFIG_FILE = "labelling-config.xml"
"""It lies beside tasks for Label Studio."""

_WORDS_OF_A_TYPED_PAGE = 30
"""With this many words of its own, a PDF page on a picture, such as a letterhead, is read without the OCR extra too."""
_NOT_PAGES = {"thumbs.db", "desktop.ini", "__macosx", CONFIG_FILE}
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".PNG", ".JPG")
_KNOWN = (
    "an image, a PDF, Tesseract TSV, or JSON from FUNSD, XFUND, SIBR, PaddleOCR, RapidOCR, Textract, Label Studio "
    "or jaxlink"
)


def read(path: str | os.PathLike[str], scan: bool = False) -> list[Form]:
    """The pages of a file, or of all the files in a folder. With `scan`, a PDF is read by OCR alone."""
    return [form for file in files([Path(path)]) for form in read_file(file, scan)]


def files(paths: Iterable[Path], skip: Path | None = None) -> Iterator[Path]:
    """The paths, with each folder replaced by the files below it, less hidden files and the folder `skip`."""
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        with blaming(path):
            entries = sorted(path.iterdir())
        for entry in entries:
            hidden = entry.name.startswith((".", "~$")) or entry.name.lower() in _NOT_PAGES
            loops = entry.is_symlink() and path.resolve().is_relative_to(entry.resolve())
            if not (hidden or loops or (skip and entry.is_dir() and entry.resolve() == skip.resolve())):
                yield from files([entry], skip)


def read_file(path: Path, scan: bool = False) -> list[Form]:
    with blaming(path), path.open("rb") as file:
        head = file.read(1024)
        if image.recognises(head):
            pages = range(1, image.count_pages(path) + 1)
            forms = [replace(ocr.recognise(image.load(path, page)), page=page, image=path) for page in pages]
        elif pdf.recognises(head):
            forms = [replace(form, image=path) for form in _read_pdf(path, scan)]
        elif scan:
            raise JaxlinkError("is not an image or a PDF, so it cannot be given as a scan")
        else:
            forms = [with_image(form, path) for form in _read_text(head + file.read(MAX_TEXT_BYTES))]
    return [replace(form, source=form.source or str(path)) for form in forms]


def is_picture(path: Path) -> bool:
    with blaming(path), path.open("rb") as file:
        head = file.read(1024)
    return image.recognises(head) or pdf.recognises(head)


def picture(form: Form) -> Image.Image | None:
    """The page as it looks, if the form has an image or a PDF."""
    if form.image is None:
        return None
    if isinstance(form.image, bytes):
        with blaming(form.title):
            return image.load(form.image)
    with blaming(form.image), form.image.open("rb") as file:
        if image.recognises(file.read(1024)):
            return image.load(form.image, 1 if form.name else form.page)
        with pdf.opened(form.image) as document:
            return pdf.render(document, form.page)


def _read_pdf(path: Path, scan: bool) -> Iterator[Form]:
    with pdf.opened(path) as document:
        for number in range(1, len(document) + 1):
            form, scanned = pdf.read_page(document, number)
            if scan:
                form = replace(form, entities=(), words=())
            elif len(form.words) >= _WORDS_OF_A_TYPED_PAGE and not ocr.installed():
                scanned = False
            yield _add_ocr(form, pdf.render(document, number)) if scan or scanned else form


def _add_ocr(form: Form, shown: Image.Image) -> Form:
    """Add the words that a page shows where its text layer and its fields have none."""
    found = ocr.recognise(shown)
    boxes = geometry.as_array(word.box for word in found.words) * (form.size or shown.size)[0] / shown.width
    known = geometry.as_array(form.boxes())
    words = []
    for word, box in zip(found.words, boxes, strict=True):
        if geometry.shared_area(box, known).sum() <= 0.3 * (box[2:] - box[:2]).prod():
            words.append(Word(word.text, tuple(box.round(2).tolist())))
    angle = found.angle if len(words) > len(form.words) else form.angle
    return replace(form, words=(*form.words, *words), angle=angle)


def _read_text(content: bytes) -> Iterable[Form]:
    if len(content) > MAX_TEXT_BYTES:
        raise JaxlinkError(f"is not an image or a PDF, and is over the limit of {MAX_TEXT_BYTES >> 20} MB for text")
    encoding = json.detect_encoding(content)
    if b"\0" in content[:1024] and encoding.startswith("utf-8"):
        raise JaxlinkError(f"unknown kind of file; expected {_KNOWN}")
    text = content.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise JaxlinkError("the file is empty")
    if tesseract.recognises(text):
        return tesseract.parse(text)
    if paddle.recognises_labels(text):
        return paddle.parse_labels(text)
    if not text.lstrip().startswith(("{", "[", "null")):
        raise JaxlinkError(f"unknown kind of file; expected {_KNOWN}")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) > 1 and all(line[0] + line[-1] == "{}" for line in lines):
        return _read_json([parse_json(line) for line in lines])
    return _read_json(parse_json(text))


def _read_json(data: Any) -> Iterable[Form]:
    items = data if isinstance(data, list) else [data]
    first = items[0] if items else None
    if _has(first, "annotation_id", "annotator"):
        raise JaxlinkError("is Label Studio's JSON-MIN export, which leaves out the relations; export as JSON")
    if _has(first, "data", "annotations", "predictions") and not _has(first, "form", "entities", "images"):
        return label_studio.parse(items)
    if first is None or _has(first, "transcription", "txt"):
        return [paddle.parse_rows(data)]
    if _has(first, "Blocks"):
        return textract.parse(items)
    if _has(first, "documents") and isinstance(data, dict) and isinstance(data["documents"], list):
        items = data["documents"]
    forms = gathered(partial(_read_page, item) for item in items)
    unnumbered = len({(form.source, form.name, form.page) for form in forms}) < len(forms)
    return [replace(form, page=page) for page, form in enumerate(forms, 1)] if unnumbered else forms


def _has(data: Any, *keys: str) -> bool:
    return isinstance(data, dict) and any(key in data for key in keys)


def _read_page(data: Any) -> Form:
    if _has(data, "res"):
        data = data["res"]
    parsers = {
        "form": funsd.parse,
        "document": funsd.parse_xfund,
        "rec_texts": paddle.parse_recognised,
        "ocr_info": paddle.parse_rows,
        "relations": sibr.parse_revised,
        "img": sibr.parse_revised,
        "entities": native.parse,
    }
    for key, parse in parsers.items():
        if _has(data, key):
            return parse(data)
    found = f"; the keys found are {', '.join(list(data)[:20]) or 'none'}" if isinstance(data, dict) else ""
    raise JaxlinkError(f"unknown kind of JSON{found}; expected {_KNOWN}")


def with_image(form: Form, path: Path) -> Form:
    """Note the image that lies where data sets keep it. It serves for drawing and `eval --given scan` alone."""
    if form.image:
        return form
    if Path(form.source).stem == path.stem and os.path.isfile(form.source) and is_picture(Path(form.source)):  # noqa: PTH113
        return replace(form, image=Path(form.source))
    names = [Path(form.name).name] if form.name else [path.stem + suffix for suffix in _IMAGE_SUFFIXES]
    folders = (path.parent, path.parent / "image", path.with_suffix(""), path.absolute().parent.parent / "images")
    found = (folder / name for folder in folders for name in names if os.path.isfile(folder / name))  # noqa: PTH113
    return replace(form, image=next((file for file in found if file != path), None))
