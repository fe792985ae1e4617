"""Pages of reports: prose, headings and captions around statistical tables and long lists of records."""

import random
from collections.abc import Callable
from dataclasses import replace

from jaxlink.datasets.synthetic import furniture
from jaxlink.datasets.synthetic.charts import chart
from jaxlink.datasets.synthetic.figures import report_style, statistics
from jaxlink.datasets.synthetic.grid import set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import Column, Row
from jaxlink.datasets.synthetic.wording import Wording

_RECORDS = ("date", "date", "company", "city", "number", "number", "word", "name", "code", "money", "country", "item")


def page(chance: random.Random) -> Sheet:
    sheet, width, y = Sheet(chance, Wording(chance, "inspection")), chance.uniform(42, 70), 0.0
    draw, air = chance.random(), chance.uniform(0.7, 2.2)
    if chance.random() < 0.4:
        y = _running_head(sheet, width) + air
    if draw < 0.22:
        y = _long_table(sheet, y, width * chance.uniform(1, 1.5))
    elif draw < 0.42:
        room = width / 2 + 4
        y = max(_flow(sheet, x, y, room, air, chance.choice((0, 0, 1))) for x in (0, room + air + 0.5))
        width = max(entity.box[2] for entity in sheet.entities)
        y = _exhibit(sheet, 0, y, width) if chance.random() < 0.4 else y
    elif draw < 0.5:
        room = width / 2 + 4
        blocks = chance.choice(((_exhibit, _exhibit), (_exhibit, _figure), (furniture.prose, _exhibit)))
        y = max(block(sheet, x, y, room) for block, x in zip(blocks, (0, room + air + 1), strict=True)) + air
        width = 2 * room + air + 1
        y = furniture.paragraph(sheet, 0, y, width)
    else:
        y = _flow(sheet, 0, y, width, air, chance.choice((0, 1, 1, 1, 1, 1, 2, 2, 2)))
    furniture.margins(sheet, width, y)
    return sheet


def _running_head(sheet: Sheet, width: float) -> float:
    sheet.write(sheet.clip(sheet.wording.words(2, 6).title(), width / 2), "other", 0, 0, width, 0.85)
    sheet.write(sheet.wording.value(sheet.chance.choice(("page", "date"))), "other", 0, 0, width, 0.85, 1)
    if sheet.chance.random() < 0.5:
        sheet.rule(0, 1.2, width, 1.2)
    return 1.5


def _flow(sheet: Sheet, x: float, y: float, width: float, air: float, tables: int) -> float:
    """A column of text, with so many tables in it."""
    text = (furniture.paragraph, furniture.paragraph, furniture.prose, furniture.explained, _figure)
    blocks: list[Callable[[Sheet, float, float, float], float]] = [_exhibit] * tables
    blocks += sheet.chance.choices(text, k=sheet.chance.randint(0, 2) if tables else sheet.chance.randint(2, 3))
    sheet.chance.shuffle(blocks)
    for block in blocks:
        y = block(sheet, x, y, width) + air
    return y


def _exhibit(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A table with its caption and its notes."""
    chance, wording, draw = sheet.chance, sheet.wording, sheet.chance.random()
    if draw < 0.7:
        y = _caption(sheet, x, y, width) + chance.uniform(0.2, 1.2)
    if draw < 0.15:
        note = chance.choice(("({})", "[{}]")).format(wording.words(2, 5).capitalize())
        y = sheet.write(note, "other", x, y, width, 0.85, chance.choice((0, 0.5, 1))).box[3] + 0.3
    rows = chance.choice((2, 3, 4, 5, 6, 8, 10, 14))
    y = chance.choices((statistics, _records, _descriptions), (7, 1, 2.5))[0](sheet, x, y, width, rows)
    if draw > 0.88:
        return _caption(sheet, x, y + chance.uniform(0.3, 1), width)
    for _ in range(chance.choice((0, 0, 1, 1, 2, 3))):
        lead = chance.choice((wording.phrase("leads") + wording.colon,) * 3 + ("*", "1", "a", "—", "†", "(1)"))
        y = sheet.write(f"{lead} {wording.sentences('sentences', 1)}", "other", x, y + 0.35, width, 0.8).box[3]
    return y


def _figure(sheet: Sheet, x: float, y: float, width: float) -> float:
    if sheet.chance.random() < 0.5:
        return chart(sheet, x, _caption(sheet, x, y, width) + 1, width)
    return _caption(sheet, x, chart(sheet, x, y, width) + 0.7, width)


def _caption(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording = sheet.chance, sheet.wording
    number = wording.phrase("captions").format(chance.choice(("", "", "2.", "A-")) + str(chance.randint(1, 15)))
    text = wording.clause().rstrip(".")
    if chance.random() < 0.3:
        return sheet.numbered(number, text, "header", x, y, width, bold=sheet.bold_headers).box[3]
    text = number + chance.choice("   \n") + text
    return sheet.write(text, "header", x, y, width, align=sheet.header_align, bold=sheet.bold_headers).box[3]


def _long_table(sheet: Sheet, y: float, width: float) -> float:
    """It fills the page, and has no headers if it goes on from the page before."""
    chance, headed = sheet.chance, sheet.chance.random() < 0.6
    if headed and chance.random() < 0.6:
        y = _caption(sheet, 0, y, width) + chance.uniform(0.3, 1.5)
    return chance.choice((statistics, _records))(sheet, 0, y, width, chance.randint(18, 45), headed)


def _records(sheet: Sheet, x: float, y: float, width: float, rows: int, headed: bool = True) -> float:
    """A list of records, whose cells of several words come close to their neighbours."""
    chance, wording = sheet.chance, sheet.wording
    kinds = chance.choices(_RECORDS, k=chance.randint(3, max(3, min(7, int(width / 10)))))
    if chance.random() < 0.3:
        kinds[:3] = kinds[:1] * chance.randint(2, 3)
    aligns = [chance.choice((1, 1, 0.5) if kind in ("number", "money") else (0, 0, 0, 0.5)) for kind in kinds]
    columns = [Column(wording.key(kind, short=True)[0] * headed, at) for kind, at in zip(kinds, aligns, strict=True)]
    gaps = [chance.choice((0, 0, 0, 0.3)) * bool(index) for index in range(len(kinds))]
    body = [
        ["" if chance.random() < gap else wording.value(kind) for kind, gap in zip(kinds, gaps, strict=True)]
        for _ in range(rows)
    ]
    for index, kind in enumerate(kinds):
        if kind in ("word", "date") and chance.random() < 0.5:
            few = [row[index] for row in body[:3]]
            for row in body[3:]:
                row[index] = chance.choice(few)
    style = replace(report_style(sheet, rows), stretch=chance.choice((0, 0, 0.3, 1)))
    style = replace(style, pad_x=0.15) if chance.random() < 0.3 else style
    return set_table(sheet, x, y, width, columns, body, style).end


def _descriptions(sheet: Sheet, x: float, y: float, width: float, rows: int) -> float:
    """Cells of wrapped text."""
    chance, wording = sheet.chance, sheet.wording
    kinds = ["text", *chance.choices(("text", "item", "word", "number"), k=chance.randint(0, int(width / 24)))]
    chance.shuffle(kinds)
    columns = [Column(wording.key(kind)[0]) for kind in ("item", *kinds)]
    bullet, spanning, body = chance.choice(("", "", "", "• ", "- ")), chance.choice((0, 0, 0.5)), list[Row]()
    for row in range(min(rows, 6)):
        texts = ("\n".join(bullet + wording.clause() for _ in range(chance.choice((1, 1, 2)))) for _ in kinds)
        cells = [text if kind == "text" else wording.value(kind) for kind, text in zip(kinds, texts, strict=True)]
        body.append(["" if row and chance.random() < spanning else wording.value("item"), *cells])
    style = report_style(sheet, rows)
    return set_table(sheet, x, y, width, columns, body, replace(style, pad_y=max(style.pad_y, 0.2)), True).end
