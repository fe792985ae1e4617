"""A till receipt: one narrow column, in which the items, the sums and the card's details look much alike."""

from dataclasses import replace

from jaxlink.datasets.synthetic.business import closing, heading, pairs, totals
from jaxlink.datasets.synthetic.business.items import tax_summary
from jaxlink.datasets.synthetic.business.paper import Area, Look, Paper, Type
from jaxlink.datasets.synthetic.business.terms import Field
from jaxlink.datasets.synthetic.grid import set_table
from jaxlink.datasets.synthetic.styles import Column, Style, Text

_LAYOUTS = (
    ("description", "amount"),
    ("description", "amount"),
    ("quantity", "description", "amount"),
    ("quantity", "description", "amount"),
    ("description", "quantity", "amount"),
    ("description", "quantity", "price", "amount"),
    ("quantity", "description", "price", "amount"),
    ("sku", "description", "amount"),
    ("description", "sku", "amount"),
    ("description", "price", "quantity", "amount"),
    ("sku", "description", "quantity", "price", "amount"),
)


def receipt(paper: Paper) -> None:
    chance, terms, sheet = paper.chance, paper.terms, paper.sheet
    sheet.monospaced, paper.plain = paper.often(0.65), paper.often(0.5)
    area = Area(0, 0, chance.uniform(19, 29) * sheet.narrowness)
    look = paper.habit = Look(paper.colon(0.6), str.upper if paper.often(0.4) else str, Type(), Type(), paper.spacing)
    mark = chance.choice(("", "", "rule", "rule", "-", "-", "=", "*"))

    def after(y: float) -> Area:
        return area.at(_divider(paper, area.at(y), mark if paper.often(0.7) else ""))

    y = heading.letterhead(paper, area._replace(side=0.5 * paper.often(0.85)))
    if paper.often(0.3):
        y = paper.put(look.case(terms.say("title")), "header", after(y)._replace(side=0.5), Type(1.1, True))
    late = paper.often(0.2)
    y = _till_line(paper, after(y)) if paper.often(0.25) else y
    y = y if late else _sale(paper, after(y))
    if "fields" in terms.trade and paper.often(0.12):
        listed = chance.sample(terms.listed(terms.trade["fields"]), chance.randint(2, 5))
        y = _details(paper, [Field(key, terms.value(kind)) for key, kind in listed], after(y))
    y, net = _items(paper, after(y))
    y = _sums(paper, after(y), net)
    if terms.has("net_column") and paper.often(0.25):
        y = tax_summary(paper, after(y), net)
    if terms.has("card") and paper.often(0.4):
        y = _details(paper, paper.some("card", "card_number", "card", "card", "method"), after(y))
    y = _sale(paper, after(y)) if late else y
    for block, share in ((_till_line, 0.25), (closing.thanks, 0.8), (closing.prose, 0.35), (closing.mention, 0.08)):
        y = block(paper, after(y)) if paper.often(share) else y


def _divider(paper: Paper, area: Area, mark: str) -> float:
    y = area.y + paper.spacing
    if not mark:
        return y + paper.chance.choice((0, 0.5, 1, 1, 2)) * paper.sheet.leading
    if mark == "rule":
        paper.rule(area.at(y + 0.4))
        return y + 0.9
    return paper.put(mark * int(area.width / paper.sheet.measure(mark)), "other", area.at(y), Type()) + paper.spacing


def _sale(paper: Paper, area: Area) -> float:
    """Who sold, where and when. The date often has no key."""
    (number, day), time = paper.identity, paper.terms.field("time")
    when = paper.chance.choice(
        (
            [day, time],
            [day],
            [Field(day.key, f"{day.value} {time.value}")],
            [Field("", f"{day.value} {time.value}")],
            [Field("", day.value), Field("", time.value)],
        )
    )
    groups = [when, [number] * paper.often(0.7), paper.some("cashier", "till", "till", share=0.5)]
    paper.chance.shuffle(groups)
    return _details(paper, [field for group in groups for field in group], area)


def _till_line(paper: Paper, area: Area) -> float:
    """Terse keys and numbers that run on in a line."""
    terms, colon = paper.terms, paper.chance.choice(("", "", "", "#", "#", ":", ":", " ="))
    keys = dict.fromkeys(terms.say(paper.chance.choice(("till", "terse"))) for _ in range(paper.chance.randint(1, 4)))
    fields = [Field(key.rstrip(" #"), terms.value("count" if paper.often(0.75) else "digits")) for key in keys]
    return pairs.inline(paper, fields, area._replace(side=paper.often(0.4) / 2), paper.habit._replace(colon=colon))


def _details(paper: Paper, fields: list[Field], area: Area) -> float:
    look, draw = paper.habit._replace(colon=paper.colon(0.65)), paper.chance.random()
    if draw < 0.25:
        return pairs.listed(paper, fields, area, look, "", amounts=draw < 0.1)
    if draw < 0.7:
        return (pairs.running if draw < 0.55 else pairs.inline)(
            paper, fields, area._replace(side=(draw < 0.3) / 2), look
        )
    y, waiting = area.y, list(fields)
    while waiting:
        first, *second = (paper.length(f"{look.keyed(field.key)}   {field.value}", look.value) for field in waiting[:2])
        bottom = pairs.running(paper, [waiting.pop(0)], area.at(y), look)
        start = max(first + 1, area.width / 2 * (draw > 0.9))
        if second and start + second[0] < area.width:
            pairs.running(paper, [waiting.pop(0)], Area(area.x + start, y, area.width - start, draw < 0.9), look)
        y = bottom + look.air
    return y - look.air


def _items(paper: Paper, area: Area) -> tuple[float, float]:
    """Gives the table's bottom and its sum."""
    chance, terms = paper.chance, paper.terms
    kinds, notes = chance.choice(_LAYOUTS), chance.choice((0, 0, 0, 0.3, 0.3, 1))
    money = terms.money if paper.often(0.35) else terms.figure
    times, flags = chance.choice(("", "", "", "x", " x")), chance.choice(("", "", "", "", "A", "AB", "TFN", "*"))
    rows, net = [], 0.0
    for _ in range(chance.choice((1, 2, 2, 3, 4, 5, 7, 12))):
        quantity, price = chance.choice((1, 1, 1, 2, 3)), round(10 ** chance.uniform(0, 1.5), 2)
        name, net = paper.habit.case(terms.item("groceries")), net + quantity * price
        if paper.often(notes):
            counted = "quantity" not in kinds or not terms.has("modifiers")
            name += "\n" + (f"{quantity} {chance.choice('x@')} {money(price)}" if counted else terms.say("modifiers"))
        cells = {"description": name, "quantity": f"{quantity}{times}", "sku": terms.pattern("0######")}
        cells |= {"price": money(price), "amount": money(quantity * price)}
        rows.append([*(Text(cells[kind]) for kind in kinds), *(Text(chance.choice(flags)) for _ in flags[:1])])
        if terms.has("discount") and paper.often(0.05):
            saving = {"description": paper.habit.case(terms.say("discount")), "amount": money(-0.2 * price)}
            rows.append([Text(saving.get(kind, "")) for kind in (*kinds, *flags[:1])])
    headed = paper.often(0.15 + 0.6 * (len(kinds) > 3))
    columns = [
        Column(
            paper.habit.case(terms.say(f"{kind}_column")) * headed,
            kind in ("price", "amount"),
            {"description": 9, "quantity": 0.5}.get(kind, 2),
        )
        for kind in kinds
    ] + [Column(weight=0.1)] * bool(flags)  # A letter for the rate of tax.
    style = Style(chance.choice(("none", "header")), bold_header=not paper.plain, pad_x=0.3, pad_y=0)
    style = replace(style, pad_y=chance.choice((0, 0, 0, 0.3)), level="quantity" not in kinds and paper.often(0.5))
    return set_table(paper.sheet, area.x - 0.3, area.y, area.width + 0.6, columns, rows, style).end, net


def _sums(paper: Paper, area: Area, net: float) -> float:
    chance, terms = paper.chance, paper.terms
    fields, look = totals.sums(paper, net), paper.habit._replace(colon=paper.colon(0.35))
    for group, amount, share in (("tip", 0.15 * net, 0.15), ("tendered", 1.5 * net, 0.7), ("change", 0.3 * net, 0.5)):
        if terms.has(group) and paper.often(share):
            fields.append(Field(terms.say(group), terms.figure(amount)))
    values = min(max(paper.length(field.value, Type(1.3)) for field in fields), area.width / 2)
    indent, side, y = chance.choice((0, 0, 0, 0.1, 0.25)) * area.width, paper.often(0.25), area.y
    for field in fields:
        key = Area(area.x + indent, y, area.width - indent - values - 0.6, side)
        value = Area(area.x + area.width - values, y, values, 1)
        y = paper.pair(field, look.scaled(chance.choice((1, 1.3))) if field.strong else look, key, value)
        y += look.air + field.strong * chance.choice((0, 0, 1))
    return y
