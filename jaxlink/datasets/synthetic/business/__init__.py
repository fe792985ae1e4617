"""Business papers: invoices, orders, bills, statements, delivery notes and till receipts.

A page is rows of columns of blocks. Chance decides which blocks there are, where they stand and how each is set.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from jaxlink.datasets.synthetic.business import closing, heading, pairs, totals
from jaxlink.datasets.synthetic.business.items import Items, tax_summary
from jaxlink.datasets.synthetic.business.paper import Area, Paper, Type
from jaxlink.datasets.synthetic.business.receipt import receipt
from jaxlink.datasets.synthetic.business.terms import Field
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.wording import Wording

Block = Callable[[Paper, Area], float]

_TRADES = {
    "goods": 46, "taxed": 5, "shop": 17, "hotel": 5, "utility": 7, "statement": 3, "shipping": 4, "payslip": 2,
    "inspection": 2, "media": 6, "insurance": 3,
}  # fmt: skip
_TOPS = {
    "L|TF": 5, "L|T": 4, "T|L": 2, "TF|L": 2, "L": 3, "|L": 2, "L|F": 2, "LT": 1, "L|T|F": 1, "TL|F": 1, "T": 1.2,
    "T|F": 1, "TF": 0.7, "": 0.6, "W|L": 2, "W|LF": 1, "W|TF": 1, "|TF": 1, "M|TF": 1.6, "M|L": 1.2, "T|M": 0.8,
    "TF|M": 0.8, "LW|B": 1, "L|TB": 1, "M": 1, "M|T": 1,
}  # fmt: skip
"""The columns of the first row, of the letters in `_PARTS`, and how often each is chosen."""
_PARTS: dict[str, Block] = {
    "L": heading.letterhead, "T": heading.title, "F": heading.facts, "W": heading.window, "M": heading.wordmark,
    "B": heading.boxes,
}  # fmt: skip
_CLOSING: dict[Block, float] = {
    closing.bank: 0.3, closing.remark: 0.2, closing.prose: 0.35, closing.signature: 0.12, closing.remittance: 0.06,
    closing.thanks: 0.35, closing.options: 0.03, closing.conditions: 0.25, closing.mention: 0.18, closing.notice: 0.2,
    closing.regards: 0.15, closing.stray: 0.3,
}  # fmt: skip


def page(chance: random.Random) -> Sheet:
    return fill(Sheet(chance, Wording(chance, "invoice")))


def fill(sheet: Sheet) -> Sheet:
    """Set a whole paper on an empty sheet."""
    trade = sheet.chance.choices(list(_TRADES), list(_TRADES.values()))[0]
    sheet.monospaced = sheet.chance.random() < 0.08
    paper = Paper(sheet, trade)
    if trade == "shop":
        receipt(paper)
    elif trade == "insurance" and paper.often(0.5):
        _Page(paper, trade).card()
    else:
        _Page(paper, trade).fill()
    # Runs of spaces served to set currency signs apart.
    sheet.entities[:] = [replace(e, text=" ".join(e.text.split())) if "  " in e.text else e for e in sheet.entities]
    return sheet


class _Page:
    def __init__(self, paper: Paper, trade: str) -> None:
        self.paper, self.chance, self.trade = paper, paper.chance, trade
        self.dense = paper.often(0.6 if trade == "media" else 0.04)
        self.width = self.chance.uniform(*((76, 100) if self.dense else (48, 70))) * paper.sheet.narrowness**0.5
        self.y, self.air = 0.0, 1.2 if self.dense else paper.chance.choice((1.5, 2.5, 3.5, 5))

    def fill(self) -> None:
        paper, chance = self.paper, self.chance
        continued, named = paper.often(0.08), True
        if continued:
            self.row([[lambda paper, area: pairs.inline(paper, paper.facts(2), area, paper.look())], []])
        else:
            named = self.head()
        count = (
            chance.randint(6, 22) if continued or self.dense else chance.choice((1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12))
        )
        total = self.table(count, not continued or paper.often(0.6))
        blocks = [block for block, share in _CLOSING.items() if paper.often(share)]
        while blocks:
            count = chance.choice((1, 1, 2))
            self.row([[block] for block in blocks[:count]])
            blocks = blocks[count:]
        self.y += chance.choice((0, chance.uniform(0, 25)))
        if total and paper.terms.has("slip") and paper.often(0.07):
            self.row([[partial(closing.slip, total=total)]])
        foot: dict[Block, float] = {
            partial(heading.sender, size=0.8): not named,
            closing.footer: 0.4 if paper.sheet.wording.language == "en" else 0.65,
            closing.small_print: 0.45,
        }
        for block in chance.sample(list(foot), len(foot)):
            if paper.often(foot[block]):
                self.row([[block]], 0.5 * (block is not closing.footer))
        if paper.often(0.06):
            paper.sheet.frame((-0.6, -0.6, self.width + 0.6, self.y))
        if paper.often(0.3):
            self.y += 0.5
            self.row([[closing.page_number]])

    def card(self) -> None:
        """A membership card: short keys over their values, under headings."""
        paper, chance = self.paper, self.chance
        self.width, self.air, paper.unsaid = chance.uniform(30, 44), 1.2, []
        self.row([[heading.letterhead if paper.often(0.3) else heading.wordmark], [heading.title] * paper.often(0.6)])
        for _ in range(chance.randint(2, 3)):
            self.row([[_card_facts] for _ in range(chance.choice((1, 2, 2)))])
        self.row([[chance.choice((closing.prose, closing.mention, closing.conditions))]])

    def head(self) -> bool:
        """Everything above the table. Gives whether it names the issuer."""
        paper, chance = self.paper, self.chance
        if paper.often(0.07):
            self.row([[chance.choice((closing.page_number, heading.wordmark))]], chance.choice((0, 1)))
        top = chance.choices(list(_TOPS), list(_TOPS.values()))[0]
        self.row([[_PARTS[part] for part in column] for column in top.split("|")], chance.choice((0, 0.5, 0.5)))
        titled = "T" in top or paper.often(0.08)
        if not titled and paper.often(0.45):
            self.row([[heading.title]], chance.choice((0, 0.5)))
            titled = True
        seller = paper.often(0.04 if "L" in top else 0.3 if "W" in top else 0.55)
        columns, stated = self.parties(seller, "W" in top), "F" in top or "B" in top
        if len(columns) < 3 and paper.often(0.25 if stated else 0.6):
            columns.insert(len(columns) * paper.often(0.8), [heading.facts])
            stated = True
        elif len(columns) == 1:
            columns.insert(paper.often(0.75), [])
        self.row(columns)
        if paper.often(0.05):
            self.row([[heading.dateline]], paper.often(0.6))
        if not titled:
            self.row([[heading.title]])
        if self.dense or not stated or paper.often(0.25):
            facts = partial(heading.facts, most=18 if self.dense else 6)
            self.row([[heading.boxes if paper.often(0.2) else facts]])
        if paper.often(0.2):
            self.row([[chance.choices((heading.strip, closing.conditions, closing.stray), (3, 3, 2))[0]]])
        if paper.often(0.12):
            self.row([[chance.choice((closing.thanks, closing.prose))] * paper.often(0.4), [totals.headline]])
        if paper.often(0.28):
            self.row([[chance.choices((closing.letter, closing.remark, closing.options), (5, 3, 1))[0]]])
        return seller or "L" in top

    def parties(self, seller: bool, addressed: bool) -> list[list[Block]]:
        paper = self.paper
        keyed = partial(heading.party, look=paper.look(), manner=heading.any_manner(paper))
        unkeyed = not seller and paper.often(0.25 if paper.sheet.wording.language == "en" else 0.55)
        blocks: list[Block] = [partial(keyed, group="seller")] * seller
        if not addressed:
            blocks.append(heading.window if unkeyed else partial(keyed, group="bill_to"))
        if paper.often(0.15 if unkeyed else 0.4):
            blocks.append(partial(keyed, group="ship_to"))
        return [blocks] if not blocks or paper.often(0.1) else [[block] for block in blocks]

    def table(self, count: int, headed: bool) -> Field | None:
        """The line items and their sums. Gives the last sum."""
        paper, terms = self.paper, self.paper.terms
        if paper.often(0.4 if self.trade == "utility" else 0.05):
            if paper.often(0.35):
                self.row([[totals.nested]])
            self.row([[totals.summary], *([[closing.prose]] if paper.often(0.3) else [])])
            if paper.often(0.5):
                return None
        if paper.often(0.4 if self.trade == "payslip" else 0.02) and self.width > 56:
            self.row([[_small_table], [_small_table]])
        if count < 6 and paper.often(0.08):
            self.row([[_caption]])
            self.row([[_small_table]])
            self.row([[_caption]])
        items = Items(paper, self.width)
        within = items.summable and not terms.trade.get("unpriced") and paper.often(0.22)
        placed = items.set(Area(0, self.y, self.width), count, headed, partial(totals.sums, paper) if within else None)
        self.y = placed.end + self.chance.uniform(0.8, self.air)
        if within or terms.trade.get("unpriced") or (count > 7 and paper.often(0.3)):
            return None
        carried = count > 7 and terms.has("carried") and paper.often(0.15)
        fields = [terms.field("carried")] if carried else totals.sums(paper, items.sum)
        bottom, edge = totals.under_table(paper, fields, placed)
        beside = Area(0, self.y, edge - 2)
        summary = partial(tax_summary, net=items.sum) if terms.has("net_column") else closing.prose
        if beside.width > 18 and paper.often(0.4):
            block = self.chance.choice((summary, closing.remark, closing.bank, closing.prose, closing.thanks))
            bottom = max(bottom, block(paper, beside))
        self.y = bottom + self.chance.uniform(0.8, self.air + 1)
        if paper.often(0.07):
            self.row([[summary]])
        return fields[-1]

    def row(self, columns: Sequence[Sequence[Block]], alone: float = 0) -> None:
        """Stacks of blocks side by side. `alone` is the side that a single stack keeps to."""
        chance, count = self.chance, len(columns)
        places = self.paper.sheet.columns(0, self.width, [chance.uniform(1, 1.35) for _ in columns])
        ends = []
        for index, (blocks, (x, width)) in enumerate(zip(columns, places, strict=True)):
            side = alone if count == 1 else float(index == count - 1 and self.paper.often(0.7))
            y = self.y + (chance.uniform(0, 2) if index and self.paper.often(0.2) else 0)
            for block in blocks:
                y = block(self.paper, Area(x, y, self.width - x if index == count - 1 else width, side))
                y += chance.uniform(0.7, self.air)
            ends.append(y)
        self.y = max(ends)
        if self.paper.often(0.08):
            self.paper.rule(Area(0, self.y, self.width))
            self.y += chance.uniform(0.5, 1.5)


def _card_facts(paper: Paper, area: Area) -> float:
    fields = paper.facts(paper.chance.randint(1, 4))
    layout = partial(paper.chance.choice((pairs.stacked, pairs.stacked, pairs.listed)), look=paper.look(), lines="")
    return heading.headed(paper, "section", fields, area, layout) if paper.often(0.4) else layout(paper, fields, area)


def _small_table(paper: Paper, area: Area) -> float:
    return Items(paper, area.width).set(area, paper.chance.randint(1, 4)).end


def _caption(paper: Paper, area: Area) -> float:
    text = paper.terms.say("groups") if paper.terms.has("groups") else paper.sheet.wording.heading()
    return paper.put(text, "header", area, Type(1.15, True))
