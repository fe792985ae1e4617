"""Pages with next to nothing on them, on which two texts are not a pair just because they are alone."""

import random

from jaxlink.datasets.synthetic import furniture
from jaxlink.datasets.synthetic.fields import addressed, listed
from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.datasets.synthetic.wording import Wording


def page(chance: random.Random) -> Sheet:
    sheet, width = Sheet(chance, Wording(chance, "memo")), chance.uniform(25, 60)
    sheet.unfilled = 0
    block = chance.choices((_field, _fields, addressed, _unanswered, _unpaired), (5, 6, 1.5, 3, 1.5))[0]
    y = furniture.title(sheet, 0, 0, width) + chance.uniform(1, 4) if chance.random() < 0.2 else 0
    y = block(sheet, 0, y, width)
    if chance.random() < (0.85 if block is _unanswered else 0.15):
        text = sheet.wording.value(chance.choice(("page", "page", "page", "number", "code")))
        sheet.write(text, "other", 0, y + chance.uniform(8, 65), width, align=chance.choice((0, 0.5, 1, 1)))
    return sheet


def _field(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, (text, kind), colon = sheet.chance, sheet.wording.key(short=True), sheet.colon(0.6)
    key = sheet.key(text + colon, x, y, width)
    left = key.box[2] + chance.choice((sheet.close(colon), chance.uniform(0.5, 3), chance.uniform(1, 10)))
    x, y = (left, y) if chance.random() < 0.8 else (x, key.box[3] + chance.uniform(0.2, 1) + sheet.slack)
    return sheet.answer([key], sheet.wording.value(kind), x, y, width)[3]


def _fields(sheet: Sheet, x: float, y: float, width: float) -> float:
    sheet.unfilled = 0.2
    count = 1 + (width > 44 and sheet.chance.random() < 0.5)
    places = sheet.columns(x, width, [1.5, 1][:count])
    return max(listed(sheet, left, y, room, most=sheet.chance.choice((2, 4))) for left, room in places)


def _unanswered(sheet: Sheet, x: float, y: float, width: float) -> float:
    text = sheet.wording.key(*sheet.chance.choice((("text",), ())))[0]
    return sheet.key(text + sheet.colon(0.9), x, y, width).box[3]


def _unpaired(sheet: Sheet, x: float, y: float, width: float) -> float:
    y = furniture.heading(sheet, x, y, width)[1]
    return furniture.paragraph(sheet, x, y + 0.6, width, most=1) if sheet.chance.random() < 0.6 else y
