"""Generated forms in eight languages: invoices, reports, pay slips and boxed forms, with exact labels and links."""

import random
from collections.abc import Callable

from jaxlink.datasets.synthetic import blocks
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.form import Form, Link

Block = Callable[[Sheet, float, float, float], float]

_WEIGHTS: dict[Block, float] = {
    blocks.listed: 5,
    blocks.running: 3,
    blocks.boxed: 4,
    blocks.addressed: 2,
    blocks.table: 2.5,
    blocks.totals: 1.5,
    blocks.ticked: 1.5,
    blocks.prose: 2.5,
}


def generate(pages: int, seed: int | str = 0) -> list[Form]:
    """The same seed gives the same pages, and fewer pages are a prefix of more."""
    return [_page(random.Random(f"{seed}-{number}")).form(f"synthetic-{seed}-{number}") for number in range(pages)]


def _page(chance: random.Random) -> Sheet:
    sheet, width, y = Sheet(chance), chance.uniform(42, 80), 0.0
    top: list[Block] = chance.sample([blocks.title, blocks.letterhead], chance.choice((0, 1, 1, 2, 2)))
    rows = [top] if chance.random() < 0.5 else [[block] for block in top]
    long = chance.random() < 0.12
    rows += [[blocks.register]] * long
    for _ in range(0 if long else chance.randint(1, 6)):
        rows.append(chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=1 + (chance.random() < 0.45)))
    headed = chance.choice((0, 0.2, 0.8))
    for row in filter(None, rows):
        share = width / len(row)
        room = share - (len(row) - 1) * chance.uniform(1.5, 5)
        ends = [_section(sheet, block, index * share, y, room, headed) for index, block in enumerate(row)]
        y = max(ends) + chance.uniform(0.6, 3.5)
    if chance.random() < 0.3:
        footer = chance.choice((f"{chance.randint(1, 3)} / 3", sheet.wording.value("url"), sheet.wording.sentences(1)))
        sheet.write(footer, "other", 0, y + chance.uniform(0, 15), width, 0.8, chance.choice((0, 0.5, 1)))
    return sheet


def _section(sheet: Sheet, block: Block, x: float, y: float, width: float, headed: float) -> float:
    """A block, at times under a header that becomes the parent of its keys."""
    chance = sheet.chance
    if block in (blocks.title, blocks.letterhead, blocks.ticked, blocks.totals) or chance.random() >= headed:
        return block(sheet, x, y, width)
    text = sheet.wording.case(sheet.wording.phrase("sections"))
    header = sheet.write(text, "header", x, y, width, chance.uniform(1, 1.4), chance.choice((0, 0, 0, 0.5)))
    first = len(sheet.entities)
    end = block(sheet, x, header.box[3] + chance.uniform(0.5, 1.5), width)
    placed = {link.child for link in sheet.links}
    keys = (entity for entity in sheet.entities[first:] if entity.label == "question" and entity.id not in placed)
    sheet.links += [Link(header.id, key.id) for key in keys]
    return end
