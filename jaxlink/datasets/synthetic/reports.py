"""Pages of reports: prose, headings and captions around statistical tables and long lists of records."""

import random
from collections.abc import Callable
from dataclasses import replace

from jaxlink.datasets.synthetic import furniture
from jaxlink.datasets.synthetic.grid import Column, Row, Style, Text, any_style, set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.tables import spanned
from jaxlink.datasets.synthetic.wording import Wording

_FIGURES = ("{:.0f}", "{:,.0f}", "{:,.0f}", "{:.1f}", "{:.2f}", "{:.1f}%", "{:.0f} %", "${:,.0f}", "({:.2f})")
_MISSING = ("", "", "-", "–", "—", "n/a", "..", "*", "†")
_STATISTICS = ("N", "%", "n", "SE", "(%)", "2019", "Q1", "Min", "Max", "95% CI")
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
    text = (furniture.paragraph, furniture.paragraph, furniture.prose, furniture.explained, _chart)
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
    rows = chance.choice((2, 3, 4, 5, 6, 8, 10, 14))
    y = chance.choices((_statistics, _records, _descriptions), (7, 1, 2))[0](sheet, x, y, width, rows)
    if draw > 0.88:
        return _caption(sheet, x, y + chance.uniform(0.3, 1), width)
    for _ in range(chance.choice((0, 0, 1, 1, 2))):
        lead = chance.choice((wording.phrase("leads") + wording.colon,) * 3 + ("*", "1", "a"))
        y = sheet.write(f"{lead} {wording.sentences('sentences', 1)}", "other", x, y + 0.35, width, 0.8).box[3]
    return y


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
    return chance.choice((_statistics, _records))(sheet, 0, y, width, chance.randint(18, 45), headed)


def _style(sheet: Sheet, rows: int) -> Style:
    style = any_style(sheet)
    ruling = sheet.chance.choice((style.ruling, style.ruling, style.ruling, "booktabs", "booktabs", "grid"))
    return replace(style, ruling=ruling, pad_y=min(style.pad_y, 0.25) if rows > 15 else style.pad_y)


def _statistics(sheet: Sheet, x: float, y: float, width: float, rows: int, headed: bool = True) -> float:
    """Figures under their columns' headers, beside their rows' headers."""
    chance, wording = sheet.chance, sheet.wording
    count = chance.randint(1 if headed else 2, max(2, min(7 if rows > 15 else 10, int(width / 5) - 2)))
    columns = _measures(sheet, count, chance.choice((1, 1, 0.5)))
    corner = Column(wording.key("word", "item", "city", short=True)[0] if chance.random() < 0.6 else "")
    shapes = [(chance.choice(_FIGURES), 10 ** chance.uniform(0.5, 5)) for _ in range(chance.choice((1, 2, count)))]
    gaps, missing = chance.choice((0, 0, 0.05, 0.3)), chance.choice(_MISSING)
    grouped, indent, names = chance.random() < 0.3, chance.choice((0, 1, 1.5)), _names(sheet, rows)
    totalled, body = chance.random() < 0.3, list[Row]()
    for row, name in enumerate(names):
        if grouped and (not row or chance.random() < 0.2):
            body.append(wording.heading())
        figures = (shapes[index % len(shapes)] for index in range(count))
        cells = [missing if chance.random() < gaps else form.format(chance.random() * top) for form, top in figures]
        bold = totalled and row == rows - 1
        body.append([Text(name, bold=bold, indent=indent * grouped), *(Text(cell, bold=bold) for cell in cells)])
    columns = [corner, *columns] if headed else [Column(align=column.align) for column in (corner, *columns)]
    return set_table(sheet, x, y, width, columns, body, _style(sheet, rows), row_headers=True).end


def _measures(sheet: Sheet, count: int, align: float) -> list[Column]:
    """Years, the same few measures under each of several groups, or a phrase for each column."""
    chance, wording, draw = sheet.chance, sheet.wording, sheet.chance.random()
    year, step = chance.randint(1980, 2025), chance.choice((1, 1, 5))
    if draw < 0.25:
        over = wording.heading() * (count > 1 and chance.random() < 0.4)
        return [Column(str(year + step * index), align, over=over) for index in range(count)]
    heads = [wording.key("number", "percent", "money", "measure", short=True)[0] for _ in range(count)]
    if draw < 0.5 and count > 3:
        size = 3 if count % 3 == 0 else 2
        under = [chance.choice((head, chance.choice(_STATISTICS))) for head in heads[:size]]
        overs = [str(year + index) if step == 1 else wording.stub() for index in range(count)]
        return [Column(under[index % size], align, over=overs[index // size]) for index in range(count)]
    if count < 7 and chance.random() < 0.4:
        heads = [f"{head} {wording.words(1, 3)}" + chance.choice(("", "", " (%)", "\n(1,000)")) for head in heads]
    columns = [Column(head, align) for head in heads]
    return spanned(sheet, columns) if count > 1 and chance.random() < 0.25 else columns


def _names(sheet: Sheet, rows: int) -> list[str]:
    """The headers of rows, all of one sort."""
    chance, wording, start = sheet.chance, sheet.wording, sheet.chance.randint(1960, 2010)
    match chance.choice(("years", "bands", "country", "city", "item", "item", "stubs", "stubs", "clauses")):
        case "years":
            return [str(start + row) for row in range(rows)]
        case "bands":
            return [f"{5 * row + 10}{'–' if start % 2 else ' - '}{5 * row + 14}" for row in range(rows)]
        case "clauses" if rows < 9:
            return [wording.clause().rstrip(".") for _ in range(rows)]
        case "stubs" | "clauses":
            return [wording.stub() for _ in range(rows)]
        case kind:
            return [wording.value(kind) for _ in range(rows)]


def _records(sheet: Sheet, x: float, y: float, width: float, rows: int, headed: bool = True) -> float:
    """A list of records, whose cells of several words come close to their neighbours."""
    chance, wording = sheet.chance, sheet.wording
    kinds = chance.choices(_RECORDS, k=chance.randint(3, max(3, min(7, int(width / 10)))))
    columns = [Column(wording.key(kind, short=True)[0] * headed, kind in ("number", "money")) for kind in kinds]
    gaps = [chance.choice((0, 0, 0, 0.3)) * bool(index) for index in range(len(kinds))]
    body = [
        ["" if chance.random() < gap else wording.value(kind) for kind, gap in zip(kinds, gaps, strict=True)]
        for _ in range(rows)
    ]
    style = replace(_style(sheet, rows), stretch=chance.choice((0, 0, 0.3, 1)))
    return set_table(sheet, x, y, width, columns, body, style).end


def _descriptions(sheet: Sheet, x: float, y: float, width: float, rows: int) -> float:
    """Cells of wrapped text."""
    chance, wording = sheet.chance, sheet.wording
    kinds = ["text", *chance.choices(("text", "item", "word", "number"), k=chance.randint(0, int(width / 24)))]
    chance.shuffle(kinds)
    columns = [Column(wording.key(kind)[0]) for kind in ("item", *kinds)]
    body = [
        [wording.value("item"), *(wording.clause() if kind == "text" else wording.value(kind) for kind in kinds)]
        for _ in range(min(rows, 6))
    ]
    style = _style(sheet, rows)
    return set_table(sheet, x, y, width, columns, body, replace(style, pad_y=max(style.pad_y, 0.2)), True).end


def _chart(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A bar chart, whose axes have rows and columns of figures and yet are no table."""
    chance, steps, bars = (
        sheet.chance,
        sheet.chance.randint(3, 6),
        sheet.chance.randint(3, max(3, min(9, int(width / 6)))),
    )
    unit, pitch, gridded = chance.choice((1, 5, 20, 100)), chance.uniform(1.6, 3), chance.random() < 0.6
    bottom, year, step = y + 0.5 + steps * pitch, chance.randint(1980, 2020), (width - 4) / bars
    for index in range(steps + 1):
        sheet.write(str(unit * index), "other", x, bottom - index * pitch - 0.4, 3, 0.8, 1)
        if gridded or not index:
            sheet.rule(x + 3.5, bottom - index * pitch, x + width, bottom - index * pitch)
    sheet.rule(x + 3.5, y + 0.5, x + 3.5, bottom)
    for index in range(bars):
        left = x + 4 + index * step
        sheet.shade((left + step / 5, bottom - chance.uniform(0.1, 1) * steps * pitch, left + step * 0.8, bottom))
        sheet.write(str(year + index), "other", left, bottom + 0.4, step, 0.8, 0.5)
    return _caption(sheet, x, bottom + 2, width)
