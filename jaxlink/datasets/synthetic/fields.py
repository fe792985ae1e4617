"""Keys with their values. Each block is set from (x, y) within a width, and gives the y at which it ends."""

import re

from jaxlink.datasets.synthetic.furniture import paragraph
from jaxlink.datasets.synthetic.sheet import UNBOUNDED, Sheet
from jaxlink.document.form import Entity


def fill(sheet: Sheet, key: Entity, kind: str, x: float, y: float, width: float, style: str, align: float = 0) -> float:
    """A place for a value, with what is printed in it and what is written there. Gives the y at which it ends."""
    chance, wording, bottom, draw = sheet.chance, sheet.wording, y + 1, sheet.chance.random()
    if width > 8 and kind == "money" and draw < 0.35:
        sheet.write(chance.choice("$$$€£"), "other", x, y, 2)
        sheet.answer([key], wording.figure(), x + 1.9, y, width - 1.9, chance.choice((align, 1)))
    elif width > 8 and kind in ("measure", "percent", "number") and draw < 0.25:
        unit, width = "%" if kind == "percent" else wording.unit(), min(width, chance.uniform(8, 14))
        sheet.write(unit, "other", x, y, width, align=1)
        sheet.answer([key], wording.value("number"), x, y, width - 4)
    elif width > 9 and kind in ("date", "phone") and draw < 0.4 * sheet.unfilled:
        date = "年 \u3000月 \u3000日" if wording.unspaced else "/ \u3000 /"
        sheet.write(date if kind == "date" else "( \u3000 )", "other", x + 2 * (kind == "date"), y, width)
    elif width > 14 and kind == "date" and wording.unspaced and draw > 0.6:
        day = f"{chance.randint(1950, 2029)} 年 {chance.randint(1, 12)} 月 {chance.randint(1, 28)} 日"
        sheet.link(key, sheet.write(day, "answer", x, y, width, align=align, loose=chance.uniform(0, 2)))
    elif width > 10 and kind in ("code", "postcode") and draw < 0.15:
        _comb(sheet, key, re.sub(r"\W", "", wording.value(kind)), x, y, width)
        return bottom + 0.2
    else:
        with sheet.leaded(sheet.leading + chance.choice((0, 0, 0.2, 0.45)) * (kind == "address")):
            bottom = max(bottom, sheet.answer([key], wording.value(kind), x, y, width, align)[3])
    sheet.blank(style, x, y, x + width, bottom)
    return bottom + 0.2 * (style != "none")


def _comb(sheet: Sheet, key: Entity, text: str, x: float, y: float, width: float) -> None:
    """A box for each character of one value. The boxes may stand in groups, with dashes printed between them."""
    step, filled = sheet.chance.uniform(1.1, 1.8), sheet.chance.random() >= sheet.unfilled
    breaks = sheet.chance.sample(range(2, 8), sheet.chance.choice((0, 1, 2)))
    dash, bold = sheet.chance.choice(("", "-", "–", "–")), sheet.chance.random() < 0.5
    for index, character in enumerate(text[: int(width / step) - len(breaks)]):
        if dash and index in breaks:
            sheet.write(dash, "answer" if filled else "other", x + index * step, y, step, align=0.5, bold=bold)
            if filled:
                sheet.join_last()
        x += step * (index in breaks)
        sheet.frame((x + index * step, y - 0.15, x + (index + 1) * step, y + 1.15))
        if filled:
            sheet.write(character, "answer", x + index * step, y, step, align=0.5)
        if filled and index:
            sheet.join_last()
    if filled:
        sheet.link(key, sheet.entities[-1])


def combed(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Combs of digits, some way beneath or beside their keys, at times to the right of their instructions."""
    chance, top, end = sheet.chance, y, y
    if width > 45 and chance.random() < 0.5:
        end = paragraph(sheet, x, y, width - 25, 0.85)
        x, width = x + width - 23, 23
    beside, drop = width > 35 and chance.random() < 0.6, chance.uniform(0.4, 2.2)
    for _ in range(chance.randint(1, 3)):
        key = sheet.key(sheet.wording.key("code", "phone", "postcode")[0], x, top, width - 20 * beside)
        left, top = (chance.uniform(key.box[2] + 1, x + width - 18), top) if beside else (x, key.box[3] + drop)
        _comb(sheet, key, str(chance.randrange(10**11))[: chance.randint(5, 11)], left, top, x + width - left)
        top = max(top + 1.2, key.box[3]) + chance.uniform(0.5, 1.5)
    return max(top, end)


def listed(sheet: Sheet, x: float, y: float, width: float, *kinds: str, most: int = 10) -> float:
    """A key on each line, with its value in a column, at the right margin, or straight after it."""
    chance, wording, blanks = sheet.chance, sheet.wording, sheet.blank_style()
    colon, pitch = sheet.colon(0.85 if wording.unspaced else 0.6), chance.choice((0, 0.15, 0.4, 0.8, 1.5, 2.5))
    pitch, spread = max(pitch, sheet.slack + 0.3 * (blanks in ("frame", "shade"))), chance.choice((0, 0, 4, 5))
    keys = [wording.key(*kinds) for _ in range(min(most, chance.choice((1, 2, 2, 3, 3, 4, 5, 6, 7, 10))))]
    if not kinds and chance.random() < 0.45:  # Real forms have few values of several short lines.
        keys.insert(chance.randint(0, len(keys)), wording.key("address"))
    if kinds and chance.random() < 0.3:
        keys = [(wording.value("item"), kind) for _, kind in keys]
    if chance.random() < 0.12:
        keys = [(wording.numbering(number) + text, kind) for number, (text, kind) in enumerate(keys, 1)]
    keys = [(wording.spread(text, spread) + colon, kind) for text, kind in keys]
    room = min(max(sheet.measure(text) for text, _ in keys) + 0.1, max(width * chance.uniform(0.25, 0.6), 8))
    start = x + room + chance.uniform(0.6, max(1, min(width * 0.25, width * 0.6 - room)))
    style = chance.choices(("column", "margin", "close"), (2, 3, 0.5) if kinds else (4, 0.7, 3 if colon else 1.5))[0]
    align, level, parted = float(chance.random() < 0.15), chance.choice((0, 0, 0.5, 1)), chance.random() < 0.15
    for text, kind in keys:
        mixed = colon and style == "column" and chance.random() < 0.15
        key = sheet.key(text, x, y, room, align=align)
        left = key.box[2] + sheet.close(colon) if style == "close" or mixed else start
        top = y + (1 if style == "close" else level) * (sheet.height(text, room) - 1)
        end = fill(sheet, key, kind, left, top, max(x + width - left, 4), blanks, float(style == "margin"))
        y = max(key.box[3], end)
        if chance.random() < 0.03:
            y = sheet.write(wording.hint(), "other", chance.choice((x, left)), y + 0.2, width / 2, 0.8).box[3]
        if parted and blanks == "none":
            sheet.rule(x, y + pitch / 2, x + width, y + pitch / 2)
        y += pitch
    return y


def measured(sheet: Sheet, x: float, y: float, width: float) -> float:
    return listed(sheet, x, y, min(width, sheet.chance.uniform(16, 45)), "measure", "percent", "number", "code")


def totals(sheet: Sheet, x: float, y: float, width: float) -> float:
    own = min(width, sheet.chance.uniform(16, 34))
    return listed(sheet, x + width - own, y, own, "money")


def running(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Fields that follow each other along the lines, or stand at tab stops."""
    chance, wording, blanks = sheet.chance, sheet.wording, sheet.blank_style()
    colon, pitch = sheet.colon(0.75), chance.uniform(1.4, 3) + sheet.slack
    tab, left, spread = chance.choice((0, width / 2, width / 2, width / 3)), x, chance.choice((0, 0, 3, 4))
    for _ in range(chance.randint(2, 10)):
        text, kind = wording.key(short=True)
        text = sheet.clip(wording.spread(text, spread), width / 2) + colon
        gap = chance.choice((sheet.close(colon), sheet.close(colon), chance.uniform(0.5, 3), chance.uniform(1, 5)))
        value = sheet.fitting(kind, max(width - sheet.measure(text) - gap - 1, 4))
        if left > x and left + sheet.measure(text + value) + gap + 1 > x + width:
            left, y = x, y + pitch
        key = sheet.key(text, left, y, UNBOUNDED)
        end = sheet.answer([key], value, key.box[2] + gap, y, UNBOUNDED)[2]
        left = end + chance.uniform(0.7, 5)
        left = x + tab * ((left - x) // tab + 1) if tab else left
        sheet.blank(blanks, key.box[2] + min(gap, 0.5), y, max(end, min(left - 0.7, x + width)), y + 1)
    if chance.random() < 0.25:
        key = sheet.key(wording.key("address")[0] + colon, x, y + pitch, width / 3)
        left = key.box[2] + chance.uniform(0.4, 4)
        return max(key.box[3], fill(sheet, key, "address", left, y + pitch, max(x + width - left, 4), "none"))
    return y + 1.2 + sheet.slack


def sentence(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A sentence with blanks. The words before a blank are its key."""
    chance, wording, left = sheet.chance, sheet.wording, x
    pitch, style = chance.uniform(1.4, 2.4) + sheet.slack, chance.choice(("line", "line", "line", "none"))
    *parts, rest = re.split("[{}]", wording.phrase("blanks"))
    for text, kind in [*zip(parts[::2], parts[1::2], strict=True), (rest, "")]:
        if not text:
            continue
        if left > x and left + sheet.measure(text) > x + width:
            left, y = x, y + pitch
        printed = sheet.write(text, "question" if kind else "other", left, y, width)
        left, y = printed.words[-1].box[2] + 0.4, y + sheet.height(text, width) - 1
        if kind:
            value = sheet.fitting(kind, width - 3)
            if left + sheet.measure(value) + 2 > x + width:
                left, y = x, y + pitch
            lead = chance.uniform(0, 2) * (style == "line")
            end = sheet.answer([printed], value, left + lead, y, UNBOUNDED)[2] + lead * chance.uniform(0, 3)
            sheet.blank(style, left, y, end, y + 1)
            left = end + 0.4
    return y + 1.2 + sheet.slack


def register(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A long, regular grid of fields, whose keys often differ only by a number. It is as wide as it needs to be."""
    chance, wording, blanks = sheet.chance, sheet.wording, sheet.blank_style()
    colon, columns = sheet.colon(0.75), chance.choice((1, 1, 2, 2, 3, 4, 6))
    pitch = chance.uniform(1.25, 2.6) + sheet.slack + 0.2 * (blanks != "none")
    stems = [wording.key(short=True) for _ in range(chance.choice((1, 1, 1, 3, 40)))]
    pattern = chance.choice(("{} {}", "{} {}", "{} {}", "{}{}", "{} {:03}", "{}"))
    series = chance.choice(("", "", "", wording.words(1, 1) + " ", wording.words(1, 1).capitalize() + " ", "V", "A-"))
    first, fields = chance.choice((1, 1, 90, 400)), []
    for number in range(first, first + chance.randint(8, 80)):
        stem, kind = chance.choice(stems)
        fields.append((pattern.format(stem, number) + colon, f"{series}{number}" if series else wording.value(kind)))
    keys = max(sheet.measure(text) for text, _ in fields)
    values = max(sheet.measure(wording.value_case(value), max(sheet.value_size, 1)) for _, value in fields)
    tab = chance.uniform(0.8, 7) if chance.random() < 0.7 or not colon else 0
    step = keys + tab + values + chance.uniform(1.5, 14)
    for index, (text, value) in enumerate(fields):
        left, top = x + step * (index % columns), y + pitch * (index // columns)
        key = sheet.key(text, left, top, UNBOUNDED)
        start = left + keys + tab if tab else key.box[2] + 0.3
        sheet.answer([key], value, start, top, UNBOUNDED)
        sheet.blank(blanks, start, top, start + values + 0.5, top + 1)
    return top + 1.2 + sheet.slack


def addressed(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A key over, or beside, a value of several lines."""
    chance = sheet.chance
    text, kind = sheet.wording.key(*chance.choice((("address",), ("address",), ("text",))))
    key = sheet.key(text + sheet.colon(0.6), x, y, width, chance.uniform(0.8, 1.2))
    beside = chance.random() < 0.45 and key.box[2] < x + width / 2
    below = key.box[3] + chance.uniform(0.2, 1) + sheet.slack
    left, top = (key.box[2] + chance.uniform(0.6, 3), y) if beside else (x, below)
    return max(key.box[3], _written(sheet, key, sheet.wording.value(kind), left, top, x + width - left))


def _written(sheet: Sheet, key: Entity, text: str, x: float, y: float, width: float) -> float:
    """A value in a place of several lines. Where each line is ruled, the rules run through the one value."""
    style, leading = sheet.blank_style(), sheet.leading
    lines = round((sheet.answer([key], text, x, y, width)[3] - y - 1) / leading) + 1
    lines = max(lines, 1) + sheet.chance.choice((0, 0, 1, 2)) * (style != "none")
    for line in range(lines) if style == "line" else (lines - 1,):
        sheet.blank(style, x, y, x + width, y + line * leading + 0.95)
    return y + lines * leading + sheet.slack


def roster(sheet: Sheet, x: float, y: float, width: float) -> float:
    """One key with a list of values: the people who get a copy, say."""
    chance, wording = sheet.chance, sheet.wording
    text, kind = wording.key(*chance.choice((("name",), ("name",), ("word", "item", "city", "company", "code"))))
    key = sheet.key(text + sheet.colon(0.75), x, y, width / 2)
    # Only names are listed as closely as the lines of one value, from which nothing else could be told.
    beside, pitch = (
        chance.random() < 0.6,
        sheet.leading + chance.choice((0, 0.2, 0.5, 1) if kind == "name" else (0.7, 1)),
    )
    left = key.box[2] + chance.uniform(0.6, 3) if beside else x + chance.choice((0, 0, 2))
    y = y if beside else key.box[3] + chance.uniform(0.1, 1)
    values = [sheet.fitting(kind, x + width - left) for _ in range(chance.randint(2, 7))]
    step = max(map(sheet.measure, values)) + chance.uniform(1.5, 6)
    across = max(1, min(chance.choice((1, 1, 2, 3, 9)), int((x + width - left) / step)))
    for index, value in enumerate(values):
        entity = sheet.write(value, "answer", left + step * (index % across), y + pitch * (index // across), UNBOUNDED)
        sheet.link(key, entity)
    return max(key.box[3], entity.box[3]) + 0.3


def asked(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Questions in whole sentences, or a key over a paragraph."""
    chance, wording = sheet.chance, sheet.wording
    numbered, wordy, indent = chance.random() < 0.4, chance.random() < 0.5, chance.choice((0, 0, 1.5, 4))
    colon, drop = sheet.colon(0.3 if wordy else 0.75), chance.uniform(0.2, 1.2) + sheet.slack
    for number in range(1, chance.randint(2, 4)):
        text = wording.question() if wordy else wording.key("text")[0]
        text += colon * (text[-1] not in "?？؟")
        key = sheet.key(text, x, y, width, number=wording.numbering(number).strip() * numbered)
        value = wording.value(chance.choice(("text", "text", "word", "number", "name")) if wordy else "text")
        end, line = key.words[-1].box[2] + chance.uniform(0.5, 3), max(y, key.box[3] - 1 - sheet.padding)
        if chance.random() < 0.45 and end + min(sheet.measure(value), 15) + 2 < x + width:
            hanging = 0 if chance.random() < 0.6 or sheet.drift else end - x
            bottom = sheet.answer([key], value, end - hanging, line, x + width - end + hanging, indent=hanging)[3]
            sheet.blank("line" if sheet.blanks == "line" else "none", end, line, x + width, line + 1)
        else:
            bottom = _written(sheet, key, value, x + indent, key.box[3] + drop, width - indent)
        y = max(bottom, key.box[3]) + chance.uniform(0.5, 2.5)
    return y


def signed(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Lines for a name and a date, with the captions under them or before them. A signature may be unreadable."""
    chance, wording, under = sheet.chance, sheet.wording, sheet.chance.random() < 0.6
    colon, size = sheet.colon(0.15 if under else 0.7), chance.choice((0.7, 0.85, 1)) if under else 1
    align, pitch = chance.choice((0, 0, 0.5)) * under, chance.uniform(0.4, 2.5) + sheet.slack
    style, drop = "line" if chance.random() < 0.9 else "none", chance.uniform(1.25, 1.6) + sheet.slack / 2
    folded = not under and chance.random() < 0.35
    size = 0.8 if folded else size
    places = sheet.columns(x, width, [2.2, 1.5] * (1 + (width > 62 and chance.random() < 0.4)))
    for row in range(chance.choice((1, 1, 2, 2, 3, 4))):
        y += 0.6 + 1.6 * folded
        for index, (left, room) in enumerate(places):
            kinds = ("date",) if index % 2 else ("name",)
            text, kind = wording.key(*kinds if chance.random() < (0.4 if row else 0.9) else (), short=True)
            text = sheet.clip(text, room - 1 if under else room / 2, size) + colon
            narrow = max(sheet.extent(text)[0] + 0.05, 0.65 * sheet.measure(text)) if folded else room + 1
            rise = 0.8 * folded * (sheet.height(text, narrow) - 1)
            key = sheet.key(text, left, y + drop * under - rise, narrow * size if folded else narrow, size, align)
            start = left if under else key.box[2] + chance.uniform(0.4, 1.5)
            space = max(left + room - start, 3)
            sheet.blank(style, start, y, start + space, y + 1)
            if kind == "name" and sheet.source == "engine" and chance.random() < 0.4:
                sheet.link(key, sheet.scrawl((start, y - chance.uniform(0, 0.9), start + 0.8 * space, y + 1.2)))
            else:
                value = sheet.fitting(kind, 0.9 * space)
                sheet.answer([key], value, start, y, space, align)
        y += 1 + drop * under + pitch
    return y
