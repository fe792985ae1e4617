"""From a path or a file's content to forms, and from a form to its picture.

Only `read_file` knows a path, and a page's image is looked for only beside one. So content leads to no other file.
"""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from PIL import Image

from jaxlink.document.form import Form
from jaxlink.errors import IncompleteError, JaxlinkError, blaming
from jaxlink.io import image
from jaxlink.io.files import files
from jaxlink.io.formats import table
from jaxlink.io.options import STDIN, ReadOptions
from jaxlink.io.source import Source, read_whole

_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".PNG", ".JPG")
_DEFAULTS = ReadOptions()
_UNNAMED = "input"


def read(
    path: str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | io.IOBase,
    scan: bool = False,
    languages: Iterable[str] = (),
    name: str | None = None,
) -> list[Form]:
    """The pages of a file, of all the files in a folder, or of a file's content: bytes, or a file that is open.

    With `scan`, a PDF is read by OCR alone. `name` stands for content in results and messages, and is never opened.
    """
    options = ReadOptions(scan, (languages,) if isinstance(languages, str) else tuple(languages))
    if isinstance(path, bytes | bytearray | memoryview):
        return read_content(bytes(path), name or _UNNAMED, options)
    if not isinstance(path, str | os.PathLike):
        own = getattr(path, "name", None)
        return _read_stream(path, str(name or (own if isinstance(own, str | Path) else "") or _UNNAMED), options)
    if name is not None:
        raise JaxlinkError(f"{path}: a path is its own name; give a name only with bytes or an open file")
    forms, faults = list[Form](), list[str]()
    for file in files([Path(path)]):
        try:
            forms += read_file(file, options)
        except IncompleteError as error:
            forms += error.pages
            faults += error.args
    if faults:
        raise IncompleteError(*faults, pages=forms)
    return forms


def read_file(path: Path, options: ReadOptions = _DEFAULTS) -> list[Form]:
    """All the pages of a file. Where only some can be read, an `IncompleteError` holds those."""
    if path == STDIN:
        return _read_stream(sys.stdin.buffer if sys.stdin else io.BytesIO(), str(path), options)
    with blaming(path):
        file = path.open("rb")
    with file:
        if not file.seekable():
            return _read_stream(file, str(path), options)
        return _read(Source(path, file, options), str(path))


def read_content(content: bytes, name: str = _UNNAMED, options: ReadOptions = _DEFAULTS) -> list[Form]:
    """As `read_file`, but no file is opened: a page has a picture only if the content itself holds one."""
    return _read(Source(content, io.BytesIO(content), options), name)


def _read_stream(stream: object, name: str, options: ReadOptions) -> list[Form]:
    with blaming(name):
        content = read_whole(stream)
    return read_content(content, name, options)


def _read(source: Source, name: str) -> list[Form]:
    with blaming(name):
        reader = table.reader_for(source)
        pages = list(reader.read(source))

    def shown(form: Form) -> Path | bytes | None:
        if reader.render:
            return source.content
        return _image_of(form, source.content) if isinstance(source.content, Path) else form.image

    scanned = source.options.scan or reader.only_ocr
    found = (page for page in pages if isinstance(page, Form))
    forms = [replace(form, source=form.source or name, image=shown(form), scanned=scanned) for form in found]
    if faults := [f"{name}: {fault}" for page in pages if isinstance(page, JaxlinkError) for fault in page.args]:
        raise IncompleteError(*faults, pages=forms)
    return forms


@contextmanager
def _opened(content: Path | bytes, name: object) -> Iterator[Source]:
    with blaming(name), content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        yield Source(content, file, _DEFAULTS)


def is_picture(path: Path) -> bool:
    """Standard input is not looked at, since it can be read only once."""
    if path == STDIN:
        return False
    with _opened(path, path) as source:
        return table.picture_reader(source) is not None


def picture(form: Form) -> Image.Image | None:
    """The page as it looks, if the form has an image or a PDF."""
    if form.image is None:
        return None
    with _opened(form.image, form.image if isinstance(form.image, Path) else form.title) as source:
        reader = table.picture_reader(source)
        if reader is None or reader.render is None:
            raise JaxlinkError("is not an image or a PDF")
        # An image that came within another file shows just this page, whatever its number.
        alone = isinstance(form.image, bytes) and image.recognises(source) and image.count_pages(form.image) == 1
        return reader.render(form.image, 1 if form.name or alone else form.page)


def with_image(form: Form, path: Path) -> Form:
    """Note the image that lies where data sets keep it. It serves for drawing and `given="scan"` alone."""
    return replace(form, image=_image_of(form, path))


def _image_of(form: Form, path: Path) -> Path | bytes | None:
    """There are some thirty places to look in, and a `Path` for each would be slow."""
    if form.image:
        return form.image
    if os.path.isfile(form.source) and (own := Path(form.source)).stem == path.stem and is_picture(own):  # noqa: PTH113
        return own
    names = [Path(form.name).name] if form.name else [path.stem + suffix for suffix in _IMAGE_SUFFIXES]
    folders = (path.parent, path.parent / "image", path.with_suffix(""), path.absolute().parent.parent / "images")
    places = (f"{folder}{os.sep}{name}" for folder in filter(os.path.isdir, folders) for name in names)
    return next((file for file in map(Path, filter(os.path.isfile, places)) if file != path), None)
