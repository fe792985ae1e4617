"""A paper's table of line items, and the summary of its taxes."""

from collections.abc import Callable
from dataclasses import replace

from jaxlink.datasets.synthetic.business.paper import Area, Paper
from jaxlink.datasets.synthetic.business.terms import Field
from jaxlink.datasets.synthetic.grid import Placed, set_table
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.styles import Column, Row, Text, any_style

_COLUMNS = {
    "position": 0.3, "date": 0.1, "sku": 0.3, "description": 1, "count": 0.06, "quantity": 0.85, "unit": 0.22,
    "price": 0.85, "discount": 0.15, "net": 0.08, "rate": 0.25, "tax": 0.13, "amount": 1,
}  # fmt: skip
"""The usual columns in their usual order, and how often each is there."""
_AMOUNTS = ("price", "net", "tax", "amount", "money", "sparse")
_NUMBERS = ("quantity", "count", "discount", "rate", "decimal", "measure", "day")


class Items:
    """Makes up the rows of a table, and keeps their sum."""

    def __init__(self, paper: Paper, width: float) -> None:
        self.paper, self.terms, self.chance = paper, paper.terms, paper.chance
        chance = paper.chance
        self.columns = self._columns(width)
        self.sum, self.scale = 0.0, chance.uniform(0.5, 3) + 0.7 * (self.terms.separators[0] == " ")
        self.signed, self.signs_apart = paper.often(0.55), paper.often(0.12)
        self.decimals, self.step = chance.choice((0, 0, 0, 0, 2, 2, 1, 3)), chance.choice((1, 1, 1, 10))
        self.untaxed = paper.terms.wording.words(1, 2).title() if paper.often(0.25) else ""
        self.notes, self.gaps = chance.choice((0, 0, 0, 0.3, 0.6, 1)), chance.choice((0, 0, 0, 0.1, 0.25))
        self.bold, self.case = paper.often(0.3) and not paper.plain, str.upper if paper.often(0.15) else str
        self.unit = paper.often(0.12) and all(kind != "unit" for _, kind in self.columns)
        self.stacked = chance.choice(("sku", "quantity", "price")) * paper.often(0.08)
        """The column whose cells have a second line."""
        self.reach = chance.choice((1, 1, 1, 1, 1, 2, 3))
        """How many columns the lines under an item's name run through."""
        self.sku, self.nothing = self.terms.value("code"), chance.choice(("", "", "", "-"))

    def set(
        self, area: Area, count: int, headed: bool = True, sums: Callable[[float], list[Field]] | None = None
    ) -> Placed:
        """With `sums`, the table's last rows hold the fields that it makes of the items' sum."""
        paper, chance = self.paper, self.chance
        rows: list[Row] = []
        grouped = count > 3 and self.terms.has("groups") and paper.often(0.18)
        subtotals = grouped and self.summable and paper.often(0.5)
        summed: list[int] = []
        for number in range(count):
            if grouped and (not number or paper.often(0.3)):
                if number and subtotals:
                    subtotal = Field(self.terms.say("subtotal"), self.money(self.sum), self.bold)
                    self._add_sums(rows, [subtotal], summed)
                rows.append(self.terms.say("groups"))
            rows.append(self._row(number + 1))
        if count < 7 and paper.often(0.1):
            rows += [[""] * len(self.columns)] * chance.randint(1, 7)
        if sums:
            self._add_sums(rows, sums(self.sum), summed)
        style = any_style(paper.sheet)
        depth = chance.uniform(2, 14) if style.ruling in ("upright", "frame", "grid") and paper.often(0.35) else 0
        depth = 0 if sums else depth
        style = replace(style, pad_y=min(style.pad_y, 0.08)) if self.reach > 1 and self.notes else style
        style = replace(style, stretch=1, depth=depth, bold_header=style.bold_header and not paper.plain)
        placed = set_table(paper.sheet, area.x, area.y, area.width, self._headers(headed), rows, style)
        if summed:
            _as_pairs(paper.sheet, summed)
        return placed

    @property
    def summable(self) -> bool:
        """Whether rows of sums fit its columns."""
        kinds = [kind for _, kind in self.columns]
        return kinds[-1] in _AMOUNTS and "description" in kinds[:-1]

    def _add_sums(self, rows: list[Row], fields: list[Field], summed: list[int]) -> None:
        """Add a row for each, and note its number among the rows that are not blank."""
        paper, kinds, look = self.paper, [kind for _, kind in self.columns], self.paper.look()
        described, last = kinds.index("description"), len(kinds) - 1
        column = self.chance.choice((described, described, last - 1, last - 1, 0, self.chance.randrange(last)))
        if max(paper.length(field.key, look.key) for field in fields) > 9 and paper.often(0.75):
            column = described
        look, others = look._replace(colon=paper.colon(0.25)), paper.often(0.8 if len(fields) == 1 else 0.25)
        for field in fields:
            row: list[str | Text] = [""] * len(kinds)
            for index in range(column + 1, last) if others and field is fields[0] else ():
                if kinds[index] in ("quantity", "count", "net", "tax", "money", "sparse"):
                    row[index] = self.terms.value("count") if kinds[index] in _NUMBERS else self._cell("money")
            key, value = (font.bold and not paper.plain for font in look.types(field))
            # The first of several sums is at times printed without a key.
            keyed = others or len(fields) == 1 or field is not fields[0] or not field.value or paper.often(0.8)
            row[column], row[last] = Text(look.keyed(field.key) * keyed, bold=key), Text(field.value, bold=value)
            summed.append(sum(map(any, rows)))
            rows.append(row)

    def money(self, amount: float) -> str:
        text = self.terms.money(amount) if self.signed else self.terms.figure(amount)
        sign, figure = self.terms.money_format.partition("{}")[0].strip(), self.terms.figure(amount)
        if not (self.signs_apart and sign):
            return text
        measure = self.paper.sheet.measure
        return sign + " " * max(1, int((6.8 - measure(sign + figure)) / measure(" "))) + figure

    def _columns(self, width: float) -> list[tuple[str, str]]:
        paper, terms = self.paper, self.terms
        if "columns" in terms.trade and paper.often(0.85):
            columns = terms.listed(self.chance.choice(terms.trade["columns"].split(";")))
            columns = columns if width > 40 else [*columns[:2], columns[-1]]
            columns = [column for n, column in enumerate(columns) if n < 2 or paper.often(0.9)]
            days = [(terms.date(n)[:5].strip(), "day") for n in range(7)] if width > 75 and paper.often(0.4) else []
            return columns[:-2] + days + columns[-2:]
        more = self.chance.choice((0.4, 1, 1, 1.5)) * width / 55
        known = [kind for kind in _COLUMNS if terms.has(f"{kind}_column")]
        kinds = [kind for kind in known if paper.often(_COLUMNS[kind] * (more if _COLUMNS[kind] < 0.5 else 1))]
        if paper.often(0.1):
            kinds = [kind for kind in kinds if kind not in ("quantity", "unit", "price", "count", "discount")]
        for kind, after, share in (("quantity", 0, 0.2), ("price", 1, 0.12), ("sku", 1, 0.2), ("rate", 9, 0.15)):
            if kind in kinds and paper.often(share):
                kinds.remove(kind)
                kinds.insert(kinds.index("description") + 1 if after == 1 else after or kinds[0] == "position", kind)
        return [(terms.key(f"{kind}_column"), kind) for kind in kinds]

    def _headers(self, headed: bool) -> list[Column]:
        chance, paper = self.chance, self.paper
        amounts, numbers = chance.choice((1, 1, 1, 1, 1, 0.5, 0)), chance.choice((1, 1, 0.5, 0.5, 0))
        case, wide = str.upper if paper.often(0.3) else str, chance.choice((None, 2, 3, 4, 6))
        over = self.terms.tax if {"rate", "tax"} <= {kind for _, kind in self.columns} and paper.often(0.5) else ""
        return [
            Column(
                case(header.rpartition(">")[2]) * headed,
                amounts if kind in _AMOUNTS else numbers if kind in _NUMBERS else 0,
                wide and (wide if kind == "description" else 0.5 if kind in ("position", "day", "unit") else 1),
                (header.rpartition(">")[0] or over * (kind in ("rate", "tax"))) * headed,
            )
            for header, kind in self.columns
        ]

    def _row(self, number: int) -> list[str | Text]:
        chance, terms, paper = self.chance, self.terms, self.paper
        quantity = chance.choice((1, 1, 1, 2, chance.randint(1, 12), chance.randint(1, 200)))
        price = round(10 ** chance.gauss(self.scale, 0.4), chance.choice((0, 2))) * (-1 if paper.often(0.03) else 1)
        net, unit = quantity * price, terms.pick("unit_values")
        self.sum += net
        known = {
            "position": str(number * self.step),
            "sku": "".join(str(chance.randrange(10)) if mark.isdigit() else mark for mark in self.sku),
            "quantity": terms.figure(quantity, self.decimals) + f" {unit}" * self.unit,
            "unit": unit,
            "price": self.money(price),
            "net": self.money(net),
            "rate": terms.percent(terms.rate),
            "tax": self.money(net * terms.rate / 100),
            "amount": self.money(net),
        }
        if self.untaxed and paper.often(0.4):
            known["rate"] = known["tax"] = self.untaxed
        if self.stacked:
            known[self.stacked] += "\n" + {"sku": terms.value("digits"), "quantity": unit}.get(
                self.stacked, f"/ {unit}"
            )
        lacking = ("quantity", "unit", "price", "sku") if paper.often(self.gaps) else ()
        return ["" if kind in lacking else known.get(kind) or self._cell(kind) for _, kind in self.columns]

    def _cell(self, kind: str) -> str | Text:
        if kind == "description":
            return self._description()
        if kind in ("sparse", "discount", "remark", "day") and self.paper.often(0.55):
            return self.nothing
        if kind in ("sparse", "money"):
            return self.money(10 ** self.chance.gauss(self.scale, 0.5))
        return self.terms.value({"discount": "percent", "day": "count"}.get(kind, kind))

    def _description(self) -> Text:
        terms, name = self.terms, self.case(self.terms.item())
        if not self.paper.often(self.notes):
            return Text(name, bold=self.bold and self.notes > 0)
        notes = (
            terms.say("details") if terms.has("details") and self.paper.often(0.6) else terms.wording.words(3, 14)
            for _ in range(self.chance.choice((1, 1, 1, 2, 3)))
        )
        note = "\n".join(notes)
        if self.bold or self.step > 1 or self.reach > 1:
            return Text(name, note, self.bold, reach=self.reach)
        return Text(f"{name}\n{note}")


def _as_pairs(sheet: Sheet, summed: list[int]) -> None:
    """Take rows out of the last table, and make a pair of each one's key and last cell. Other sums are no values."""
    table = sheet.tables.pop()
    keys = [table.header_rows + row for row in summed]
    taken = {cell.entity for cell in table.cells if cell.row in keys}
    sheet.links[:] = [link for link in sheet.links if link.child not in taken]
    for row in keys:
        cells = sorted((cell for cell in table.cells if cell.row == row), key=lambda cell: cell.column)
        key, *values = (sheet.entities[int(cell.entity)] for cell in cells)
        for entity in (key, *values):
            label = "question" if entity is key else "answer" if entity in values[-1:] else "other"
            sheet.entities[int(entity.id)] = replace(entity, label=label)
        if values:
            sheet.link(key, values[-1])
    kept = [cell for cell in table.cells if cell.row not in keys]
    cells = [replace(cell, row=cell.row - sum(row < cell.row for row in keys)) for cell in kept]
    sheet.tables.append(replace(table, cells=tuple(cells)))


def tax_summary(paper: Paper, area: Area, net: float) -> float:
    """A small table with a row for each rate."""
    terms = paper.terms
    kinds = ["rate", "net", "tax", "amount"][: paper.chance.choice((3, 4))]
    rates = dict.fromkeys((terms.rate, *paper.chance.choices(terms.lists["rates"], k=paper.chance.randint(1, 2))))
    rows = [
        [terms.percent(rate), *(terms.figure(net * part / len(rates)) for part in (1, rate / 100, 1 + rate / 100))]
        for rate in rates
    ]
    columns, area = [Column(terms.say(f"{kind}_column"), kind != "rate") for kind in kinds], area.narrowed(30)
    return set_table(paper.sheet, area.x, area.y, area.width, columns, [row[: len(kinds)] for row in rows]).end
