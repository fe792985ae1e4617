"""The parts that forms are made of. Each is set from (x, y) within a width, and gives the y at which it ends."""

from itertools import accumulate

from jaxlink.datasets.synthetic.sheet import Sheet
from jaxlink.form import Entity, Link


def _colon(sheet: Sheet, chance: float) -> str:
    return sheet.wording.colon if sheet.chance.random() < chance else ""


def _close(sheet: Sheet, colon: str) -> float:
    """The gap before a value that follows its key directly: a space or two, or none after a colon or an ideograph."""
    touches = sheet.chance.random() < (0.7 if sheet.wording.unspaced else 0.15 * bool(colon))
    return 0 if touches else sheet.chance.choice((0.3, 0.3, 0.6))


def _columns(sheet: Sheet, x: float, width: float, weights: list[float]) -> list[tuple[float, float]]:
    """The left edge and the usable width of each column."""
    edges = [x + width * edge / sum(weights) for edge in (0, *accumulate(weights))]
    gutter = sheet.chance.uniform(0.8, 2)
    return [(left, max(right - left - gutter, 2)) for left, right in zip(edges, edges[1:], strict=False)]


def listed(sheet: Sheet, x: float, y: float, width: float, *kinds: str) -> float:
    """A key on each line, with its value in a column, at the right margin, or straight after it."""
    chance, wording = sheet.chance, sheet.wording
    colon, pitch = _colon(sheet, 0.6), chance.choice((0.15, 0.4, 0.8, 1.5))
    keys = [wording.key(*kinds) for _ in range(chance.randint(2, 7))]
    if kinds and chance.random() < 0.3:
        keys = [(wording.value("item"), kind) for _, kind in keys]
    room = min(max(sheet.measure(key + colon) for key, _ in keys) + 0.1, width * chance.uniform(0.35, 0.6))
    start = x + room + chance.uniform(0.6, max(1, min(width * 0.25, width * 0.6 - room)))
    style = chance.choices(("column", "margin", "close"), (1, 4, 0.5) if kinds else (4, 1, 3 if colon else 1))[0]
    align = float(chance.random() < 0.2)
    for text, kind in keys:
        mixed = colon and style == "column" and chance.random() < 0.15
        key = sheet.write(text + colon, "question", x, y, room, align=align)
        left = key.box[2] + _close(sheet, colon) if style == "close" or mixed else start
        top = key.words[-1].box[1] if style == "close" and key.box[3] - y > 1.6 else y
        box = sheet.answer([key], wording.value(kind), left, top, x + width - left, align=float(style == "margin"))
        y = max(y + 1, key.box[3], box[3]) + pitch
    return y


def totals(sheet: Sheet, x: float, y: float, width: float) -> float:
    own = min(width, sheet.chance.uniform(16, 34))
    return listed(sheet, x + width - own, y, own, "money")


def running(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Fields that follow each other along the lines, or stand at tab stops."""
    chance, wording = sheet.chance, sheet.wording
    colon, pitch = _colon(sheet, 0.8), chance.uniform(1.4, 3)
    tab = chance.choice((0, width / 2, width / 2, width / 3))
    left = x
    for _ in range(chance.randint(2, 10)):
        text, kind = wording.key(short=True)
        value = wording.value(kind)
        if left > x and left + sheet.measure(text + value) + 3 > x + width:
            left, y = x, y + pitch
        key = sheet.write(text + colon, "question", left, y, 99)
        gap = chance.choice((_close(sheet, colon), 0.6 if colon else 1, chance.uniform(0.5, 3), chance.uniform(1, 7)))
        left = sheet.answer([key], value, key.box[2] + gap, y, 99)[2] + chance.uniform(0.7, 5)
        left = x + tab * ((left - x) // tab + 1) if tab else left
    return y + 1.2


def register(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A long, regular grid of fields, whose keys often differ only by a number. It is as wide as it needs to be."""
    chance, wording = sheet.chance, sheet.wording
    colon, columns, pitch = _colon(sheet, 0.75), chance.choice((1, 1, 2, 2, 3, 4, 6)), chance.uniform(1.25, 2.6)
    stems = [wording.key(short=True) for _ in range(chance.choice((1, 1, 1, 3, 40)))]
    pattern, first = (
        chance.choice(("{} {}", "{} {}", "{} {}", "{}{}", "{} {:03}", "{}")),
        chance.choice((1, 1, 90, 400)),
    )
    series = chance.choice(("", "", "", wording.words(1, 1) + " ", wording.words(1, 1).capitalize() + " ", "V", "A-"))
    fields = []
    for number in range(first, first + chance.randint(8, 100)):
        stem, kind = chance.choice(stems)
        fields.append((pattern.format(stem, number) + colon, f"{series}{number}" if series else wording.value(kind)))
    keys, values = (max(map(sheet.measure, side)) for side in zip(*fields, strict=True))
    tab = chance.uniform(0.8, 7) if chance.random() < 0.7 or not colon else 0
    step = keys + tab + values + chance.uniform(1.5, 14)
    for index, (text, value) in enumerate(fields):
        left, top = x + step * (index % columns), y + pitch * (index // columns)
        key = sheet.write(text, "question", left, top, 99)
        sheet.answer([key], value, left + keys + tab if tab else key.box[2] + 0.3, top, 99)
    return top + 1.2


def boxed(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Rows of cells with the key above the value, as on tax forms; now and then with a caption below it."""
    chance, wording = sheet.chance, sheet.wording
    size, colon, drop = chance.choice((0.7, 0.8, 0.9, 1)), _colon(sheet, 0.25), chance.choice((0.2, 0.4, 0.6, 1.1))
    number, wordy, captions = chance.choice((0, 0, 1)), chance.choice((0, 0.3, 0.7)), chance.random() < 0.07
    align, pitch = chance.choice((0, 0, 0, 0.5, 1)), chance.uniform(0.3, 1.5)
    for _ in range(chance.randint(1, 5)):
        bottom = y + 2
        most = 2 if wordy > 0.5 else 5
        weights = [chance.uniform(1, 2) for _ in range(chance.randint(1, max(1, min(most, int(width / 12)))))]
        for left, room in _columns(sheet, x, width, weights):
            text, kind = wording.key(short=captions or room < 18)
            while room > 14 and len(text) < 100 and chance.random() < wordy:
                text = f"{text} {wording.phrase('instructions')}".replace(" .", ".")
            if number:
                text, number = f"{number} {text}", number + 1
            top = y + 1.4 if captions else y
            key = sheet.write(text + colon, "question", left, top, room, size, align if align == 0.5 else 0)
            top = y if captions else key.box[3] + drop
            box = sheet.answer(
                [key], wording.value(kind), left, top, 99 if captions else room, align=0 if captions else align
            )
            bottom = max(bottom, key.box[3], box[3])
        y = bottom + pitch + captions
    return y


def addressed(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A key over, or beside, a value of several lines."""
    chance = sheet.chance
    text, kind = sheet.wording.key(*chance.choice((("address",), ("address",), ("text",))))
    key = sheet.write(text + _colon(sheet, 0.6), "question", x, y, width, chance.uniform(0.9, 1.2))
    beside = chance.random() < 0.3 and key.box[2] < x + width / 2
    left, top = (key.box[2] + chance.uniform(0.6, 3), y) if beside else (x, key.box[3] + chance.uniform(0.1, 1))
    return sheet.answer([key], sheet.wording.value(kind), left, top, x + width - left)[3]


def table(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Cells belong to their column's header and, where the first column holds row headers, to that too."""
    chance, wording = sheet.chance, sheet.wording
    numeric = ("money", "number", "measure", "percent")
    stubs = chance.random() < 0.3
    count = chance.randint(2, max(2, min(7, int(width / 9))))
    heads = [wording.key(*(numeric if stubs or chance.random() < 0.6 else ()), short=True) for _ in range(count)]
    if stubs or chance.random() < 0.7:
        heads[0 if stubs else chance.randint(0, count > 2)] = wording.key("item")
    columns = _columns(sheet, x, width, [1 if kind in numeric else 2.4 if kind == "item" else 1.5 for _, kind in heads])
    centred, flush = chance.random() < 0.25, chance.random() < 0.6
    aligns = [0.5 if centred else float(flush and kind in numeric) for _, kind in heads]
    headers: list[list[Entity]] = [[]] if stubs else []
    for (text, _), (left, room), align in list(zip(heads, columns, aligns, strict=True))[stubs:]:
        headers.append([sheet.write(text, "question", left, y, room, align=0.5 if chance.random() < 0.1 else align)])
    corner = None
    if stubs and chance.random() < 0.6:
        corner = sheet.write(wording.case(wording.phrase("sections")), "header", x, y, max(columns[0][1], 14))
    pitch = chance.choice((0.2, 0.5, 0.9, 1.4))
    y = max(key.box[3] for keys in headers for key in keys) + pitch + 0.2
    for _ in range(chance.randint(10, 42) if chance.random() < 0.06 else chance.randint(1, 6)):
        row: list[Entity] = []
        bottom = y + 1
        for (_, kind), (left, room), align, keys in zip(heads, columns, aligns, headers, strict=True):
            if keys:
                box = sheet.answer(keys + row, wording.value(kind), left, y, room, align=align)
            else:
                row = [sheet.write(wording.phrase("items"), "question", left, y, room)]
                box = row[0].box
                sheet.links += [Link(corner.id, row[0].id)] if corner else []
            bottom = max(bottom, box[3])
        y = bottom + pitch
    if heads[-1][1] in numeric and chance.random() < 0.45:
        y = _sums(sheet, columns[-2:], y + chance.choice((0, 1, chance.uniform(1, 8))), pitch, aligns[-1])
    return y


def _sums(sheet: Sheet, columns: list[tuple[float, float]], y: float, pitch: float, align: float) -> float:
    """Totals stand in a table's last column, but belong to the key beside them."""
    (x, room), (left, width) = columns
    colon, flush = _colon(sheet, 0.4), sheet.chance.choice((0, 1))
    for _ in range(sheet.chance.randint(1, 4)):
        text = sheet.wording.key("money")[0] + colon
        key = sheet.write(
            text,
            "question",
            x - max(sheet.measure(text) + 0.1 - room, 0),
            y,
            max(room, sheet.measure(text) + 0.1),
            align=flush,
        )
        y = max(y + 1, sheet.answer([key], sheet.wording.value("money"), left, y, width, align=align)[3]) + pitch
    return y


def ticked(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Each option is a key whose value is its box; the question above them is their header."""
    chance, wording = sheet.chance, sheet.wording
    stacked, box_first, gap = chance.random() < 0.35, chance.random() < 0.7, chance.uniform(0.3, 0.9)
    left, question = x, None
    if chance.random() < 0.7:
        question = sheet.write(wording.phrase("choices") + _colon(sheet, 0.6), "header", x, y, width)
        left, y = (x, question.box[3] + 0.5) if stacked or chance.random() < 0.3 else (question.box[2] + 2, y)
    marks, colon = chance.choice(("☒☐", "☑☐", "☒☐", "X ")), "" if box_first else _colon(sheet, 0.4)
    for _ in range(chance.randint(2, 5)):
        text, mark = (
            chance.choice((wording.phrase("options"),) * 3 + (wording.words(1, 4),)),
            marks[chance.random() < 0.6],
        )
        if left > x and left + sheet.measure(text) + 2 > x + width:
            left, y = x, y + 1.7
        key = sheet.write(text + colon, "question", left + (0.8 + gap) * box_first, y, 99)
        if mark.strip():
            tick = sheet.write(mark, "answer", left if box_first else key.box[2] + gap, y, 9, chance.uniform(1, 1.2))
            sheet.links.append(Link(key.id, tick.id))
        if question:
            sheet.links.append(Link(question.id, key.id))
        left = x + width if stacked else key.box[2] + (not box_first) * (1 + gap) + chance.uniform(1.2, 5)
    return y + 1.2


def prose(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, size = sheet.chance, sheet.chance.uniform(0.75, 1)
    align = chance.choice((0, 0, 0, 0.5))
    for number in range(1, chance.choice((2, 2, 3, 4))):
        text = chance.choice(("", "", "", "• ", f"{number}. ")) + sheet.wording.sentences(chance.choice((1, 2, 5)))
        y = sheet.write(text, "other", x, y, width, size, align).box[3] + chance.uniform(0.4, 1)
    return y


def letterhead(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording = sheet.chance, sheet.wording
    align = chance.choice((0, 0, 0.5, 1))
    y = sheet.write(wording.value("company"), "other", x, y, width, chance.uniform(1, 2), align).box[3]
    for kind in chance.choice(((), ("address",), ("address", "phone"), ("address", "url"), ("street", "email"))):
        y = sheet.write(wording.value(kind), "other", x, y + 0.3, width, 0.9, align).box[3]
    return y


def title(sheet: Sheet, x: float, y: float, width: float) -> float:
    text = sheet.wording.case(sheet.wording.phrase("titles"))
    size, align = sheet.chance.uniform(1, 2.4), sheet.chance.choice((0, 0.5, 0.5, 1))
    return sheet.write(text, "header", x, y, width, size, align).box[3]
