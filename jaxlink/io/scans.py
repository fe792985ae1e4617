"""A page as OCR reads its picture, and the cache that keeps such readings of data sets."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import numpy as np

from jaxlink.document.form import Form
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.io import ocr, reading
from jaxlink.io.formats import native
from jaxlink.io.formats.schema import json_line
from jaxlink.io.graphics import rules
from jaxlink.system.storage import cache_folder, parse_json, read_checked, write_checked


def scan(form: Form, cache: bool = False) -> Form:
    """The words and graphics that OCR finds on a page's picture, in the page's unit.

    `cache` keeps the text on disk. It is for data sets, whose pages are read again in every run.
    """
    found = _recall(form) if cache else _recognise(form)
    scale = np.tile(np.divide(form.size, found.size), 2) if form.size and found.size else np.ones(4)
    words = tuple(replace(word, box=tuple((scale * word.box).tolist())) for word in found.words)
    graphics = found.graphics and rules.moved(found.graphics, scale.__mul__)
    return replace(form, entities=(), links=(), words=words, angle=found.angle, graphics=graphics, tables=None)


def _recognise(form: Form) -> Form:
    picture = reading.picture(form)
    if picture is None:
        raise JaxlinkError(f"{form.title}: has no image to scan")
    with blaming(form.title):
        return ocr.recognise(picture)


def _recall(form: Form) -> Form:
    """The cached reading. One that is missing or damaged is made anew."""
    entry = _entry(form)
    with suppress(OSError):
        _make_private(entry.parent.parent)
    if content := read_checked(entry):
        return native.parse(parse_json(content))
    found = _recognise(form)
    # A cache that cannot be written, or cannot be kept private, only costs time.
    with suppress(JaxlinkError, OSError):
        _make_private(entry.parent.parent)
        entry.parent.mkdir(0o700, exist_ok=True)
        write_checked(entry, json_line(native.dump(found)).encode())
        entry.chmod(0o600)
    return found


def _entry(form: Form) -> Path:
    engine = "none"
    with suppress(PackageNotFoundError):
        engine = version("rapidocr")
    with blaming(form.title):
        content = form.image.read_bytes() if isinstance(form.image, Path) else form.image or b""
    name = f"{hashlib.sha256(content).hexdigest()[:32]}-{form.page}"
    return cache_folder() / "ocr" / f"{engine}-{ocr.REVISION}" / name


def _make_private(folder: Path) -> None:
    """Leave a folder, and all that it holds, to its owner alone."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        for path in (*folder.rglob("*"), folder):
            path.chmod(0o700 if path.is_dir() else 0o600)
