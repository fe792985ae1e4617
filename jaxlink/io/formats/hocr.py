"""hOCR, in XHTML or HTML, whole or as a fragment. A line or a block counts only where nothing in it has a box."""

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
from jaxlink.io.formats.schema import HINT, Number, Record, Shape
from jaxlink.io.source import Pages, Source

_CLASS = re.compile(r"""class\s?=\s?["']?[\w -]{0,80}\bocrx?_(page|line|word)\b""", re.IGNORECASE)
_PROPERTY = re.compile(r'(\w+)((?:"[^"]*"|[^;])*)')
_WORDS = {"ocrx_word", "ocr_word"}
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block"}
_CHOICES = ("lstm_choices_", "timestep", "symbol_", "choice_")
"""How the ids of Tesseract's other readings start. The standard's own are in `del`."""

_Split = BeforeValidator(str.split)


class _Title(Record):
    bbox: Annotated[Shape, _Split] | None = None
    poly: Annotated[Shape, _Split] | None = None
    textangle: Annotated[Number, HINT] = 0.0
    baseline: Annotated[list[Number], _Split, HINT] = []
    scan_res: Annotated[list[Number], _Split, HINT] = []
    x_wconf: Percentage = None
    x_confs: Annotated[list[Percentage], _Split] = []
    x_fsize: Annotated[Number, HINT] = 0.0
    x_font: str = ""

    def score(self) -> float | None:
        """The word's, or its least sure character's. The standard gives those as percentages, and kraken as shares."""
        if self.x_wconf is not None:
            return self.x_wconf / 100
        scores = [score for score in self.x_confs if score is not None]
        return min(scores) / (100 if max(scores) > 1 else 1) if scores else None

    def angle(self) -> float:
        """`textangle` is counter-clockwise, and a straight baseline is its slope and its offset."""
        return math.degrees(math.atan(self.baseline[0] if len(self.baseline) == 2 else 0)) - self.textangle


def recognises(source: Source) -> bool:
    return source.is_markup and _CLASS.search(source.text) is not None


def read(source: Source) -> Pages:
    if source.text.count("<div") > source.text.count("</div") + len(re.findall(r"<div[^<>]*/>", source.text)):
        raise JaxlinkError("the hOCR is truncated: a div is never closed")
    root = markup.parse(source, html=True)
    for number, (title, texts) in enumerate(_pages(root), 1):
        yield _form(title, texts, number, markup.calibration(source))


def _pages(root: Element) -> list[tuple[_Title, list[Element]]]:
    """Each page with the texts from its start to the next one's. docTR writes them after their page, not within it."""
    texts = {text for document in root.xpath("/*") for text in _texts(document)}
    pages = [(_Title(), list[Element]())]
    for element in root.xpath("//*[@class]"):
        if "ocr_page" in _classes(element):
            pages.append((_title(element), []))
        elif element in texts:
            pages[-1][1].append(element)
    return pages if pages[0][1] or len(pages) == 1 else pages[1:]


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _title(element: Element) -> _Title:
    with blaming(f"line {element.sourceline}"):
        return _Title.model_validate({name: own.strip() for name, own in _PROPERTY.findall(element.get("title", ""))})


def _form(title: _Title, texts: list[Element], number: int, chance: Curve) -> Form:
    lines: dict[Element, list[Word]] = defaultdict(list)
    blocks = list[Word]()
    for element in texts:
        word, classes = _word(element, chance), _classes(element)
        if classes & _BLOCKS:
            blocks += runs.wrapped(word.text, word.box)
        else:
            lines[element.getparent() if classes & _WORDS else element].append(word)
    words = [word for line in lines.values() for word in line] + blocks
    if not any(word.bold for word in words):  # Most engines never mark it.
        words = [replace(word, bold=None) for word in words]
    size = schema.size(*schema.box(title.bbox)[2:]) if title.bbox else None
    point = title.scan_res[-1] / 72 if title.scan_res else None
    angle = runs.angle_of_lines(lines.values(), [_title(line).angle() for line in lines])
    return Form(words=runs.in_page_unit(words, point), page=number, size=size, angle=angle)


def _texts(element: Element) -> list[Element]:
    """The innermost words, lines and blocks that have text. Where some have no box, the one around them counts."""
    if element.tag == "del":
        return []
    inner = [text for child in element for text in _texts(child)]
    if not _classes(element) & (_WORDS | _LINES | _BLOCKS):
        return inner
    if inner and (all(map(_has_box, inner)) or not _has_box(element)):
        return inner
    return [element] if _text(element).strip() else []


def _has_box(element: Element) -> bool:
    return any(name in ("bbox", "poly") for name, _ in _PROPERTY.findall(element.get("title", "")))


def _text(element: Element) -> str:
    if element.tag == "del" or element.get("id", "").startswith(_CHOICES):
        return ""
    pieces = [element.text or "", *(piece for child in element for piece in (_text(child), child.tail or ""))]
    # Tesseract puts each character's element on a line of its own.
    spelled = _classes(element) & _WORDS and any("ocrx_cinfo" in _classes(child) for child in element)
    return "".join(map(str.strip, pieces) if spelled else pieces)


def _word(element: Element, chance: Curve) -> Word:
    text, title = " ".join(_text(element).split()), _title(element)
    if not (shape := title.bbox or title.poly):
        raise JaxlinkError(f"line {element.sourceline}: the text {text!r:.40} has no bbox")
    bold = "bold" in title.x_font.lower() or next(element.iter("strong", "b"), None) is not None
    confidence = None if (score := title.score()) is None else chance(score)
    return Word(text, schema.box(shape), max(title.x_fsize, 0) or None, bold, confidence)
