"""Statistical and financial tables: figures under tiers of headers, beside an outline of rows' headers."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from jaxlink.datasets.synthetic.grid import set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import Column, Row, Style, Text, any_style
from jaxlink.datasets.synthetic.tables import spanned

_SHORT = ("{:.0f}", "{:,.0f}", "{:,.0f}", "{:.1f}", "{:.1f}", "{:.2f}", "{:.3f}", "{:.1f}%", "${:,.0f}", "({:.2f})")
_LONG = ("{:.0f} %", "{:.1f} ({:.2f})", "{:,.0f} ({:.1f}%)", "{:.1f} ± {:.1f}", "({1:.1f}–{0:.1f})", "{:.0f} to {:.0f}")
_MISSING = ("", "", "", "-", "–", "—", "n/a", "n.a.", "NA", "(X)", "(D)", "..", ":", "*", "†", "‡", "#", "0")
_MARKS = ("*", "**", " *", " !", "a", " b", " (1)", " r", "†")
_STATISTICS = ("N", "%", "n", "No.", "SE", "(%)", "2019", "Q1", "Min", "Max", "95% CI")
_UNITS = ("(%)", "%", "(n)", "($)", "(000)", "€ m", "kg", "(t)")


def report_style(sheet: Sheet, rows: int) -> Style:
    style = any_style(sheet)
    ruling = sheet.chance.choice((style.ruling, style.ruling, style.ruling, "booktabs", "booktabs", "grid"))
    pad_y = min(style.pad_y, 0.25) if rows > 15 else style.pad_y
    return replace(style, ruling=ruling, pad_y=pad_y, justified=sheet.chance.random() < 0.3)


def statistics(sheet: Sheet, x: float, y: float, width: float, rows: int, headed: bool = True) -> float:
    chance, wording, style = sheet.chance, sheet.wording, report_style(sheet, rows)
    count = chance.randint(1 if headed else 2, max(2, min(7 if rows > 15 else 10, int(width / 5) - 2)))
    if width > 45 and chance.random() < 0.15:
        count, rows, style = chance.randint(10, 16), min(rows, 14), replace(style, pad_x=chance.uniform(0.15, 0.4))
    columns = _tiered(sheet, _measures(sheet, count, chance.choice((1, 1, 0.5))))
    corner = Column(wording.key("word", "item", "city", short=True)[0] if chance.random() < 0.6 else "")
    columns = [corner, *columns] if headed else [Column(align=column.align) for column in (corner, *columns)]
    hang = chance.choice((0, 0, 0.6, 1.2))
    shapes = [_figures(sheet, count) for _ in range(chance.choice((1, 2, count)))]
    if headed and 1 < count < 7 and chance.random() < 0.25:
        shapes = (shapes * count)[:count]
        shapes[chance.randrange(1, count)] = _verdicts(sheet)
    body = list(_outline(sheet, rows, hang, shapes, count))
    if headed and width > 30 and rows > 3 and count < 10 and chance.random() < 0.17:
        columns = [Column(wording.key("word", short=True)[0] * bool(corner.header)), *columns]
        body = list(_crossed(sheet, rows, [_figures(sheet, count) for _ in range(count)]))
    level = chance.choice((1, 1, 0)) if hang else chance.choice((style.level, style.level, style.level, 1))
    leaders = style.ruling not in ("grid", "inner", "level") and chance.random() < 0.25
    style = replace(style, level=level, leaders=leaders, centred_groups=chance.random() < 0.2)
    return set_table(sheet, x, y, width, columns, body, style, row_headers=True).end


def _verdicts(sheet: Sheet) -> Callable[[], str]:
    """What draws a column of a few words that recur. Among figures they are values, and name no row."""
    case = sheet.chance.choice((str, str.capitalize, str.upper))
    words = [case(sheet.wording.words(1, sheet.chance.choice((1, 1, 2)))) for _ in range(sheet.chance.randint(1, 4))]
    return lambda: sheet.chance.choice(words)


def _figures(sheet: Sheet, count: int) -> Callable[[], str]:
    """What draws the cells of one column."""
    chance = sheet.chance
    form = chance.choice(_LONG if count < 7 and chance.random() < 0.25 else _SHORT)
    top, missing = 10 ** chance.uniform(0.3, 3 if count > 9 or form in _LONG else 6.5), chance.choice(_MISSING)
    gaps, marked, negative = (chance.choice((0, 0, 0, 0.08, 0.35)) for _ in range(3))
    local = str.maketrans(",.", chance.choice((",.", ",.", ",.", ".,", " ,", " .")))
    minus = chance.choice(("-{}", "–{}", "({})", "+{}", "- {}")) if form[0] + form[-1] == "{}" else "{}"

    def draw() -> str:
        if chance.random() < gaps:
            return missing
        text = form.format(chance.random() ** 2 * top, chance.random() * 9).translate(local)
        text = minus.format(text) if chance.random() < negative else text
        return text + chance.choice(_MARKS) if chance.random() < marked / 2 else text

    return draw


def _outline(sheet: Sheet, rows: int, hang: float, shapes: list[Callable[[], str]], count: int) -> Iterator[Row]:
    """Rows in groups or at several depths, at times with sums, or each with a row of standard errors beneath."""
    chance = sheet.chance
    grouped, nested, totalled, spaced, errors = (chance.random() < p for p in (0.3, 0.25, 0.35, 0.3, 0.07))
    step, sign, depth = chance.choice((0, 0.6, 1, 1.5)), chance.choice(("",) * 9 + ("$", "$", "€")) * (count < 8), 0
    ruled, signed, colon = chance.random() < 0.5, chance.random() < 0.3, sheet.colon(0.3)
    for row, name in enumerate(_names(sheet, max(2, rows // 2) if errors else rows)):
        opens, sums = not row or chance.random() < 0.2, totalled and row == rows - 1
        if opens and row and spaced and (grouped or nested):
            yield [""] * (count + 1)
        if opens and grouped:
            yield sheet.wording.heading() + colon
        depth = chance.randint(1, min(depth + 1, 3)) if nested and not opens else 0
        bold, lead = sums or (nested and totalled and not depth), sign * (signed or sums or not row)
        cells = (shapes[index % len(shapes)]() for index in range(count))
        yield [
            Text(name, bold=bold, indent=step * (grouped + depth), hang=hang),
            *(Text(cell, bold=bold, sign=lead * cell[:1].isdigit(), ruled=sums and ruled) for cell in cells),
        ]
        if errors:
            yield ["", *(f"({chance.random() * 3:.2f})" for _ in range(count))]


def _crossed(sheet: Sheet, rows: int, shapes: list[Callable[[], str]]) -> Iterator[Row]:
    """The same few rows for each of several groups, whose titles span them."""
    names, bold = _names(sheet, sheet.chance.choice((2, 2, 3, 4))), sheet.chance.random() < 0.4
    for title in _names(sheet, max(2, rows // len(names))):
        for row, name in enumerate(names):
            yield ["" if row else Text(title, bold=bold, rows=len(names)), name, *(shape() for shape in shapes)]


def _tiered(sheet: Sheet, columns: list[Column]) -> list[Column]:
    """At times with a third tier of headers above, or with a row of units or numbers beneath."""
    chance, overs = sheet.chance, list(dict.fromkeys(column.over for column in columns if column.over))
    if len(overs) > 1 and chance.random() < 0.4:
        size = chance.choice((2, len(overs)))
        titles = [sheet.wording.heading() for _ in overs]
        atop = {over: titles[index // size] for index, over in enumerate(overs)}
        columns = [column._replace(atop=atop.get(column.over, "")) for column in columns]
    if chance.random() < 0.12:
        units = chance.choice((("{}",), ("({})",), _UNITS, _UNITS))
        columns = [column._replace(unit=chance.choice(units).format(at)) for at, column in enumerate(columns, 2)]
    return columns


def _measures(sheet: Sheet, count: int, align: float) -> list[Column]:
    """Years, the same few measures under each of several groups, or a phrase for each column."""
    chance, wording, draw = sheet.chance, sheet.wording, sheet.chance.random()
    year, step = chance.randint(1980, 2025), chance.choice((1, 1, 5))
    if draw < 0.25:
        over = wording.heading() * (count > 1 and chance.random() < 0.4)
        form = chance.choice(("{}", "{}", "{}", "{}–{:02}", "{}/{:02}", "FY {}"))
        years = range(year, year + step * count, step)
        return [Column(form.format(at, (at + 1) % 100), align, over=over) for at in years]
    heads = [wording.key("number", "percent", "money", "measure", short=True)[0] for _ in range(count)]
    if draw < (0.8 if count > 9 else 0.55) and count > 3:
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
        case "clauses":
            return [wording.clause().rstrip(".") if chance.random() < 4 / rows else wording.stub() for _ in range(rows)]
        case "stubs":
            return [wording.stub() for _ in range(rows)]
        case kind:
            return [wording.value(kind) for _ in range(rows)]
