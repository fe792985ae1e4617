"""Fields in ruled cells, as on official forms. Blocks are called as those in `fields` are."""

from itertools import accumulate, pairwise

from jaxlink.datasets.synthetic import choices
from jaxlink.datasets.synthetic.fields import fill
from jaxlink.datasets.synthetic.furniture import aside
from jaxlink.datasets.synthetic.sheet import Sheet


def boxed(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Rows of cells, each with a small caption in its corner and the value beneath or after it."""
    chance = sheet.chance
    ruling = chance.choices(("grid", "open", "level", "apart", "none"), (5, 2.5, 0.7, 2, 1.5))[0]
    size, colon, drop = chance.choice((0.65, 0.75, 0.85, 1)), sheet.colon(0.2), chance.choice((0.1, 0.3, 0.5, 1))
    pad = chance.choice((0.15, 0.3, 0.5)) if ruling in ("grid", "open") else chance.uniform(0.5, 1)
    number, pattern = chance.choice((0, 0, 1, 1, 9)), chance.choice(("{}", "{}.", "{}.", "{}a", "{}.b.", "({})"))
    wordy, align = chance.choice((0, 0, 0.3, 0.6)), chance.choice((0, 0, 0, 0, 0.5, 1))
    inline, tinted = ruling != "apart" and chance.random() < 0.18, chance.random() < 0.12
    drop, boxes = drop + sheet.slack + 0.25 * (ruling == "apart"), choices.any_boxes(sheet)
    for _ in range(chance.randint(1, 5)):
        count = chance.randint(1, max(1, min(2 if wordy > 0.5 else 5, int(width / 11))))
        edges, bottom = _edges(x, width, [chance.uniform(1, 2.2) for _ in range(count)]), y + 2
        for edge, end in pairwise(edges):
            left, room, (text, kind) = edge + pad, end - edge - 2 * pad, _caption(sheet, end - edge, wordy)
            mark, number = pattern.format(number) if number else "", number and number + 1
            if count > 1 and ruling in ("grid", "open") and chance.random() < 0.1:
                bottom = max(bottom, aside(sheet, left, y + 0.2, room))
                continue
            if room > 12 and chance.random() < 0.1:
                question = sheet.write(
                    f"{mark} {text}".strip(), "header", left, y + 0.2, room, size, bold=sheet.bold_keys
                )
                texts, top = choices.some_options(sheet, 3), question.box[3] + 0.4
                bottom = max(bottom, choices.options(sheet, question, texts, boxes, left, top, room))
                continue
            key = sheet.key(text + colon, left, y + 0.2, room, size, 0.5 * (align == 0.5), mark)
            start, top = left + chance.choice((0, 0, 0.5)), key.box[3] + drop
            if inline and key.box[2] < end - 9:
                start, top = key.box[2] + chance.uniform(0.5, 2), y + 0.3 + sheet.slack
            style = "frame" if ruling == "apart" else "none"
            bottom = max(bottom, key.box[3], fill(sheet, key, kind, start, top, end - pad - start, style, align))
            if tinted and not inline:
                sheet.shade((edge, y, end, key.box[3] + 0.1))
        bottom += sheet.slack / 2 + (chance.uniform(0.1, 0.5) if ruling in ("grid", "open") else chance.uniform(0.4, 1))
        _rule_row(sheet, ruling, edges, y, bottom)
        y = bottom
    return y


def stacked(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Columns of cells whose rows do not line up, as on a tax slip: names, and numbered amounts beside them."""
    chance, wording = sheet.chance, sheet.wording
    count, wide = max(1, min(chance.randint(2, 4), int(width / 15))), chance.random() < 0.65
    edges = _edges(x, width, [2.0 if wide else 1.0] + [1.0] * (count - 1))
    size, pad, boxes = chance.choice((0.7, 0.8, 0.9)), chance.choice((0.15, 0.3, 0.5)), choices.any_boxes(sheet)
    sign, align, low = chance.choice(("", "$", "$", "$", "€")), chance.choice((0, 0.5, 1, 1)), chance.random() < 0.7
    end, pitch, ends = y + chance.uniform(6, 18), chance.uniform(2.3, 4), []
    for column, (edge, right) in enumerate(pairwise(edges)):
        top, left, room, row = y, edge + pad, right - edge - 2 * pad, 0
        while top < end:
            amounts, draw = bool(column) or not wide, chance.random()
            if column == count - 1 and column and chance.random() < 0.2:
                top = aside(sheet, left, top + 0.3, room) + 0.4
                sheet.rule(edge, top, right, top)
                continue
            text, kind = wording.key("money") if amounts and draw < 0.8 else _caption(sheet, room, 0.5 * (not amounts))
            text += f" {wording.words(1, 4)}" * (chance.random() < 0.4)
            key = sheet.key(text, left, top + 0.2, room, size, number=str(row * count + column + 1) * amounts)
            line = key.box[3] + 0.2 + sheet.slack
            bottom = top + pitch * chance.choice((1, 1, 1, 2))
            line = max(line, bottom - 1.3) if low and kind not in ("address", "text") else line
            if amounts and draw > 0.9:
                choices.tick(
                    sheet, key, boxes, left + chance.choice((0.5, 1)) * (room - 3), line, chance.random() < 0.4
                )
            elif kind == "money" and sign:
                sheet.write(sign, "other", left, line, 2)
                if chance.random() < 0.65:
                    sheet.answer([key], wording.figure(), left + 1.3, line, room - 1.3, align)
            else:
                bottom = max(bottom, fill(sheet, key, kind, left, line, room, "none", align * amounts) + 0.3)
            top, row = max(bottom, line + 1.3) + sheet.slack / 2, row + 1
            if top < end:
                sheet.rule(edge, top, right, top)
        ends.append(top)
    _rule_row(sheet, "grid", edges, y, max(ends))
    return max(ends)


def celled(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A grid in which a key's cell and its value's cell alternate along each row, at times beside their header."""
    chance, wording, first = sheet.chance, sheet.wording, len(sheet.entities)
    ruling = chance.choices(("grid", "open", "level", "none"), (20 if wording.unspaced else 7, 1, 1, 1.5))[0]
    side = chance.choice((2.2, 3.4)) if wording.unspaced and chance.random() < 0.3 else 0
    align, pad = (
        chance.choice((0, 0.5, 0.5) if wording.unspaced else (0, 0, 0, 0.5, 1)),
        chance.choice((0.15, 0.3, 0.6)),
    )
    most = max(1, min(4, int((width - side) / (12 if wording.unspaced else 19))))
    stops = _edges(x + side, width - side, [1, chance.uniform(1, 1.9)] * most)
    air, tinted, colon = chance.uniform(0.15, 0.9) + sheet.slack / 2, chance.random() < 0.3, sheet.colon(0.15)
    spread, top, value_align = chance.choice((0, 3, 4, 5)), y, chance.choice((0, align % 1))
    for _ in range(chance.randint(2, 8)):
        count = chance.choice((most, most, chance.randint(1, most)))
        edges = [*stops[: 2 * count], x + width]
        rooms = [right - left - 2 * pad for left, right in pairwise(edges)]
        keys = [wording.key(short=count > 1) for _ in range(count)]
        texts = [wording.spread(text, min(spread, int(rooms[0] / sheet.narrowness) - 1)) + colon for text, _ in keys]
        heights = [sheet.height(text, room) for text, room in zip(texts, rooms[::2], strict=True)]
        tall = max(*heights, chance.uniform(1, 5) * (keys[0][1] == "text"))
        bottom = y + air + tall
        for index, (text, (_, kind), height) in enumerate(zip(texts, keys, heights, strict=True)):
            (left, start), (room, space) = edges[2 * index : 2 * index + 2], rooms[2 * index : 2 * index + 2]
            line, middle = y + air + (tall - height) / 2, y + air + (tall - 1) / 2 * (kind not in ("text", "address"))
            if space > 10 and chance.random() < (0.4 if kind == "word" else 0.04):
                header = sheet.write(sheet.shortened(text, room), "header", left + pad, line, room, 1, align)
                group = choices.some_options(sheet, 4), choices.any_boxes(sheet)
                end = choices.options(sheet, header, *group, start + pad, middle, space)
            else:
                key = sheet.key(text, left + pad, line, room, align=align)
                end = fill(sheet, key, kind, start + pad, middle, space, "none", value_align)
            bottom = max(bottom, end)
        for left, right in zip(edges[::2], edges[1::2], strict=False) if tinted else ():
            sheet.shade((left, y, right, bottom + air))
        _rule_row(sheet, ruling, edges, y, bottom + air)
        y = bottom + air
    return _side_header(sheet, first, x, top, side, y, ruling) if side else y


def endorsed(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Tall cells for a statement, each beside a narrow key of several lines, and signed and dated at its foot."""
    chance, wording = sheet.chance, sheet.wording
    room = chance.choice((1.3, 2.5, 2.5, 4.9)) * sheet.narrowness if wording.unspaced else min(9, width / 4)
    start, rest = x + room + 1.2, width - room - 2.2
    for _ in range(chance.randint(1, 3)):
        text = wording.key("text", short=True)[0]
        height = sheet.height(text, room)
        tall = max(height + 1, chance.uniform(4, 9))
        key = sheet.key(text, x + 0.6, y + (tall - height) / 2, room, align=0.5)
        line = max(sheet.answer([key], wording.value("text"), start + 0.5, y + 0.8, rest)[3] + 0.8, y + tall - 3.5)
        left = start + max(0, rest - chance.uniform(20, 26))
        for kind in chance.choice(((), ("name",), ("name", "date"), ("name", "date"), ("company", "name"))):
            caption = sheet.key(wording.key(kind, short=True)[0] + sheet.colon(0.9), left, line, min(rest / 2, 11))
            after = caption.box[2] + chance.uniform(0.2, 1.5)
            end = fill(sheet, caption, kind, after, line, x + width - 0.5 - after, "none")
            line = max(end, caption.box[3]) + 0.5 + sheet.slack
        bottom = max(y + tall, line)
        _rule_row(sheet, "grid", [x, start, x + width], y, bottom)
        y = bottom
    return y


def itemised(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Numbered lines that lead to an amount at the far right, where the number is often printed again."""
    chance, wording = sheet.chance, sheet.wording
    room, number = min(chance.uniform(6, 11), width / 3), chance.choice((1, 1, 7, 16))
    start, pattern = x + width - room, chance.choice(("{}", "{}", "{}.", "{}a", "{}b"))
    again, ruling, dotted = (
        chance.random() < 0.6,
        chance.choice(("grid", "grid", "line", "frame")),
        chance.random() < 0.15,
    )
    size, air = chance.choice((0.85, 1)), chance.uniform(0.1, 0.5) + sheet.slack / 2 + 0.2 * (ruling == "frame")
    sign = chance.choice(("", "", "$", "$", "€", "£"))
    for mark in map(pattern.format, range(number, number + chance.randint(3, 9))):
        text = chance.choice((wording.key("money")[0], wording.phrase("items"), wording.clause()))
        text += f" {wording.phrase('instructions')}".replace(" .", ".") * (chance.random() < 0.3 and text[-1] != ".")
        key = sheet.key(text, x, y + air, width - room - 4, size, number=mark)
        line = max(y + air, key.box[3] - 1)
        if again:
            sheet.write(mark, "other", start - 2.4, line, 2.2, 0.85, 0.5, bold=sheet.bold_headers)
        if sign:
            sheet.write(sign, "other", start + 0.2, line, 2)
        sheet.answer([key], wording.figure(), start + 1.2, line, room - 1.5, align=1)
        if dotted and key.box[2] < start - 5:
            sheet.rule(key.box[2] + 0.5, line + 0.85, start - 3, line + 0.85)
        if ruling == "grid":
            _rule_row(sheet, ruling, [start - 2.6 * again, start, x + width], y, line + 1 + air)
        else:
            sheet.blank(ruling, start + 1.1 * bool(sign), line, x + width, line + 1)
        y = line + 1 + air
    return y


def _caption(sheet: Sheet, room: float, wordy: float) -> tuple[str, str]:
    text, kind = sheet.wording.key(short=room < 18)
    while room > 14 and len(text) < 80 and sheet.chance.random() < wordy:
        text = f"{text} {sheet.wording.phrase('instructions')}".replace(" .", ".")
    return text, kind


def _edges(x: float, width: float, weights: list[float]) -> list[float]:
    return [x + width * edge / sum(weights) for edge in accumulate(weights, initial=0)]


def _rule_row(sheet: Sheet, ruling: str, edges: list[float], top: float, bottom: float) -> None:
    """A `grid` has every line, an `open` one lacks its sides, and a `level` one has no uprights."""
    for y in (top, bottom) if ruling in ("grid", "open", "level") else ():
        sheet.rule(edges[0], y, edges[-1], y)
    for edge in {"grid": edges, "open": edges[1:-1]}.get(ruling, ()):
        sheet.rule(edge, top, edge, bottom)


def _side_header(sheet: Sheet, first: int, x: float, top: float, width: float, bottom: float, ruling: str) -> float:
    """A header that runs down a narrow cell beside the rows, one or two characters to a line."""
    text, room = sheet.wording.phrase("sections"), width - 1
    y = max(top + 0.2, (top + bottom - sheet.height(text, room)) / 2)
    header = sheet.write(text, "header", x + 0.5, y, room, align=0.5, bold=sheet.bold_headers)
    sheet.adopt(header, first)
    bottom = max(bottom, header.box[3] + 0.2)
    _rule_row(sheet, ruling, [x, x + width], top, bottom)
    return bottom
