"""Cloud Vision's text detection: one response, a batch of images, or the pages of a PDF or TIFF."""

from collections.abc import Iterator
from typing import Any

from jaxlink.document.form import Form, Word
from jaxlink.errors import JaxlinkError
from jaxlink.io.confidence import Share
from jaxlink.io.formats import runs, schema, services
from jaxlink.io.formats.google.polygons import BoundingPoly
from jaxlink.io.formats.schema import Count, Number, Text
from jaxlink.io.formats.services import Failure, Message, has, named
from jaxlink.io.source import Pages, Source

_NO_BREAK = ("UNKNOWN", "0")
_HYPHEN = ("HYPHEN", "4")


class _Break(Message):
    kind: str = named("type", "type_", default="UNKNOWN")


class _Property(Message):
    detected_break: _Break = _Break.model_construct()


class _Symbol(Message):
    text: Text = ""
    property: _Property = _Property.model_construct()


class _Word(Message):
    bounding_box: BoundingPoly
    symbols: list[_Symbol] = []
    confidence: Share = None
    """Plain text detection gives none, which the client libraries write as 0."""


class _Paragraph(Message):
    words: list[_Word] = []


class _Block(Message):
    paragraphs: list[_Paragraph] = []


class _Page(Message):
    width: Number = 0.0
    height: Number = 0.0
    blocks: list[_Block] = []


class _FullText(Message):
    pages: list[_Page] = []


class _Annotation(Message):
    description: Text = ""
    bounding_poly: BoundingPoly = BoundingPoly.model_construct()


class _Context(Message):
    page_number: Count = 0


class _Response(Message):
    full_text_annotation: _FullText = _FullText.model_construct()
    text_annotations: list[_Annotation] = []
    context: _Context = _Context.model_construct()
    error: Failure | None = None


def _is_full_text(data: Any) -> bool:
    page = services.first_page(data)
    return has(page, "blocks") and has(page, "width") and has(data, "text")


def _is_annotation(data: Any) -> bool:
    return has(data, "description") and has(data, "bounding_poly")


def recognises(source: Source) -> bool:
    first = services.first(source.records, "responses")
    blank = source.has("responses") and (first is None or has(first, "error", "context"))
    return (
        blank or has(first, "full_text_annotation", "text_annotations") or _is_full_text(first) or _is_annotation(first)
    )


def read(source: Source) -> Pages:
    """Users also save just one of a response's two annotations."""
    records = [{"textAnnotations": source.records}] if _is_annotation(source.records[0]) else source.records
    results = (data for data in services.unwrapped(records, "responses") if data is not None)
    for place, data in enumerate(results, 1):
        response = _Response.model_validate({"fullTextAnnotation": data} if _is_full_text(data) else data)
        number = response.context.page_number or place
        if response.error:
            yield JaxlinkError(f"page {number}: Vision reported an error ({response.error})")
        elif pages := response.full_text_annotation.pages:
            yield from (_form(page, own) for own, page in enumerate(pages, number))
        else:
            yield _plain_form(response.text_annotations, number)


def _form(page: _Page, number: int) -> Form:
    size = schema.size(page.width, page.height)
    found = [word for block in page.blocks for paragraph in block.paragraphs for word in paragraph.words]
    placed = [(word, outline) for word in found if word.symbols and (outline := word.bounding_box.outline(size))]
    breaks = [word.symbols[-1].property.detected_break.kind for word, _ in placed]
    knows_breaks = any(kind not in _NO_BREAK for kind in breaks)

    def pieces() -> Iterator[tuple[Word, bool]]:
        for (word, outline), kind in zip(placed, breaks, strict=True):
            text = "".join(symbol.text for symbol in word.symbols) + "-" * (kind in _HYPHEN)
            yield (
                Word(text, schema.box(outline), confidence=word.confidence or None),
                knows_breaks and kind in _NO_BREAK,
            )

    angle = runs.angle_of_outlines(outline for _, outline in placed)
    return Form(words=tuple(runs.glued(pieces())), page=number, size=size, angle=angle)


def _plain_form(annotations: list[_Annotation], number: int) -> Form:
    """The first annotation is the whole text, which shows where spaces are. The others are its words.

    Users may have left the first out.
    """
    has_whole = len(annotations) > 1 and annotations[1].description in annotations[0].description
    whole, words = (annotations[0].description, annotations[1:]) if has_whole else ("", annotations)
    placed = [(own.description, outline) for own in words if (outline := own.bounding_poly.outline(None))]

    def pieces() -> Iterator[tuple[Word, bool]]:
        end = 0
        for text, outline in placed:
            start = whole.find(text, end, end + len(text) + 8)
            end = start + len(text) if start >= 0 else end
            yield Word(text, schema.box(outline)), start >= 0 and bool(whole[end : end + 1].strip())

    angle = runs.angle_of_outlines(outline for _, outline in placed)
    return Form(words=tuple(runs.glued(pieces())), page=number, angle=angle)
