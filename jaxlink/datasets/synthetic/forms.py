"""Whole forms, put together from rows of blocks."""

import random
from collections.abc import Callable
from typing import NamedTuple

from jaxlink.datasets.synthetic import furniture
from jaxlink.datasets.synthetic.cells import boxed, celled, endorsed, itemised, stacked
from jaxlink.datasets.synthetic.choices import declared, polled, ticked
from jaxlink.datasets.synthetic.fields import (
    addressed,
    asked,
    combed,
    listed,
    measured,
    register,
    roster,
    running,
    sentence,
    signed,
    totals,
)
from jaxlink.datasets.synthetic.furniture import explained, letter, letterhead, masthead, prose, title
from jaxlink.datasets.synthetic.questions import enumerated, remarks, worksheet
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.tables import items, ledger, matrix
from jaxlink.datasets.synthetic.wording import Wording

Block = Callable[[Sheet, float, float, float], float]


class Kind(NamedTuple):
    """A kind of document. Each of its rows is drawn from a few blocks, and may be left out or repeated."""

    title: str
    share: float
    widths: tuple[float, float]
    rows: list[list[Block]]


_FIELDS: list[Block] = [listed, listed, running, running, boxed, boxed, celled, celled, signed]
_TICKS: list[Block] = [ticked, ticked, ticked, polled, polled, declared]
_PROSE: list[Block] = [prose, explained]
_ANY: list[Block] = [*_FIELDS, *_PROSE, addressed, asked, roster, sentence, ticked, ticked, items, matrix, measured]
_ANY += [combed, endorsed, remarks]
_KINDS = [
    Kind("invoice", 1, (45, 80), [[addressed, addressed, listed], _FIELDS, [items], [totals], [prose, listed, asked]]),
    Kind("inspection", 3, (42, 75), [_FIELDS, [measured, matrix], [measured, items, *_TICKS[2:4]], [asked], [signed]]),
    Kind(
        "customs",
        1,
        (60, 90),
        [[boxed, stacked, addressed], [boxed, celled], [items], [matrix, totals], [prose, signed]],
    ),
    Kind("receipt", 0.4, (20, 30), [[running, listed], [items, totals], [totals], [prose, listed]]),
    Kind(
        "tax",
        4.5,
        (55, 90),
        [
            [boxed, boxed, stacked],
            [boxed, stacked, combed, *_TICKS],
            [itemised, itemised, boxed, matrix],
            _PROSE,
            [signed],
        ],
    ),
    Kind("application", 8, (42, 75), [_FIELDS, _ANY, _ANY, _TICKS, [*_PROSE, sentence, asked], [signed]]),
    Kind(
        "application",
        2.5,
        (48, 65),
        [[boxed, *_TICKS], [remarks, enumerated, *_PROSE], [worksheet, worksheet, *_TICKS[2:]], [remarks], [signed]],
    ),
    Kind("memo", 2, (38, 60), [[listed, running], [roster, listed, items], [asked, ticked], [prose]]),
    Kind("memo", 0.7, (36, 50), [[letter]]),
    Kind("invoice", 0.5, (42, 80), [[listed, running], [ledger]]),
    Kind("inspection", 0.5, (42, 80), [[register]]),
]
_WHOLE = (ledger, register, letter)
"""Blocks that make their page, and so are never left out."""
_UNHEADED = (title, masthead, letterhead, totals, prose, explained, letter)


def page(chance: random.Random) -> Sheet:
    kind = chance.choices(_KINDS, [kind.share for kind in _KINDS])[0]
    sheet, width, y = Sheet(chance, Wording(chance, kind.title)), chance.uniform(*kind.widths), 0.0
    if sheet.wording.unspaced:
        width = max(0.8 * width, 20)
    headed, air = chance.choice((0, 0, 0.3, 0.8)), chance.choice((0.8, 1.5, 3.5, 3.5, 6))
    framed, sheet.fillable = chance.random() < 0.15, chance.random() < 0.3
    for row in _rows(sheet, kind, width):
        first, share, left, ends = len(sheet.entities), width / len(row), 0.0, []
        gutter = (len(row) - 1) * chance.uniform(1.2, 5)
        for block in row:
            ends.append(_section(sheet, block, left, y, share - gutter, headed))
            left = max(share, *(entity.box[2] + 1.2 for entity in sheet.entities[first:]))
        if framed:
            sheet.frame((-0.6, y - 0.5, width + 0.6, max(ends) + 0.5))
            for _ in row[1:]:
                sheet.rule(share - gutter / 2, y - 0.5, share - gutter / 2, max(ends) + 0.5)
        y = max(ends) + (1 if framed else chance.uniform(0.4, air) + sheet.slack)
    furniture.margins(sheet, width, y)
    return sheet


def _rows(sheet: Sheet, kind: Kind, width: float) -> list[list[Block]]:
    """One block for each row, or two side by side."""
    chance = sheet.chance
    top: list[Block] = [block for block, often in ((title, 0.8), (letterhead, 0.35)) if chance.random() < often]
    chance.shuffle(top)
    rows = []
    for blocks in kind.rows:
        if blocks[0] in _WHOLE:
            rows.append(blocks)
        elif sheet.wording.unspaced and chance.random() < 0.3:
            rows.append([chance.choice((celled, celled, celled, endorsed))])
        elif chance.random() < 0.72:
            rows.append(chance.choices(blocks, k=1 + (width > 48 and chance.random() < 0.3)))
    head = [top] if top and width > 40 and chance.random() < 0.3 else [[block] for block in top]
    if width > 45 and chance.random() < (0.5 if kind.title == "tax" else 0.12):
        head = [[masthead]]
    return head + (rows or [[listed]])


def _section(sheet: Sheet, block: Block, x: float, y: float, width: float, headed: float) -> float:
    """A block, at times under or beside a header that becomes the parent of its keys."""
    chance, first = sheet.chance, len(sheet.entities)
    if block in _UNHEADED or chance.random() >= headed:
        return block(sheet, x, y, width)
    if width > 40 and sheet.headers_beside:
        header = sheet.write(
            sheet.wording.heading() + sheet.colon(0.3), "header", x, y, width / 5, bold=sheet.bold_headers
        )
        indent = max(width / 5, header.box[2] - x) + 1
    else:
        header, y = furniture.heading(sheet, x, y, width, sheet.header_align)
        indent, y = chance.choice((0, 0, 0, 1.5, 3)), y + chance.uniform(0.1, 1.2) + sheet.slack
        if chance.random() < 0.15:
            y = furniture.paragraph(sheet, x, y, width, 0.9, 2) + 0.5 + sheet.slack
    end = block(sheet, x + indent, y, width - indent)
    sheet.adopt(header, first)
    return max(end, header.box[3])
