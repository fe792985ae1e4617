"""hOCR, in XHTML or HTML, whole or as a fragment. A line counts only where it has no words."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator

from jaxlink.document.form import Form, Word
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.io.confidence import Curve, Percentage
from jaxlink.io.formats import markup, runs, schema
from jaxlink.io.formats.markup import Element
from jaxlink.io.formats.schema import Number, Record, Shape
from jaxlink.io.source import Pages, Source

_CLASS = re.compile(r"""class\s?=\s?["']?[\w -]{0,80}\bocrx?_(page|line|word)\b""", re.IGNORECASE)
_PROPERTY = re.compile(r'(\w+)((?:"[^"]*"|[^;])*)')
_WORDS = {"ocrx_word", "ocr_word"}
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_CHOICES = ("lstm_choices_", "timestep", "symbol_", "choice_")
"""How the ids of Tesseract's other readings start. The standard's own are in `del`."""

_Split = BeforeValidator(str.split)


class _Title(Record):
    bbox: Annotated[Shape, _Split] | None = None
    poly: Annotated[Shape, _Split] | None = None
    textangle: Number = 0.0
    baseline: Annotated[list[Number], _Split] = []
    scan_res: Annotated[list[Number], _Split] = []
    x_wconf: Percentage = None
    x_fsize: Number = 0.0
    x_font: str = ""

    def angle(self) -> float:
        """`textangle` is counter-clockwise, and a straight baseline is its slope and its offset."""
        return math.degrees(math.atan(self.baseline[0] if len(self.baseline) == 2 else 0)) - self.textangle


def recognises(source: Source) -> bool:
    return source.is_markup and _CLASS.search(source.text) is not None


def read(source: Source) -> Pages:
    if source.text.count("<div") > source.text.count("</div") + len(re.findall(r"<div[^<>]*/>", source.text)):
        raise JaxlinkError("the hOCR is truncated: a div is never closed")
    root = markup.parse(source, html=True)
    pages = [element for element in root.xpath("//*[contains(@class, 'ocr_page')]") if "ocr_page" in _classes(element)]
    for number, page in enumerate(pages or [root], 1):
        yield _form(page, number, markup.calibration(source))


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _title(element: Element) -> _Title:
    with blaming(f"line {element.sourceline}"):
        return _Title.model_validate({name: own.strip() for name, own in _PROPERTY.findall(element.get("title", ""))})


def _form(page: Element, number: int, chance: Curve) -> Form:
    lines: dict[Element, list[Word]] = defaultdict(list)
    for element in _runs(page):
        is_word = bool(_classes(element) & _WORDS)
        if word := _word(element, chance):
            lines[element.getparent() if is_word else element].append(word)
    words = [word for line in lines.values() for word in line]
    if not any(word.bold for word in words):  # Most engines never mark it.
        words = [replace(word, bold=None) for word in words]
    title = _title(page)
    size = schema.size(*schema.box(title.bbox)[2:]) if title.bbox else None
    point = title.scan_res[-1] / 72 if title.scan_res else None
    angle = runs.angle_of_lines(lines.values(), [_title(line).angle() for line in lines])
    return Form(words=runs.in_page_unit(words, point), page=number, size=size, angle=angle)


def _runs(element: Element) -> list[Element]:
    """The innermost words and lines."""
    if element.tag == "del":
        return []
    inner = [run for child in element for run in _runs(child)]
    return inner or ([element] if _classes(element) & (_WORDS | _LINES) else [])


def _text(element: Element) -> str:
    if element.tag == "del" or element.get("id", "").startswith(_CHOICES):
        return ""
    pieces = [element.text or "", *(piece for child in element for piece in (_text(child), child.tail or ""))]
    # Tesseract puts each character's element on a line of its own.
    spelled = _classes(element) & _WORDS and any("ocrx_cinfo" in _classes(child) for child in element)
    return "".join(map(str.strip, pieces) if spelled else pieces)


def _word(element: Element, chance: Curve) -> Word | None:
    text, title = " ".join(_text(element).split()), _title(element)
    if not text:
        return None
    if not (shape := title.bbox or title.poly):
        raise JaxlinkError(f"line {element.sourceline}: the text {text!r:.40} has no bbox")
    bold = "bold" in title.x_font.lower() or next(element.iter("strong", "b"), None) is not None
    confidence = None if title.x_wconf is None else chance(title.x_wconf / 100)
    return Word(text, schema.box(shape), max(title.x_fsize, 0) or None, bold, confidence)
