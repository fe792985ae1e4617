"""Generated forms in fourteen languages, with exact labels and links. docs/data.md describes them."""

import random
from collections.abc import Callable
from typing import NamedTuple

from jaxlink.datasets.synthetic import furniture
from jaxlink.datasets.synthetic.fields import (
    addressed,
    asked,
    boxed,
    celled,
    listed,
    measured,
    register,
    roster,
    running,
    signed,
    ticked,
    totals,
)
from jaxlink.datasets.synthetic.furniture import letterhead, prose, title
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.tables import items, ledger, matrix
from jaxlink.datasets.synthetic.wording import Wording
from jaxlink.document.form import Form, Link

Block = Callable[[Sheet, float, float, float], float]


class Kind(NamedTuple):
    """A kind of document. Each of its rows is drawn from a few blocks, and may be left out or repeated."""

    title: str
    share: float
    widths: tuple[float, float]
    rows: list[list[Block]]


_FIELDS: list[Block] = [listed, listed, running, boxed, celled]
_ANY: list[Block] = [*_FIELDS, listed, running, addressed, asked, roster, ticked, items, matrix, measured, prose]
_KINDS = [
    Kind("invoice", 3, (45, 80), [[addressed, addressed, listed], _FIELDS, [items], [totals], [prose, listed, asked]]),
    Kind(
        "inspection", 4, (42, 75), [_FIELDS, [measured, matrix], [measured, matrix, items, ticked], [asked], [signed]]
    ),
    Kind("customs", 1, (60, 90), [[boxed, addressed], [boxed, celled], [items], [matrix, totals], [prose, signed]]),
    Kind("receipt", 1, (20, 30), [[running, listed], [items, totals], [totals], [prose, listed]]),
    Kind("tax", 2, (55, 90), [[boxed], [boxed, ticked], [matrix, boxed, totals], [ticked, prose], [signed]]),
    Kind("application", 7, (42, 75), [_FIELDS, _ANY, _ANY, _ANY, [prose, ticked, asked, roster], [signed]]),
    Kind("memo", 2.5, (38, 60), [[listed, running], [roster, listed, items], [asked, ticked], [prose]]),
    Kind("invoice", 1.2, (42, 80), [[listed, running], [ledger]]),
    Kind("inspection", 0.8, (42, 80), [[register]]),
]
_LONG = (ledger, register)

EDITION = 2
"""Raised by each release that draws other pages, so that a stored run on them can still be resumed."""


def generate(pages: int, seed: int | str = 0) -> list[Form]:
    """The same seed gives the same pages, and fewer pages are a prefix of more. A page's name ends in its language."""
    sheets = (_page(random.Random(f"{seed}-{number}")) for number in range(pages))
    return [sheet.form(f"synthetic-{seed}-{number}-{sheet.wording.language}") for number, sheet in enumerate(sheets)]


def _page(chance: random.Random) -> Sheet:
    kind = chance.choices(_KINDS, [kind.share for kind in _KINDS])[0]
    sheet, width, y = Sheet(chance, Wording(chance, kind.title)), chance.uniform(*kind.widths), 0.0
    top: list[Block] = [block for block, often in ((title, 0.8), (letterhead, 0.4)) if chance.random() < often]
    chance.shuffle(top)
    rows = [top] if width > 40 and chance.random() < 0.3 else [[block] for block in top]
    for blocks in kind.rows:
        if blocks[0] in _LONG:
            rows.append(blocks)
        elif chance.random() < 0.72:
            rows.append(chance.choices(blocks, k=1 + (width > 40 and chance.random() < 0.4)))
    headed, air = chance.choice((0, 0, 0.3, 0.8)), chance.choice((1.5, 3.5, 3.5, 6))
    if len(rows) <= len(top):
        rows.append([listed])
    for row in filter(None, rows):
        share = width / len(row)
        room = share - (len(row) - 1) * chance.uniform(1.5, 5)
        ends = [_section(sheet, block, index * share, y, room, headed) for index, block in enumerate(row)]
        y = max(ends) + chance.uniform(0.4, air)
    furniture.margins(sheet, width, y)
    return sheet


def _section(sheet: Sheet, block: Block, x: float, y: float, width: float, headed: float) -> float:
    """A block, at times under or beside a header that becomes the parent of its keys."""
    chance, first = sheet.chance, len(sheet.entities)
    if block in (title, letterhead, ticked, totals, prose) or chance.random() >= headed:
        return block(sheet, x, y, width)
    beside, text = width > 40 and sheet.headers_beside, sheet.wording.heading() + sheet.colon(0.3)
    size, align = chance.choice((1, chance.uniform(1, 1.4))), 0 if beside else sheet.header_align
    header = sheet.write(text, "header", x, y, width / 5 if beside else width, size, align)
    indent = width / 5 + 1 if beside else chance.choice((0, 0, 0, 1.5, 4))
    end = block(sheet, x + indent, y if beside else header.box[3] + chance.uniform(0.3, 1.8), width - indent)
    placed = {link.child for link in sheet.links}
    keys = (entity for entity in sheet.entities[first:] if entity.label == "question" and entity.id not in placed)
    sheet.links += [Link(header.id, key.id) for key in keys]
    return max(end, header.box[3])
