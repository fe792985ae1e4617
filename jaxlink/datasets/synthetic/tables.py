"""What the tables of forms hold. `grid` sets them."""

from dataclasses import replace

from jaxlink.datasets.synthetic.grid import Placed, set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import RULINGS, Column, Row, any_style

_NUMERIC = ("money", "number", "measure", "percent")


def items(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Line items: a record on each row, and at times totals below."""
    return table(sheet, x, y, width, sheet.chance.choice((0, 1, 1, 2, 2, 3, 4, 5, 7)), stubs=False)


def matrix(sheet: Sheet, x: float, y: float, width: float) -> float:
    return table(sheet, x, y, width, sheet.chance.choice((2, 3, 3, 4, 5, 6, 9)), stubs=True)


def ledger(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A table that fills the page."""
    return table(sheet, x, y, width, sheet.chance.randint(12, 44), stubs=sheet.chance.random() < 0.5)


def table(sheet: Sheet, x: float, y: float, width: float, rows: int, stubs: bool) -> float:
    """With `stubs`, the first column names the rows."""
    chance, wording = sheet.chance, sheet.wording
    heads = _heads(sheet, width, stubs)
    centred, flush, sparse = chance.random() < 0.25, chance.random() < 0.55, chance.random() < 0.3
    columns = [Column(text, 0.5 if centred else float(flush and kind in _NUMERIC)) for text, kind in heads]
    if len(columns) > 2 and chance.random() < 0.2:
        columns[stubs:] = spanned(sheet, columns[stubs:])
    filled = [1 - sparse * 0.8 * chance.random() ** 2 if index else 1 for index in range(len(heads))]
    stem, grouped = chance.choice((None, None, None, wording.phrase("items"))), stubs and chance.random() < 0.2
    body: list[Row] = []
    for number in range(1, rows + 1):
        if grouped and (number == 1 or chance.random() < 0.25):
            body.append(wording.heading())
        cells = [f"{stem} {number}" if stem else wording.stub()] if stubs else []
        for (_, kind), often in list(zip(heads, filled, strict=True))[stubs:]:
            cells.append("" if chance.random() >= often else str(number) if kind == "line" else wording.value(kind))
        body.append(cells)
    style = any_style(sheet)
    if wording.unspaced and chance.random() < 0.7:
        style = replace(style, ruling="grid", pad_y=chance.uniform(0.2, 0.8), level=0.5, header_level=0.5)
    if "rows" in RULINGS[style.ruling] and not stubs:
        body += [[""] * len(heads)] * chance.choice((0, 0, 1, 2, 4))
    placed = set_table(sheet, x, y, width, columns, body, style, row_headers=stubs)
    return _sums(sheet, placed) if not stubs and heads[-1][1] in _NUMERIC and chance.random() < 0.4 else placed.end


def spanned(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """With headers over groups of the last columns."""
    size = sheet.chance.choice((2, 2, 3, len(columns)))
    titles = [""] * (len(columns) % size)
    for _ in range(len(columns) // size):
        titles += [sheet.wording.heading()] * size
    return [column._replace(over=title) for column, title in zip(columns, titles, strict=True)]


def _heads(sheet: Sheet, width: float, stubs: bool) -> list[tuple[str, str]]:
    """Each column's header and kind of value."""
    chance, wording = sheet.chance, sheet.wording
    count, figures = chance.randint(2, max(2, min(8, int(width / 8)))), chance.choice((0.2, 0.6, 1, float(stubs)))
    heads = [wording.key(*_NUMERIC * (chance.random() < figures), short=True) for _ in range(count)]
    if stubs and chance.random() < 0.3:
        heads = [(wording.stub(), heads[0][1]) for _ in heads]
    if stubs or chance.random() < 0.6:
        heads[0 if stubs else chance.randint(0, count > 2)] = wording.key("item")
    if stubs and chance.random() < 0.4:
        heads[0] = ("", "item")
    if not stubs and heads[0][1] == "number":
        heads[0] = (heads[0][0], "line")
    return heads


def _sums(sheet: Sheet, placed: Placed) -> float:
    """Totals stand under a table's last column, but belong to the key beside them."""
    chance, (left, room) = sheet.chance, placed.places[-1]
    colon, framed, pitch = sheet.colon(0.4), "columns" in RULINGS[placed.style.ruling], chance.uniform(1.5, 2.2)
    y, span = placed.end + (0 if framed else chance.choice((0.3, 1, 3))), placed.edges[-2] - placed.edges[0] - 0.5
    for _ in range(chance.randint(1, 3)):
        top = y + (pitch - 1) / 2
        key = sheet.key(sheet.clip(sheet.wording.key("money")[0] + colon, span), placed.edges[0], top, span, align=1)
        sheet.answer([key], sheet.clip(sheet.wording.figure(), room), left, top, room, align=1)
        if framed:
            sheet.frame((placed.edges[-2], y, placed.edges[-1], y + pitch + sheet.slack))
        y += pitch + sheet.slack
    return y
