"""Azure Document Intelligence, and Form Recognizer 2 before it, as REST and the client libraries save them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal

from jaxlink.document.form import Form, Word
from jaxlink.errors import JaxlinkError
from jaxlink.io.confidence import Share
from jaxlink.io.formats import pairing, runs, schema, services
from jaxlink.io.formats.schema import HINT, Count, Number, Text
from jaxlink.io.formats.services import Failure, Message, Outline, has, named
from jaxlink.io.source import Pages, Source

_WRAPPERS = ("analyze_result", "result", "body")
_OUTLINE = ("polygon", "bounding_box", "bounding_polygon")
_MARK = re.compile(":(un)?selected:")
_PLACEHOLDERS = (":barcode:", ":formula:")


class _Span(Message):
    offset: Count = named("offset", "index")
    length: Count


class _Word(Message):
    content: Text = named("content", "text")
    outline: Outline = named(*_OUTLINE)
    confidence: Share = None
    span: Annotated[_Span | None, HINT] = None


class _Line(_Word):
    words: list[_Word] = []


class _Mark(Message):
    state: Literal["selected", "unselected"]
    outline: Outline = named(*_OUTLINE)
    confidence: Share = None


class _Region(Message):
    page_number: Count
    outline: Outline = named(*_OUTLINE)


class _Element(Message):
    content: Text = named("content", "text", default="")
    bounding_regions: list[_Region] = []
    bounding_box: Annotated[Outline | None, HINT] = None
    """Version 2 has this, and lists its pairs by page."""

    def part(self, page: int) -> Word | None:
        points = [point for region in self.bounding_regions if region.page_number == page for point in region.outline]
        text = _MARK.sub(lambda mark: runs.tick(not mark[1]), self.content)
        return Word(text, schema.box(outline)) if (outline := points or self.bounding_box) else None


class _Pair(Message):
    key: _Element
    value: _Element = _Element.model_construct()


class _PageResult(Message):
    page: Count
    key_value_pairs: list[_Pair] = []


class _Page(Message):
    number: Count = named("page_number", "page", default=1)
    angle: Number | None = named("angle", "text_angle", default=None)
    width: Number = 0.0
    height: Number = 0.0
    words: list[_Word] = []
    lines: list[_Line] = []
    selection_marks: list[_Mark] = []


class _Style(Message):
    font_weight: Annotated[str | None, HINT] = None
    spans: Annotated[list[_Span], HINT] = []


class _Result(Message):
    pages: list[_Page] = named("pages", "read_results", default=[])
    key_value_pairs: list[_Pair] = []
    page_results: list[_PageResult] = []
    styles: list[_Style] = []
    errors: list[Failure] = []
    typed: Any = named("document_results", "fields", default=None)
    """Version 2's typed fields. Unless it is asked for its text too, it gives pages without any."""

    def lacks_text(self) -> bool:
        has_text = any(page.words or page.lines for page in self.pages)
        return not self.pages or (_has_values(self.typed) and not has_text)


def _has_values(typed: Any) -> bool:
    fields = [services.member(document, "fields") for document in typed] if isinstance(typed, list) else [typed]
    return any(any(own.values()) for own in fields if isinstance(own, dict))


class _Operation(Message):
    """One that has no result."""

    status: str
    error: Failure | None = None


def _is_page(data: Any) -> bool:
    return has(data, "page_number") and has(data, "unit", "words", "spans")


def _is_operation(data: Any) -> bool:
    return has(data, "status") and has(data, "created_date_time")


def recognises(source: Source) -> bool:
    if source.has(*services.spellings("analyze_result")):
        return True
    result = services.first(source.records, *_WRAPPERS)
    return has(result, "read_results") or _is_page(services.first_page(result) or result) or _is_operation(result)


def read(source: Source) -> Pages:
    for data in services.unwrapped(source.records, *_WRAPPERS):
        if _is_operation(data):
            operation = _Operation.model_validate(data)
            cause = operation.error or "fetch its result once it has succeeded"
            yield JaxlinkError(f"the Azure operation has no result; its status is {operation.status} ({cause})")
        else:
            yield from _pages(_Result.model_validate({"pages": [data]} if _is_page(data) else data))


def _pages(result: _Result) -> Iterator[Form | JaxlinkError]:
    if result.lacks_text() and not result.errors:
        raise JaxlinkError("the Azure result has no pages of text; with version 2, ask for it with includeTextDetails")
    pairs: dict[int, list[_Pair]] = defaultdict(list, {own.page: own.key_value_pairs for own in result.page_results})
    for pair in result.key_value_pairs:
        for number in {region.page_number for region in pair.key.bounding_regions + pair.value.bounding_regions}:
            pairs[number].append(pair)
    is_bold = _weights(result.styles)
    for page in result.pages:
        own = [(pair.key.part(page.number), pair.value.part(page.number)) for pair in pairs[page.number]]
        yield pairing.paired(_form(page, is_bold), own)
    yield from (JaxlinkError(f"Azure reported an error ({error})") for error in result.errors)


def _form(page: _Page, is_bold: Callable[[_Span | None], bool | None]) -> Form:
    found = page.words or [word for line in page.lines for word in line.words or [line]]
    printed = (word for word in found if word.content not in _PLACEHOLDERS)
    words = [Word(w.content, schema.box(w.outline), None, is_bold(w.span), w.confidence) for w in printed]
    marks = [
        Word(runs.tick(mark.state == "selected"), schema.box(mark.outline), confidence=mark.confidence)
        for mark in page.selection_marks
    ]
    angle = runs.angle_of_outlines(w.outline for w in found) if page.angle is None else runs.stated_angle(page.angle)
    size = schema.size(page.width, page.height)
    return Form(words=tuple(runs.with_ticks(words, marks)), page=page.number, size=size, angle=angle)


def _weights(styles: list[_Style]) -> Callable[[_Span | None], bool | None]:
    """Whether the text at a span is bold. Only a result with the feature `styleFont` says."""
    known = any(style.font_weight for style in styles)
    bold = sorted(
        (s.offset, s.offset + s.length) for style in styles if style.font_weight == "bold" for s in style.spans
    )

    def is_bold(span: _Span | None) -> bool | None:
        if not (known and span):
            return None
        before = bisect_right(bold, span.offset, key=lambda ends: ends[0])
        return before > 0 and span.offset < bold[before - 1][1]

    return is_bold
