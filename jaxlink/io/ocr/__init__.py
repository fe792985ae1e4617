"""The words of an image, whichever way up the page lies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from PIL import Image
from threadpoolctl import ThreadpoolController

from jaxlink.document import geometry
from jaxlink.document.form import Form, Word
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.io.graphics.boxed import read_boxed
from jaxlink.io.graphics.options import reread
from jaxlink.io.graphics.pixels import dark_on_light, with_graphics
from jaxlink.io.graphics.typed import with_typed
from jaxlink.io.image import count_pages, load
from jaxlink.io.ocr import merging, passes, rapid, scripts, tesseract
from jaxlink.io.ocr.lines import Line, Quad, corners, without_stains
from jaxlink.io.ocr.rapid import installed, use_threads
from jaxlink.io.source import Pages, Source

__all__ = ["REVISION", "installed", "read_image", "read_words", "recognise", "use_threads"]

REVISION = 9
"""Raise this with any change to what `recognise` returns: cached results carry it."""


def recognise(image: Image.Image, languages: Sequence[str] = ()) -> Form:
    """All that a page shows, in its pixels."""
    # After each of NumPy's small products, its threads would spin on the cores that the networks need.
    with _thread_pools().limit(limits=1, user_api="blas"):
        first, read = read_words(image, languages), partial(_read_lines, tesseract.packs(languages))
        grey = dark_on_light(image, first)
        form = with_graphics(read_boxed(grey, first, read), grey)
        return with_typed(reread(grey, form, set(first.words), read))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def read_words(image: Image.Image, languages: Sequence[str] = ()) -> Form:
    """The words of a page, with boxes in its pixels. Without `languages`, a script that RapidOCR lacks is refused."""
    packs = tesseract.packs(languages)
    read = partial(_read_in, packs) if packs else rapid.read
    small, lines = passes.read_legibly(image, read)
    angle, lines = passes.read_upright(small, lines, read)
    if packs:
        scripts.check_read(lines, packs)
    else:
        scripts.check_known(lines)
        lines = list(map(without_stains, lines))
    return _form([line for line in lines if line.words], angle, small.size, image.size)


def _read_in(packs: Sequence[str], image: Image.Image) -> list[Line]:
    return merging.reread(rapid.read(image), packs)


def _read_lines(packs: Sequence[str], pictures: Sequence[Image.Image]) -> list[list[Word]]:
    """The words in each picture of one level line."""
    frame = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])
    lines = [rapid.engine().read_line(np.asarray(picture.convert("RGB")), frame * picture.size) for picture in pictures]
    return [_words(line, np.asarray) for line in (merging.reread(lines, packs) if packs else lines)]


def _words(line: Line, move: Callable[[Quad], Quad]) -> list[Word]:
    boxes = (geometry.polygon_box(move(corners(word, line)).round(1).tolist()) for word in line.words)
    return [Word(word.text, box, confidence=word.confidence) for word, box in zip(line.words, boxes, strict=True)]


def _form(lines: list[Line], angle: int, read_size: tuple[int, int], size: tuple[int, int]) -> Form:
    """The lines were read on the page at `read_size`, turned back by `angle`."""
    centre = np.array(read_size[:: -1 if angle % 180 else 1]) / 2

    def restore(quad: Quad) -> Quad:
        return (geometry.turn(quad - centre, angle) / read_size + 0.5) * size

    words = [word for line in lines for word in _words(line, restore)]
    skew = geometry.text_angle(np.array([line.quad[1] - line.quad[0] for line in lines]).reshape(-1, 2))
    return Form(words=tuple(words), size=size, angle=angle + skew)


def read_image(source: Source) -> Pages:
    """A page that is damaged or refused costs only that page."""
    count, languages = count_pages(source.content), source.options.languages
    if count == 1:
        yield recognise(load(source.content), languages)
        return
    # What is not installed is named once, and not for every page.
    rapid.engine()
    tesseract.packs(languages)
    for page in range(1, count + 1):
        try:
            with blaming(f"page {page}"):
                yield replace(recognise(load(source.content, page), languages), page=page)
        except JaxlinkError as error:
            yield error
