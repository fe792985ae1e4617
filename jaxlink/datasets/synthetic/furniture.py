"""The text of a page that is neither key nor value."""

from jaxlink.datasets.synthetic.sheet import UNBOUNDED, Sheet
from jaxlink.document.form import Entity


def prose(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Paragraphs, or the items of a list. Their colons and bold openings make no fields."""
    chance, wording, size = sheet.chance, sheet.wording, sheet.chance.uniform(0.75, 1)
    marks, gap = chance.choice(("", "", "", "•", "-", "#", "#")), chance.uniform(0.4, 1)
    if marks and chance.random() < 0.5:
        y = sheet.write(wording.clause(wording.colon), "other", x, y, width, size).box[3] + gap
    for number in range(1, chance.randint(3, 5) if marks else chance.choice((2, 2, 3))):
        if marks:
            mark = wording.numbering(number).strip() if marks == "#" else marks
            text = wording.sentences("sentences", 2) if chance.random() < 0.8 else wording.value("item")
            y = sheet.numbered(mark, text, "other", x, y, width, size).box[3] + gap / 2
        else:
            y = paragraph(sheet, x, y, width, size, chance.choice((1, 2, 4))) + gap
    return y


def paragraph(sheet: Sheet, x: float, y: float, width: float, size: float = 1, most: int = 4) -> float:
    chance, wording, draw = sheet.chance, sheet.wording, sheet.chance.random()
    text = wording.sentences("sentences", most)
    if draw < 0.12:
        text += f" {wording.clause(wording.colon)} {wording.sentences('sentences', 1)}"
    lead = (
        wording.phrase("leads") + wording.colon if draw > 0.85 else wording.heading() + chance.choice((".", ".", ":"))
    )
    if draw < 0.75 or sheet.measure(lead, size) > width - 10:
        align, bold = 0.5 * (chance.random() < 0.08), chance.random() < 0.06
        indent = 0 if align else chance.choice((0, 0, 0, 2))
        return sheet.write(text, "other", x, y, width, size, align, indent, bold).box[3]
    sheet.write(lead, "other", x, y, width, size, bold=sheet.bold_headers)
    sheet.write(text, "other", x, y, width, size, indent=sheet.measure(lead + " ", size))
    return sheet.join_last().box[3]


def heading(sheet: Sheet, x: float, y: float, width: float, align: float = 0) -> tuple[Entity, float]:
    """A section's header and the y at which it ends. Its number, as in "Part II", is no key."""
    chance, wording, bold = sheet.chance, sheet.wording, sheet.bold_headers
    size, text, left = chance.choice((1, chance.uniform(1, 1.4))), wording.heading() + sheet.colon(0.15), x + 0.2
    trim, draw, top = chance.choice(("", "", "", "bar", "bar", "rules", "under", "frame")), chance.random(), y + 0.25
    if draw < 0.25 and width > 25:
        part = sheet.write(wording.part(), "header", left, top, width, size, bold=bold)
        left, align = part.box[2] + chance.uniform(1, 4), 0
        if trim == "rules":
            sheet.shade((x, y, part.box[2] + 0.5, top + size + 0.25))
    elif draw < 0.45:
        text = (
            chance.choice((wording.numbering(chance.randint(1, 9)), wording.part() + chance.choice((" ", " - "))))
            + text
        )
    header = sheet.write(text, "header", left, top, x + width - left, size, align, bold=bold)
    if not align and header.box[2] < x + width - 20 and chance.random() < 0.15:
        left = header.box[2] + chance.uniform(0.5, 3)
        sheet.write(
            sheet.clip(wording.hint(), x + width - left, 0.85), "other", left, top + size - 0.9, UNBOUNDED, 0.85
        )
    bottom = max(header.box[3], top + size) + 0.25
    if trim == "bar":
        sheet.shade((x, y, x + width, bottom))
    if trim == "frame" or (trim == "bar" and chance.random() < 0.5):
        sheet.frame((x, y, x + width, bottom))
    for level in {"rules": (y, bottom), "under": (bottom,)}.get(trim, ()):
        sheet.rule(x, level, x + width, level)
    if not trim and chance.random() < 0.15:
        sheet.rule(header.box[0], bottom - 0.2, header.box[2], bottom - 0.2)
    return header, bottom


def explained(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A heading over prose, or beside it."""
    if width > 40 and sheet.chance.random() < 0.2:
        header = sheet.write(sheet.wording.heading(), "header", x, y, width / 5, bold=sheet.bold_headers)
        return max(header.box[3], prose(sheet, max(header.box[2], x + width / 5) + 1, y, width * 0.8 - 1))
    return prose(sheet, x, heading(sheet, x, y, width)[1] + sheet.chance.uniform(0.1, 0.8), width)


def letter(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording = sheet.chance, sheet.wording
    greeting = wording.phrase("greetings").format(wording.value("name"))
    for text in (wording.value("date"), wording.value("address"), greeting):
        y = sheet.write(text, "other", x, y, width).box[3] + chance.uniform(0.8, 2)
    for _ in range(chance.randint(1, 3)):
        y = paragraph(sheet, x, y, width) + 1
    x += chance.choice((0, width / 2))
    y = sheet.write(wording.phrase("closings"), "other", x, y, width / 2).box[3] + chance.uniform(1, 3)
    return sheet.write(f"{wording.value('name')}\n{wording.value('job')}", "other", x, y, width / 2).box[3]


def letterhead(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording = sheet.chance, sheet.wording
    align = chance.choice((0, 0, 0.5, 1))
    name = sheet.write(
        wording.value("company"), "other", x, y, width, chance.uniform(1, 2), align, 0, sheet.bold_headers
    )
    sheet.issued_by(name)
    y = name.box[3]
    for kind in chance.choice(((), ("address",), ("address", "phone"), ("address", "url"), ("street", "email"))):
        y = sheet.write(wording.value(kind), "other", x, y + 0.3, width, 0.9, align).box[3]
    if chance.random() < 0.3:
        y += 0.5
        sheet.rule(x, y, x + width, y)
    return y


def title(sheet: Sheet, x: float, y: float, width: float) -> float:
    chance, wording = sheet.chance, sheet.wording
    text = wording.title()
    if chance.random() < 0.25:
        text = chance.choice((wording.phrase("topics") + " ", wording.value("company") + "\n")) + text
    if chance.random() < 0.12:
        text = chance.choice(("{} {}", "{} {}", "{} {}", "{1} {0}", "{} - {}")).format(text, chance.randint(1985, 2035))
    size, align = chance.uniform(1, 2.2), chance.choice((0, 0.5, 0.5, 0.5, 1))
    text = wording.spread(chance.choice((str, str.upper))(text), chance.choice((0, 7, 9)))
    y = sheet.write(text, "header", x, y, width, size, align, bold=sheet.bold_headers).box[3]
    if chance.random() < 0.15:
        y = sheet.write(wording.phrase("instructions"), "other", x, y + 0.3, width, 0.9, align).box[3]
    return y


def masthead(sheet: Sheet, x: float, y: float, width: float) -> float:
    """A title between narrow blocks of short print, such as a form's number, its office and whose copy it is."""
    chance, side = sheet.chance, min(sheet.chance.uniform(7, 13), width / 4)
    ends = [aside(sheet, left, y, side - 1) for left in (x, x + width - side + 1) if chance.random() < 0.85]
    bottom = max([title(sheet, x + side + 1, y, width - 2 * side - 2), *ends]) + 0.3
    if chance.random() < 0.5:
        sheet.rule(x, bottom, x + width, bottom)
        for edge in (x + side, x + width - side):
            sheet.rule(edge, y, edge, bottom)
    return bottom


def aside(sheet: Sheet, x: float, y: float, width: float) -> float:
    """Short print in a narrow place. Its lines are one text, even where the first is bold or larger."""
    chance, wording, align = sheet.chance, sheet.wording, sheet.chance.choice((0, 0, 0.5, 1))
    for _ in range(chance.choice((1, 1, 2))):
        size, bold = chance.uniform(0.7, 1), chance.random() < 0.4
        lead = chance.choice((wording.value("form"), wording.part(), wording.words(1, 2).title(), ""))
        text = chance.choice((wording.words(2, 4).title(), wording.phrase("sections"), wording.hint()))
        if lead:
            large = size * chance.choice((1, 1, 1.3))
            y = sheet.write(sheet.shortened(lead, width / large), "other", x, y, width, large, align, 0, bold).box[3]
        bold = bold and chance.random() < 0.6
        y = sheet.write(sheet.shortened(text, width / size), "other", x, y + 0.15, width, size, align, 0, bold).box[3]
        if lead:
            sheet.join_last()
        y += chance.uniform(0.7, 1.5)
    return y - 0.7


def margins(sheet: Sheet, width: float, bottom: float) -> None:
    """Page and form numbers, a fax machine's line, and the stamps of an archive."""
    chance, wording = sheet.chance, sheet.wording
    if chance.random() < 0.12:
        for place, kind in zip((0, 0.25, 0.55, 0.85), ("date", "company", "phone", "page"), strict=True):
            if chance.random() < 0.8:
                sheet.write(sheet.fitting(kind, width / 4 - 1), "other", place * width, -4, UNBOUNDED)
    y = bottom + chance.uniform(0.5, 15)
    if chance.random() < 0.15:
        sheet.rule(0, y - 0.3, width, y - 0.3)
    for align in (0, 0.5, 1):
        if chance.random() < 0.22:
            text = wording.value(chance.choice(("page", "page", "form", "form", "code", "url", "date", "company")))
            size = chance.uniform(0.7, 1.1)
            sheet.write(
                sheet.clip(text, width / 3 - 1, size), "other", align * width * 2 / 3, y, width / 3, size, align
            )
    if chance.random() < 0.3:
        number, y = str(chance.randrange(10**7, 10**10)), y + chance.uniform(1.5, 4)
        if chance.random() < 0.5:
            sheet.write(number, "other", chance.uniform(0.5, 0.9) * width, y, UNBOUNDED, chance.uniform(1, 2))
        else:
            left, top = (
                max(width, *(e.box[2] for e in sheet.entities)) + chance.uniform(0.5, 3),
                chance.uniform(0.5, 1) * y,
            )
            sheet.scrawl((left, top, left + chance.uniform(1, 2), top + chance.uniform(6, 10)), number, "other")
