"""The sums under a table. They are pairs, also where they stand within its lines."""

from functools import partial

from jaxlink.datasets.synthetic.business import heading, pairs
from jaxlink.datasets.synthetic.business.paper import Area, Look, Paper, Type
from jaxlink.datasets.synthetic.business.terms import Field
from jaxlink.datasets.synthetic.grid import Placed
from jaxlink.datasets.synthetic.styles import RULINGS


def sums(paper: Paper, net: float) -> list[Field]:
    """From the subtotal to what is due."""
    terms, chance = paper.terms, paper.chance
    steps = [("discount", -0.1, 0.17), ("shipping", 0.04, 0.25), ("tax", terms.rate / 100, 0.85), ("tax", 0.02, 0.15)]
    parts = [(group, net * part) for group, part, share in steps if terms.has(group) and paper.often(share)]
    parts = [] if paper.often(0.1) else parts
    total = net + sum(amount for _, amount in parts)
    lines = [("subtotal", net)] * (bool(parts) and paper.often(0.9)) + parts + [("total", total)]
    if len(parts) == 1 and paper.often(0.1):
        lines = [lines[-1], *parts]
    if terms.has("paid") and paper.often(0.25):
        paid = chance.choice((0, total, total / 2))
        lines += [("paid", paid * chance.choice((1, -1))), ("due", total - paid)][: chance.choice((1, 2, 2))]
    signed, strong = chance.choice((0, 1, 1, 1, 2)), paper.often(0.7)
    fields = []
    for group, amount in lines:
        final = group in ("total", "due")
        text = terms.money(amount) if signed == 1 or (signed and final) else terms.figure(amount)
        if group == "tax" and terms.has("rate") and paper.often(0.08):
            fields.append(terms.field("rate"))
        blank = group in ("discount", "shipping", "paid") and paper.often(0.12)
        fields.append(Field(terms.key(group), "" if blank else text, strong and final))
    return list({field.key: field for field in fields}.values())


def headline(paper: Paper, area: Area) -> float:
    """What is due and by when, in large type above the table."""
    chance, look = paper.chance, paper.look()
    fields = paper.some("total", "due_date", share=0.7)
    large = look._replace(value=Type(chance.uniform(1.2, 2.2), paper.often(0.8)))
    layout = chance.choice((pairs.stacked, pairs.stacked, pairs.listed, pairs.running))
    return layout(paper, fields, area, large if layout is pairs.stacked else look.scaled(chance.uniform(1.1, 1.5)))


def summary(paper: Paper, area: Area) -> float:
    """A bill's balances and sums, which stand before its table or in place of one."""
    fields = paper.some("paid", "carried") * paper.often(0.5) + sums(paper, 10 ** paper.chance.uniform(1, 4))
    layout = partial(pairs.listed, look=paper.look(), amounts=True)
    return heading.headed(paper, "section", fields, area, layout) if paper.often(0.6) else layout(paper, fields, area)


def nested(paper: Paper, area: Area) -> float:
    """Charges, each over the indented amounts that it is made of."""
    chance, terms, look = paper.chance, paper.terms, paper.look()._replace(colon="")
    area, y = area.narrowed(chance.uniform(28, 70)), area.y
    indent, inset, shaded = chance.uniform(0.6, 2.5), chance.choice((0, 0, 6)), paper.often(0.4)
    for _ in range(chance.randint(1, 4)):
        name = terms.say("groups") if terms.has("groups") else terms.item()
        parts = [field._replace(strong=False) for field in sums(paper, 10 ** chance.uniform(0, 3))[:-1]]
        for depth, field in [(0, Field(name, terms.value("money"), True)), *((1, part) for part in parts)]:
            key = Area(area.x + depth * indent, y, area.width - 16 - depth * indent)
            bottom = paper.pair(field, look, key, Area(area.x + area.width - 9 - depth * inset, y, 9, 1))
            if shaded and not depth:
                paper.sheet.shade((area.x - 0.2, y - 0.1, area.x + area.width + 0.2, bottom + 0.1))
            y = bottom + look.air
        y += 0.5
    return y


def foot(paper: Paper, area: Area, fields: list[Field]) -> float:
    """A row of keys over the sums, which may stand far below the table."""
    more = [paper.terms.field(group) for group in ("rate", "due_date", "currency", "method") if paper.terms.has(group)]
    fields = [*fields[:-1], *(field for field in more if paper.often(0.2)), fields[-1]]
    return pairs.stacked(paper, fields, area._replace(side=1), paper.look())


def under_table(paper: Paper, fields: list[Field], table: Placed) -> tuple[float, float]:
    """Gives their bottom, and the edge to the left of which there is room beside them."""
    chance, look, draw = paper.chance, paper.look(), paper.chance.random()
    look = look._replace(colon="") if paper.often(0.35) else look
    left, right = table.edges[0], table.edges[-1]
    whole = Area(left, table.end + chance.uniform(0.3, 2.5), right - left, 1)
    if draw < 0.42 and len(table.places) > 1 and table.edges[-2] - left > 14:
        return _in_columns(paper, fields, table, look)
    if draw > 0.96:
        return pairs.inline(paper, fields, whole, look), left
    if draw > 0.84:
        return foot(paper, whole.at(whole.y + chance.choice((0, 0, chance.uniform(0, 20)))), fields), left
    area = whole._replace(side=0) if draw > 0.82 else whole.narrowed(chance.uniform(20, 30))
    if draw > 0.77:
        return pairs.running(paper, fields, area, look), area.x
    return pairs.listed(paper, fields, area, look, amounts=True), area.x


def _in_columns(paper: Paper, fields: list[Field], table: Placed, look: Look) -> tuple[float, float]:
    """The amounts go on in the table's last column, and look much like more of its rows."""
    chance, sheet, style, edges = paper.chance, paper.sheet, table.style, table.edges
    look, drawn = look.scaled(style.size), RULINGS[style.ruling]
    length = max(paper.length(look.keyed(field.key), look.key) for field in fields) * 1.25 + 2 * style.pad_x
    starts = [edge for edge in edges[:-2] if edges[-2] - edge > length] or edges[:1]
    start = chance.choice((starts[-1], starts[-1], starts[-1], chance.choice(starts), starts[0]))
    key = Area(start + style.pad_x, 0, edges[-2] - start - 2 * style.pad_x, paper.often(0.6))
    value = Area(table.places[-1][0], 0, table.places[-1][1], 1)
    ruled, pad = paper.often(0.75), style.pad_y + paper.spacing / 2
    y = table.end + (0 if ("bottom" in drawn and ruled) or paper.often(0.3) else chance.uniform(0.3, 2))
    sign = paper.terms.money_format.partition("{}")[0].strip() if paper.often(0.15) else ""
    summed = key.side == 0 and paper.often(0.7 if len(fields) == 1 else 0.25)
    for field in fields:
        larger = look.scaled(chance.choice((1, 1, 1.2))) if field.strong else look
        place = key.at(y + pad)
        if summed and field is fields[0]:
            place = _other_sums(paper, table, place, length, look.value)
        bottom = _sum(paper, field, larger, (place, value.at(y + pad)), sign) + pad
        if ruled and "columns" in drawn:
            sheet.frame((edges[-2], y, edges[-1], bottom))
            if style.ruling == "grid" and style.bold_header:
                sheet.frame((start, y, edges[-2], bottom))
        elif (ruled and "rows" in drawn) or (field.strong and paper.often(0.5)):
            sheet.rule(start, y, edges[-1], y)
        if field.strong and style.shaded_header and ruled:
            sheet.shade((start, y, edges[-1], bottom))
        y = bottom
    return y, start


def _other_sums(paper: Paper, table: Placed, key: Area, length: float, font: Type) -> Area:
    """The sums of other columns, between a key and its amount. Gives the room that is left for the key."""
    for left, width in table.places[:-1]:
        if left > key.x + length and paper.often(0.6):
            figure = paper.terms.figure(10 ** paper.chance.uniform(0, 3), paper.chance.choice((0, 2)))
            paper.put(figure, "other", Area(left, key.y, width, 1), font)
    return key._replace(width=min(length, key.width))


def _sum(paper: Paper, field: Field, look: Look, places: tuple[Area, Area], sign: str) -> float:
    """A pair whose currency sign, if one is given, stands at the far side of its cell."""
    figure, font, cell = field.value.removeprefix(sign).strip(), look.types(field)[1], places[1]
    if not (sign and field.value.startswith(sign) and paper.length(f"{sign}  {figure}", font) < cell.width):
        return paper.pair(field, look, *places)
    bottom = paper.pair(field._replace(value=sign), look, places[0], cell._replace(side=0))
    bottom = max(bottom, paper.put(figure, "answer", cell, font))
    paper.sheet.join_last()
    return bottom
