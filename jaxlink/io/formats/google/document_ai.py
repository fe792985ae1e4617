"""Document AI's `Document`: alone, in a response, or as a shard of a batch's output."""

import re
from collections.abc import Iterator
from statistics import mode
from typing import Any

from jaxlink.document import ticks
from jaxlink.document.form import Form, Word
from jaxlink.errors import JaxlinkError
from jaxlink.io.confidence import Share
from jaxlink.io.formats import pairing, runs, schema, services
from jaxlink.io.formats.google.polygons import BoundingPoly
from jaxlink.io.formats.schema import Count, Number
from jaxlink.io.formats.services import Failure, Message, has, named
from jaxlink.io.source import Pages, Source

_TICKS = {"filled_checkbox": ticks.TICKED, "unfilled_checkbox": ticks.UNTICKED}
_TURNS = {"PAGE_RIGHT": 90, "PAGE_DOWN": 180, "PAGE_LEFT": 270, "2": 90, "3": 180, "4": 270}
_BOLD = 700
_UNSPACED = re.compile(r"\S\S").match


class _Segment(Message):
    start_index: Count = 0
    end_index: Count = 0


class _Anchor(Message):
    text_segments: list[_Segment] = []
    content: str = ""


class _Layout(Message):
    text_anchor: _Anchor = _Anchor.model_construct()
    bounding_poly: BoundingPoly = BoundingPoly.model_construct()
    confidence: Share = None
    orientation: str = ""


class _Style(Message):
    pixel_font_size: Number = 0.0
    bold: bool = False
    font_weight: Number = 0.0


class _Element(Message):
    layout: _Layout
    style_info: _Style | None = None
    kind: str = named("type", "type_", default="")


class _Field(Message):
    field_name: _Layout = _Layout.model_construct()
    field_value: _Layout = _Layout.model_construct()
    value_type: str = ""


class _Dimension(Message):
    width: Number = 0.0
    height: Number = 0.0


class _Image(_Dimension):
    content: Any = None


class _Page(Message):
    page_number: Count = 0
    dimension: _Dimension = _Dimension.model_construct()
    image: _Image = _Image.model_construct()
    tokens: list[_Element] = []
    lines: list[_Element] = []
    visual_elements: list[_Element] = []
    form_fields: list[_Field] = []

    def has_text(self) -> bool:
        return bool(self.tokens or self.lines or self.form_fields)


class _Shard(Message):
    text_offset: Count = 0


class _Document(Message):
    text: str = ""
    pages: list[_Page] = []
    shard_info: _Shard = _Shard.model_construct()
    error: Failure | None = None


def recognises(source: Source) -> bool:
    document = services.first(source.records, "document")
    page = services.first_page(document)
    masked = has(document, "document_layout", "shard_info") or (has(document, "text") and has(document, "entities"))
    return has(page, "dimension", "tokens", "form_fields") or masked


def read(source: Source) -> Pages:
    # Node's library gives a response in a list with two nulls.
    for document in map(_Document.model_validate, filter(None, services.unwrapped(source.records, "document"))):
        if document.text.strip() and document.pages and not any(map(_Page.has_text, document.pages)):
            raise JaxlinkError("the Document AI result has no words; add `pages.tokens` to the request's field mask")
        start = _start(document)
        for number, page in enumerate(document.pages, 1):
            yield _form(page, page.page_number or number, document.text, start)
        if document.error:
            yield JaxlinkError(f"Document AI reported an error ({document.error})")
        elif not document.pages:
            yield JaxlinkError("the Document AI result has no pages; use a processor and a field mask that give words")


def _start(document: _Document) -> int:
    """The index of the text's first character. A shard's indices may count from its own start or the document's."""
    layouts = (element.layout for page in document.pages for element in page.tokens or page.lines)
    segments = [segment for layout in layouts for segment in layout.text_anchor.text_segments]
    if all(segment.end_index <= len(document.text) for segment in segments):
        return 0
    if not document.text:
        raise JaxlinkError("the Document AI result has no text; add `text` to the request's field mask")
    offset = document.shard_info.text_offset
    start = offset if all(segment.start_index >= offset for segment in segments) else 0
    if any(segment.start_index - start > len(document.text) for segment in segments):
        raise JaxlinkError("the Document AI result has words beyond the end of its `text`, which may have been edited")
    return start


def _form(page: _Page, number: int, text: str, start: int) -> Form:
    size = schema.size(page.dimension.width, page.dimension.height) or schema.size(page.image.width, page.image.height)

    def text_of(layout: _Layout) -> str:
        spans = ((max(s.start_index - start, 0), max(s.end_index - start, 0)) for s in layout.text_anchor.text_segments)
        return "".join(text[first:end] for first, end in spans) or layout.text_anchor.content

    def word(layout: _Layout, shown: str | None = None, style: _Style | None = None) -> Word | None:
        outline, shown = layout.bounding_poly.outline(size), shown or text_of(layout).strip()
        em, bold = (max(style.pixel_font_size, 0), style.bold or style.font_weight >= _BOLD) if style else (0, None)
        return (
            Word(shown, schema.box(outline), em or None, bold, layout.confidence or None) if outline and shown else None
        )

    def pieces() -> Iterator[tuple[Word, bool]]:
        for token in page.tokens or page.lines:
            if found := word(token.layout, style=token.style_info):
                ends = [segment.end_index - start for segment in token.layout.text_anchor.text_segments]
                yield found, bool(ends) and _UNSPACED(text, ends[-1] - 1) is not None

    pairs = [
        (word(field.field_name), word(field.field_value, _TICKS.get(field.value_type))) for field in page.form_fields
    ]
    marks = [word(element.layout, _TICKS[element.kind]) for element in page.visual_elements if element.kind in _TICKS]
    marks += [value for field, (_, value) in zip(page.form_fields, pairs, strict=True) if field.value_type in _TICKS]
    words = tuple(runs.with_ticks(runs.glued(pieces()), list(filter(None, marks))))
    image = schema.decoded(page.image.content) if isinstance(page.image.content, str) else None
    return pairing.paired(Form(words=words, page=number, size=size, angle=_angle(page, size), image=image), pairs)


def _angle(page: _Page, size: tuple[float, float] | None) -> float:
    layouts = [element.layout for element in page.lines or page.tokens]
    measured = runs.angle_of_outlines(layout.bounding_poly.outline(size) for layout in layouts)
    turned = mode([_TURNS.get(layout.orientation, 0) for layout in layouts] or [0])
    return turned + round((measured + 45) % 90 - 45, 2) if turned else measured
