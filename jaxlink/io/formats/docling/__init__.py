"""docling's `DoclingDocument`. It has boxes for paragraphs and cells, so those of their lines are estimates."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from jaxlink.document import ticks
from jaxlink.document.form import Box, Form, Word
from jaxlink.errors import JaxlinkError
from jaxlink.io.formats import pairing, runs, schema, services
from jaxlink.io.formats.docling.items import Document, Node, Place, Table
from jaxlink.io.source import Pages, Source

_WRAPPERS = ("document", "json_content")
"""Those of docling-serve."""
_TICKS = {"checkbox_selected": ticks.TICKED, "checkbox_unselected": ticks.UNTICKED}
_FILL = 0.7
"""The share of a cell's width and height that its text is taken to fill at most."""
_SIGN = re.compile(rf"\s*([{ticks.MARKS}{ticks.EMPTY_BOXES}]|\[[ xX]?\])")


def recognises(source: Source) -> bool:
    return services.member(services.first(source.records, *_WRAPPERS), "schema_name") == "DoclingDocument"


def read(source: Source) -> Pages:
    for document in map(Document.model_validate, services.unwrapped(source.records, *_WRAPPERS)):
        words, pairs = defaultdict[int, list[Word]](list), defaultdict[int, list[pairing.Pair]](list)
        for number, lines, pair in _contents(document):
            words[number] += lines
            pairs[number] += [pair] if pair else []
        for number, pair in (*_linked(document), *_fields(document)):
            pairs[number].append(pair)
        if not words and not pairs and (document.texts or document.tables or not document.pages):
            raise JaxlinkError("this docling document has no boxes; only those made of PDFs and images do")
        for number, page in sorted(document.pages.items()):
            size, image = schema.size(page.size.width, page.size.height), schema.embedded(page.image.uri)
            yield pairing.paired(Form(words=tuple(words[number]), page=number, size=size, image=image), pairs[number])


def _contents(document: Document) -> Iterator[tuple[int, list[Word], pairing.Pair | None]]:
    """The page and the lines of each text and cell, and the pair that a tick box makes with its option."""
    knows_weights = any(item.formatting for item in document.texts)
    for item in document.texts:
        bold = bool(item.formatting and item.formatting.bold) if knows_weights else None
        for place in item.prov:
            text = item.printed()[slice(*place.charspan)] if len(item.prov) > 1 else item.printed()
            lines = [replace(line, bold=bold) for line in runs.wrapped(text, document.box(place.bbox, place.page_no))]
            if item.label in _TICKS and place is item.prov[0]:
                yield place.page_no, *_option(_TICKS[item.label], lines, document.box(place.bbox, place.page_no))
            else:
                yield place.page_no, lines, None
    for table in (table for table in document.tables if table.prov):
        yield table.prov[0].page_no, list(_cells(document, table)), None


def _cells(document: Document, table: Table) -> Iterator[Word]:
    """The vision-language pipeline gives only the whole table a box, which its rows and columns then share evenly."""
    page, cells = table.prov[0].page_no, table.data.table_cells
    left, top, right, bottom = document.box(table.prov[0].bbox, page)
    width = (right - left) / max([1, *(cell.end_col_offset_idx for cell in cells)])
    height = (bottom - top) / max([1, *(cell.end_row_offset_idx for cell in cells)])
    for cell in (cell for cell in cells if not cell.ref):
        if cell.bbox:
            yield from runs.wrapped(cell.text, document.box(cell.bbox, page))
        else:
            x, y = left + cell.start_col_offset_idx * width, top + cell.start_row_offset_idx * height
            room = (cell.end_col_offset_idx - cell.start_col_offset_idx) * width
            end = x + min(_FILL * room, _FILL * height * runs.ems(cell.text))
            yield from runs.wrapped(cell.text, (x, y, end, y + _FILL * height))


def _option(tick: str, lines: list[Word], box: Box) -> tuple[list[Word], pairing.Pair | None]:
    """docling gives the option's text. The tick box is the sign that starts it, or is taken to stand before it."""
    sign = _SIGN.match(lines[0].text) if lines else None
    if not lines or (sign and len(lines) == 1 and sign.end() == len(lines[0].text)):
        return [Word(tick, box)], None
    left, top, right, bottom = lines[0].box
    side = bottom - top
    if sign:
        left = min(left + 1.4 * side, (left + right) / 2)
        lines = [
            replace(lines[0], text=lines[0].text[sign.end() :].strip(), box=(left, top, right, bottom)),
            *lines[1:],
        ]
    mark = Word(tick, (left - 1.4 * side, top, left - 0.4 * side, bottom))
    return [mark, *lines], (Word("\n".join(line.text for line in lines), box), mark)


def _part(document: Document, text: str, place: Place) -> Word:
    return Word(text, document.box(place.bbox, place.page_no))


def _linked(document: Document) -> Iterator[tuple[int, pairing.Pair]]:
    """The pairs of the key-value regions' graphs."""
    places = {item.self_ref: item.prov[0] for item in document.texts if item.prov}

    def place(cell: Node) -> Place | None:
        return cell.prov or next(filter(None, map(places.get, cell.item_ref.values())), None)

    for graph in (region.graph for region in document.key_value_items + document.form_items):
        parts = {c.cell_id: (own.page_no, _part(document, c.text, own)) for c in graph.cells if (own := place(c))}
        for cell in graph.cells:
            if cell.cell_id in parts and cell.label in ("key", "value"):
                page, part = parts[cell.cell_id]
                yield page, (part, None) if cell.label == "key" else (None, part)
        for link in graph.links:
            ends = [parts.get(link.source_cell_id), parts.get(link.target_cell_id)]
            key, value = ends[::-1] if link.label == "to_key" else ends
            if link.label in ("to_key", "to_value") and key and value and key[0] == value[0]:
                yield key[0], (key[1], value[1])


def _fields(document: Document) -> Iterator[tuple[int, pairing.Pair]]:
    """The pairs of newer versions, in which a field's key and values are texts with one parent."""
    keys: dict[tuple[object, ...], Word] = {}
    nested = _nested(document)
    for label in ("field_key", "field_value"):
        for item in (item for item in document.texts if item.label == label and item.prov):
            text = " ".join(filter(None, [item.printed(), *nested[item.self_ref]]))
            page, part = item.prov[0].page_no, _part(document, text, item.prov[0])
            if label == "field_key":
                keys[page, *item.parent.values()] = part
            yield page, (keys.get((page, *item.parent.values())), part if label == "field_value" else None)


def _nested(document: Document) -> defaultdict[str, list[str]]:
    """The tick boxes and texts under each item, or under its inline group, that have no pair or box of their own."""
    owners = {group.self_ref: group.parent for group in document.groups if group.label == "inline"}
    nested = defaultdict[str, list[str]](list)
    for item in (item for item in document.texts if not (item.prov and item.printed())):
        for parent in item.parent.values():
            for owner in owners.get(parent, item.parent).values():
                nested[owner] += [_TICKS.get(item.label, ""), item.printed()]
    return nested
