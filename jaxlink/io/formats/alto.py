"""ALTO XML of any version, under whatever namespace."""

import re
from dataclasses import replace
from typing import Annotated

from jaxlink.document.form import Box, Form, Word
from jaxlink.errors import JaxlinkError, blaming
from jaxlink.io.confidence import TESSERACT, Curve, Share
from jaxlink.io.formats import markup, runs, schema
from jaxlink.io.formats.markup import Element
from jaxlink.io.formats.schema import HINT, Number, Record, Shape
from jaxlink.io.source import Pages, Source

_ROOT = re.compile(r"<(\w{1,40}:)?alto[\s>]")
_PERCENTAGE = re.compile(r"0\.([1-9]?\d|100)")
_POINTS = {"mm10": 254 / 72, "inch1200": 1200 / 72}
"""The length of a point in each unit. In pixels it is not known."""


class _Attributes(Record):
    HPOS: Number | None = None
    VPOS: Number | None = None
    WIDTH: Number | None = None
    HEIGHT: Number | None = None
    POINTS: Shape | None = None
    ROTATION: Annotated[Number, HINT] = 0.0
    """Counter-clockwise."""
    CONTENT: str = ""
    WC: Share = None
    STYLE: str = ""
    FONTSTYLE: str = ""
    FONTSIZE: Annotated[Number, HINT] = 0.0

    def box(self) -> Box | None:
        if self.HPOS is None or self.VPOS is None or self.WIDTH is None or self.HEIGHT is None:
            return schema.box(self.POINTS) if self.POINTS else None
        return self.HPOS, self.VPOS, self.HPOS + self.WIDTH, self.VPOS + self.HEIGHT


def recognises(source: Source) -> bool:
    return source.is_markup and _ROOT.search(source.text) is not None


def read(source: Source) -> Pages:
    root, chance = markup.parse(source), markup.calibration(source)
    styles = {style.get("ID"): _attributes(style) for style in root.iter("{*}TextStyle")}
    point = _POINTS.get(root.findtext(".//{*}MeasurementUnit", "").strip())
    pages = list(root.iter("{*}Page"))
    if not pages:
        raise JaxlinkError("the ALTO file has no Page")
    for number, page in enumerate(pages, 1):
        lines = [_words(line, styles, chance) for line in page.iter("{*}TextLine")]
        words = [word for line in lines for word in line]
        if not (styles or any(word.bold for word in words)):
            words = [replace(word, bold=None) for word in words]
        angle = runs.angle_of_lines(lines, [-_attributes(block).ROTATION for block in page.iter("{*}TextBlock")])
        own = _attributes(page)
        yield Form(
            words=runs.in_page_unit(words, point), page=number, size=schema.size(own.WIDTH, own.HEIGHT), angle=angle
        )


def _attributes(element: Element) -> _Attributes:
    given = {name: value for name, value in element.items() if value}
    if "HPOS" not in given and (polygon := element.find("{*}Shape/{*}Polygon")) is not None:
        given["POINTS"] = re.findall(r"[^\s,()]+", polygon.get("POINTS", ""))
    with blaming(f"line {element.sourceline}"):
        return _Attributes.model_validate(given)


def _words(line: Element, styles: dict[str, _Attributes], chance: Curve) -> list[Word]:
    """A line's words, or the line as a whole where they have no boxes."""
    strings = [(e, own) for e in line.iterchildren("{*}String") if (own := _attributes(e)).CONTENT.strip()]
    texts = [own.CONTENT.strip() for _, own in strings]
    if texts and line.find("{*}HYP") is not None:
        texts[-1] = texts[-1].removesuffix("-") + "-"
    boxes = [box for _, own in strings if (box := own.box())]
    if len(boxes) < len(strings):
        if not (box := _attributes(line).box()):
            raise JaxlinkError(f"line {line.sourceline}: neither the TextLine nor its Strings have a position")
        return [Word(" ".join(texts), box)]
    words = []
    for (element, own), text, box in zip(strings, texts, boxes, strict=True):
        names = (name for holder in (element, *element.iterancestors()) for name in holder.get("STYLEREFS", "").split())
        inherited = [styles[name] for name in names if name in styles]
        size = next((style.FONTSIZE for style in inherited if style.FONTSIZE > 0), None)
        bold = "bold" in own.STYLE or any("bold" in style.FONTSTYLE for style in inherited[:1])
        score = _score(element, own.WC) if chance is TESSERACT else own.WC
        words.append(Word(text, box, size, bold, None if score is None else chance(score)))
    return words


def _score(element: Element, given: float | None) -> float | None:
    """Tesseract, known by its ids, writes a percentage after `0.`, so that its 7% is `0.7` and its 70% is `0.70`."""
    percentage = _PERCENTAGE.fullmatch(element.get("WC", ""))
    return int(percentage[1]) / 100 if percentage and element.get("ID", "").startswith("string_") else given
